/* One set of inputs, on which each test case runs a scalar reference loop and then an export. */
#pragma once

#include "foreign.h"

/* Bit offsets of the bitmaps. They differ, so that swapped arguments are detected. */
static constexpr size_t MASK_OFFSET = 3;
static constexpr size_t SRC_OFFSET = 5;
static constexpr size_t DST_OFFSET = 6;

struct fixture {
    word ctx;
    size_t n, size;
    uint32_t type;        /* the unsigned integer of `size` bytes */
    const uint8_t *a, *b; /* random, with at least 4 * n elements */
    const uint8_t *bits;
    word mask; /* reads `bits` */
    size_t count;
    uint8_t *dst, *expected; /* as large as `a`, and equal before each call */
    size_t bytes;
};

struct fixture create_fixture(word ctx, size_t n, size_t size);

static inline bool get_bit(const uint8_t *bitmap, size_t i) {
    return bitmap[i / 8] >> i % 8 & 1;
}

static inline bool is_selected(const struct fixture *f, size_t i) {
    return get_bit(f->bits, MASK_OFFSET + i);
}

/* Element `i` of an array of the fixture's type. */
static inline uint64_t get_element(const struct fixture *f, const void *array, size_t i) {
    return load_element(array, i, f->size);
}

static inline void set_expected(const struct fixture *f, size_t i, uint64_t value) {
    store_element(f->expected, i, f->size, value);
}

static inline void set_expected_bit(const struct fixture *f, size_t i, bool value) {
    f->expected[i / 8] = (uint8_t)((f->expected[i / 8] & ~(1 << i % 8)) | value << i % 8);
}

/* Calls an export with the fixture's context. It must return `result` and leave `dst` equal to
 * `expected`. */
#define EXPECT_CALL(f, result, name, ...)                                                          \
    expect_call(f, (int64_t)(result), name, WORDS((f)->ctx, __VA_ARGS__))
void expect_call(const struct fixture *f, int64_t result, const char *name, struct words arguments);

/* Reports a failure of an export unless `condition` is true. */
[[gnu::format(printf, 3, 4)]]
void expect_true(bool condition, const char *name, const char *format, ...);

extern size_t failure_count;

void test_mask_exports(const struct fixture *f);
void test_index_exports(const struct fixture *f);
void test_permute_exports(const struct fixture *f);
void test_scan_exports(const struct fixture *f);
void test_string_exports(const struct fixture *f);
void test_arrow_exports(const struct fixture *f);

/* The functions that take no arrays, and an executor. */
void test_context_exports(void);
