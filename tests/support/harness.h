/* What every test file includes. A test case registers itself, and CMocka runs it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "support/arrays.h"
#include "support/numbers.h"
#include "support/random.h"

/* The context under test. Its backend is fixed for a test case; its tuning changes each round. */
extern const simdc_context *ctx;

struct test_case {
    const char *name, *file;
    void (*run)(void);
    size_t round_count;
    bool on_every_backend;
    bool is_slow;
    bool is_timing; /* It prints times, and runs only if CHECK_TIME is set. */
    struct test_case *next;
};

/* In order of registration. */
extern struct test_case *test_cases;
void register_test_case(struct test_case *test);

#define TEST_CASE(function, ...)                                                                   \
    static void function(void);                                                                    \
    [[gnu::constructor]] static void register_##function(void) {                                   \
        static struct test_case test = {                                                           \
            .name = #function, .file = __FILE__, .run = function, __VA_ARGS__};                    \
        register_test_case(&test);                                                                 \
    }                                                                                              \
    static void function(void)

/* One round draws random inputs and compares it with the oracle. The fuzzer runs these too. */
#define PROPERTY(name, count) TEST_CASE(name, .round_count = (count), .on_every_backend = true)
/* Known answers, on every backend. */
#define EXAMPLE(name) TEST_CASE(name, .round_count = 1, .on_every_backend = true)
/* The same, but too slow or too large for an emulator. */
#define SLOW_EXAMPLE(name)                                                                         \
    TEST_CASE(name, .round_count = 1, .on_every_backend = true, .is_slow = true)
/* A test case that does not depend on the backend. */
#define TEST_ONCE(name) TEST_CASE(name, .round_count = 1)

/* As assert_memory_equal, but it reports the first difference only. */
#define assert_bytes_equal(actual, expected, bytes)                                                \
    assert_bytes_equal_at(actual, expected, bytes, __FILE__, __LINE__)
void assert_bytes_equal_at(const void *actual, const void *expected, size_t bytes, const char *file,
                           int line);

/* Applies CHECK_EFFORT to a number of rounds. */
size_t scale_round_count(size_t round_count);

size_t get_env_integer(const char *name, size_t default_value);

/* Whether a list that is separated by commas has `item`. */
bool is_in_list(const char *list, const char *item);

/* Runs one round of `test` on `backend`, and asserts that the canaries and the rounding mode are
 * unchanged. */
void run_round(const struct test_case *test, const char *backend);
