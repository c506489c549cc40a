#include "support/harness.h"

#include "support/contexts.h"

#include <fenv.h>
#include <stdlib.h>

const simdc_context *ctx;
struct test_case *test_cases;

void register_test_case(struct test_case *test) {
    struct test_case **last = &test_cases;
    while (*last)
        last = &(*last)->next;
    *last = test;
}

void assert_bytes_equal_at(const void *actual, const void *expected, size_t bytes, const char *file,
                           int line) {
    if (!bytes || !memcmp(actual, expected, bytes))
        return;
    const uint8_t *actual_bytes = actual;
    const uint8_t *expected_bytes = expected;
    size_t i = 0;
    while (actual_bytes[i] == expected_bytes[i])
        i++;
    print_error("byte %zu of %zu is 0x%02X, expected 0x%02X\n", i, bytes, actual_bytes[i],
                expected_bytes[i]);
    _fail(file, line);
}

size_t get_env_integer(const char *name, size_t default_value) {
    const char *value = getenv(name);
    return value ? strtoul(value, nullptr, 10) : default_value;
}

size_t scale_round_count(size_t round_count) {
    return round_count == 1 ? 1 : 1 + round_count * get_env_integer("CHECK_EFFORT", 100) / 100;
}

bool is_in_list(const char *list, const char *item) {
    for (size_t length = 0; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(item) && !memcmp(list, item, length))
            return true;
    }
    return false;
}

void run_round(const struct test_case *test, const char *backend) {
    int rounding = fegetround();
    ctx = draw_context(backend);
    test->run();
    release_arrays();
    assert_int_equal(fegetround(), rounding);
}
