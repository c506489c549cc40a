#include "support/harness.h"

PROPERTY(reverse_matches_reference, 1000) {
    size_t n = draw_length();
    size_t size = draw_one_in(8) ? 3 : draw_element_size(n);
    uint8_t *src = allocate_guarded(n * size);
    uint8_t *dst = draw_one_in(2) ? src : allocate_guarded(n * size);
    uint8_t *expected = allocate_zeroed(n * size);
    for (size_t i = 0; i < n; i++)
        memcpy(expected + i * size, src + (n - 1 - i) * size, size);
    assert_int_equal(simdc_reverse(ctx, dst, src, n, size), n);
    assert_bytes_equal(dst, expected, n * size);
}

PROPERTY(rotate_matches_reference, 500) {
    static const int64_t extremes[] = {0, 1, -1, INT64_MAX, INT64_MIN};
    size_t n = draw_length();
    size_t size = draw_element_size(n);
    int64_t shift = draw_one_in(4) ? DRAW_ELEMENT(extremes) : (int64_t)draw_u64();
    uint8_t *src = allocate_guarded(n * size);
    uint8_t *dst = draw_one_in(2) ? src : allocate_guarded(n * size);
    uint8_t *expected = allocate_zeroed(n * size);
    for (size_t i = 0; i < n; i++)
        memcpy(expected + (i + (size_t)(shift % (int64_t)n + (int64_t)n)) % n * size,
               src + i * size, size);
    assert_int_equal(simdc_rotate(ctx, dst, src, n, size, shift), n);
    assert_bytes_equal(dst, expected, n * size);
}

EXAMPLE(rotate_moves_towards_the_end) {
    char text[] = "abcde";
    assert_int_equal(simdc_rotate(ctx, text, text, 5, 1, 2), 5);
    assert_string_equal(text, "deabc");
    assert_int_equal(simdc_rotate(ctx, text, "abcde", 5, 1, -6), 5);
    assert_string_equal(text, "bcdea");
}

TEST_ONCE(reverse_and_rotate_reject_invalid_arguments) {
    static uint8_t a[9];
    static uint8_t b[9];
    static const struct {
        uint8_t *dst, *src;
        size_t n, size;
        int64_t result;
    } cases[] = {
        {nullptr, nullptr, 0, 1, 0},
        {nullptr, b, 8, 1, SIMDC_EINVAL},
        {a, nullptr, 8, 1, SIMDC_EINVAL},
        {a, b, 8, 0, SIMDC_EINVAL},
        {a, b, SIZE_MAX / 2, 2, SIMDC_EOVERFLOW},
        {a, a + 1, 8, 1, SIMDC_EOVERLAP},
        {a + 1, a, 8, 1, SIMDC_EOVERLAP},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(
            simdc_reverse(nullptr, cases[i].dst, cases[i].src, cases[i].n, cases[i].size),
            cases[i].result);
        assert_int_equal(
            simdc_rotate(nullptr, cases[i].dst, cases[i].src, cases[i].n, cases[i].size, 3),
            cases[i].result);
    }
}
