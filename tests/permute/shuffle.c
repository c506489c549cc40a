#include "support/harness.h"

static size_t draw_lane_count(void) {
    static const size_t common[] = {1, 2, 3, 3, 4, 4, 8, 16, 32, 64};
    return draw_one_in(3) ? draw_below(draw_one_in(4) ? 300 : 20) : DRAW_ELEMENT(common);
}

/* Source lanes are uniformly random, or near the output index, which needs fewer loads. */
static int32_t *generate_pattern(size_t dst_lanes, size_t src_lanes, size_t source_count) {
    int32_t *pattern = allocate_at_page_end(dst_lanes * sizeof *pattern);
    size_t spread = draw_one_in(2) ? src_lanes : 4;
    bool has_fill = draw_one_in(3);
    for (size_t i = 0; i < dst_lanes; i++) {
        pattern[i] = -1;
        if (src_lanes && !(has_fill && draw_one_in(4)))
            pattern[i] = (int32_t)((i + draw_below(spread)) % src_lanes +
                                   draw_below(source_count) * src_lanes);
    }
    return pattern;
}

EXAMPLE(shuffle_of_only_fill_lanes_does_not_overread) {
    constexpr size_t GROUP_COUNT = 700;
    const int32_t pattern[] = {-1, -1, -1, -1};
    for (size_t lanes = 1; lanes <= 4; lanes++) {
        size_t n = GROUP_COUNT * lanes;
        uint8_t *dst = allocate_guarded(n);
        assert_int_equal(simdc_shuffle(ctx, dst, lanes, allocate_at_page_end(n), nullptr, lanes,
                                       GROUP_COUNT, 1, pattern, "x"),
                         n);
        assert_bytes_equal(dst, memset(allocate_zeroed(n), 'x', n), n);
    }
}

PROPERTY(shuffle_matches_reference, 4000) {
    size_t src_lanes = draw_lane_count();
    size_t dst_lanes = draw_one_in(2) ? src_lanes : draw_lane_count();
    size_t size = draw_one_in(3) ? 1 : draw_element_size((src_lanes + dst_lanes) * 20);
    size_t group_count = draw_one_in(2) ? draw_below(100) : draw_length();
    group_count %= 2 + 50000 / ((src_lanes + dst_lanes + 1) * size);
    size_t src_bytes = src_lanes * size;
    uint8_t *a = allocate_guarded(group_count * src_bytes);
    uint8_t *b = draw_one_in(3) ? allocate_guarded(group_count * src_bytes) : nullptr;
    uint8_t *fill = draw_one_in(2) ? allocate_guarded(size) : nullptr;
    int32_t *pattern = generate_pattern(dst_lanes, src_lanes, b ? 2 : 1);
    uint8_t *expected = allocate_zeroed(group_count * dst_lanes * size);
    for (size_t i = 0; i < group_count * dst_lanes; i++) {
        int32_t lane = pattern[i % dst_lanes];
        const uint8_t *element = fill;
        if (lane >= 0)
            element = ((size_t)lane < src_lanes ? a : b) + i / dst_lanes * src_bytes +
                      (size_t)lane % src_lanes * size;
        if (element)
            memcpy(expected + i * size, element, size);
    }
    bool in_place = dst_lanes == src_lanes && src_bytes <= 4096 && draw_one_in(3);
    uint8_t *dst = in_place ? a : allocate_guarded(group_count * dst_lanes * size);
    assert_int_equal(
        simdc_shuffle(ctx, dst, dst_lanes, a, b, src_lanes, group_count, size, pattern, fill),
        group_count * dst_lanes);
    assert_bytes_equal(dst, expected, group_count * dst_lanes * size);
}

EXAMPLE(shuffle_takes_lanes_from_both_arrays) {
    char dst[8];
    assert_int_equal(
        simdc_shuffle(ctx, dst, 4, "abcd", "ABCD", 2, 2, 1, (int32_t[]){3, -1, 0, 2}, "-"), 8);
    assert_bytes_equal(dst, "B-aAD-cC", 8);
}

TEST_ONCE(shuffle_rejects_out_of_range_lanes) {
    char a[] = "abcd";
    static const int32_t out_of_range[] = {-2, INT32_MIN, 4, INT32_MAX};
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(simdc_shuffle(nullptr, a, 2, a, "ABCD", 2, 2, 1,
                                       (int32_t[]){1, out_of_range[i]}, nullptr),
                         SIMDC_ERANGE);
    assert_int_equal(simdc_shuffle(nullptr, a, 2, a, nullptr, 2, 2, 1, (int32_t[]){1, 2}, nullptr),
                     SIMDC_ERANGE);
    assert_string_equal(a, "abcd");
}

TEST_ONCE(shuffle_rejects_invalid_arguments) {
    static uint8_t a[8200];
    uint8_t dst[8];
    int32_t swap[] = {1, 0};
    assert_int_equal(simdc_shuffle(nullptr, nullptr, 2, nullptr, nullptr, 2, 0, 1, swap, nullptr),
                     0);
    assert_int_equal(simdc_shuffle(nullptr, nullptr, 0, a, nullptr, 2, 4, 1, nullptr, nullptr), 0);
    assert_int_equal(simdc_shuffle(nullptr, nullptr, 2, a, nullptr, 2, 4, 1, swap, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_shuffle(nullptr, dst, 2, nullptr, a, 2, 4, 1, swap, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_shuffle(nullptr, dst, 2, a, nullptr, 2, 4, 1, nullptr, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_shuffle(nullptr, dst, 2, a, nullptr, 2, 4, 0, swap, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(
        simdc_shuffle(nullptr, dst, 2, a, nullptr, 2, SIZE_MAX / 2 + 1, 1, swap, nullptr),
        SIMDC_EOVERFLOW);
    assert_int_equal(simdc_shuffle(nullptr, dst, 2, a, nullptr, SIZE_MAX / 4, 4, 2, swap, nullptr),
                     SIMDC_EOVERFLOW);
    assert_int_equal(simdc_shuffle(nullptr, a + 1, 2, a, nullptr, 2, 4, 1, swap, nullptr),
                     SIMDC_EOVERLAP);
    assert_int_equal(simdc_shuffle(nullptr, a, 2, a, nullptr, 3, 4, 1, swap, nullptr),
                     SIMDC_EOVERLAP);
    assert_int_equal(simdc_shuffle(nullptr, dst, 2, a, dst, 2, 4, 1, swap, nullptr),
                     SIMDC_EOVERLAP);
    assert_int_equal(simdc_shuffle(nullptr, dst, 2, a, nullptr, 2, 4, 1, swap, dst + 7),
                     SIMDC_EOVERLAP);
    assert_int_equal(simdc_shuffle(nullptr, swap, 2, a, nullptr, 2, 4, 1, swap, nullptr),
                     SIMDC_EOVERLAP);
    assert_int_equal(simdc_shuffle(nullptr, a, 2, a, nullptr, 2, 2, 2048, swap, nullptr), 4);
    assert_int_equal(simdc_shuffle(nullptr, a, 2, a, nullptr, 2, 2, 2049, swap, nullptr),
                     SIMDC_EOVERLAP);
}
