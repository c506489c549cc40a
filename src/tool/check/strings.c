#include "fixture.h"

#include <string.h>

static constexpr size_t MAX_STRING_BYTES = 20;

/* The output has its offsets first, and its data after them. */
struct column {
    const void *offsets;
    size_t offset_size, data_start;
};

/* Expects string `i` as output number `k`, and returns the size of the output so far. */
static size_t append_expected_string(const struct fixture *f, struct column column, size_t k,
                                     size_t i) {
    size_t start = load_element(column.offsets, i, column.offset_size);
    size_t length = load_element(column.offsets, i + 1, column.offset_size) - start;
    size_t used = load_element(f->expected, k, column.offset_size);
    memcpy(f->expected + column.data_start + used, f->a + start, length);
    store_element(f->expected, k + 1, column.offset_size, used + length);
    return used + length;
}

void test_string_exports(const struct fixture *f) {
    size_t offset_size = f->size == 8 ? 8 : 4;
    void *offsets = allocate_zeroed((f->n + 1) * offset_size);
    for (size_t i = 0, end = 0; i <= f->n; i++)
        store_element(offsets, i, offset_size, end += f->b[i] % (MAX_STRING_BYTES + 1));
    struct column column = {offsets, offset_size, (f->n + 1) * offset_size};
    word strings = RECORD(STRINGS, P(offsets), P(f->a), f->bytes, offset_size == 8 ? I64 : I32);
    word data = P(f->dst + column.data_start);

    size_t bytes = 0;
    store_element(f->expected, 0, offset_size, 0);
    for (size_t i = 0, k = 0; i < f->n; i++)
        if (is_selected(f, i))
            bytes = append_expected_string(f, column, k++, i);
    EXPECT_CALL(f, f->count, "simdc_compact_strings", P(f->dst), f->count, data, bytes, strings,
                f->n, f->mask);
    EXPECT_CALL(f, bytes, "simdc_compact_strings_size", strings, f->n, f->mask);

    size_t length = f->n / 2 + 1;
    word index = RECORD(INDEX, P(f->b), U16, WRAP);
    store_element(f->expected, 0, offset_size, 0);
    for (size_t i = 0; i < f->n; i++)
        bytes = append_expected_string(f, column, i, load_element(f->b, i, 2) % length);
    EXPECT_CALL(f, f->n, "simdc_gather_strings", P(f->dst), f->n, data, bytes, strings, length,
                index);
    EXPECT_CALL(f, bytes, "simdc_gather_strings_size", f->n, strings, length, index);
}
