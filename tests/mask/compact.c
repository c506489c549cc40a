#include "support/masks.h"

static void compact_reference(uint8_t *dst, const uint8_t *src, size_t n, size_t size,
                              const uint8_t *is_selected, bool polarity) {
    for (size_t i = 0; i < n; i++)
        if (is_selected[i] == polarity)
            dst = mempcpy(dst, src + i * size, size);
}

static size_t draw_capacity(size_t count, size_t n) {
    size_t capacities[] = {count, count, n, n, count + draw_below(n - count + 1)};
    return DRAW_ELEMENT(capacities);
}

static struct mask_fixture generate_possibly_aliased_mask(void *array, size_t n, size_t size) {
    return draw_one_in(3) ? generate_mask_on_array(array, n, size) : generate_mask(n);
}

PROPERTY(compact_matches_reference, 3000) {
    size_t n = draw_length();
    size_t size = draw_element_size(n);
    uint8_t *src = allocate_guarded(n * size);
    struct mask_fixture fixture = generate_possibly_aliased_mask(src, n, size);
    size_t capacity = draw_capacity(fixture.count, n);
    uint8_t *dst = allocate_guarded(capacity * size);
    uint8_t *expected = clone_guarded(dst, capacity * size);
    compact_reference(expected, src, n, size, fixture.is_selected, true);
    size_t capacity_argument = capacity == n && draw_one_in(4) ? SIZE_MAX : capacity;
    assert_int_equal(simdc_compact(ctx, dst, capacity_argument, src, n, size, fixture.mask),
                     fixture.count);
    assert_bytes_equal(dst, expected, capacity * size);
}

/* The mask's stride is `size`, whether its values fit inside the elements or overlap each other. */
PROPERTY(compact_accepts_a_predicate_with_the_element_stride, 200) {
    size_t n = 200 + draw_below(600);
    size_t size = 1 + draw_below(draw_one_in(2) ? 8 : 34);
    uint32_t type = draw_type();
    uint8_t *src = allocate_guarded((n - 1) * size +
                                    (size > get_type_size(type) ? size : get_type_size(type)));
    simdc_mask field = {src, type, draw_one_in(2) ? SIMDC_LE : SIMDC_GT, .stride = (ptrdiff_t)size};
    struct mask_fixture fixture = evaluate_mask(&field, n);
    uint8_t *dst = allocate_guarded(n * size);
    uint8_t *expected = clone_guarded(dst, n * size);
    compact_reference(expected, src, n, size, fixture.is_selected, true);
    assert_int_equal(simdc_compact(ctx, dst, n, src, n, size, fixture.mask), fixture.count);
    assert_bytes_equal(dst, expected, n * size);
}

PROPERTY(compact_works_in_place, 1500) {
    size_t n = draw_length();
    size_t size = draw_element_size(n);
    size_t gap = draw_one_in(2) ? 0 : draw_below(150);
    uint8_t *dst = allocate_guarded(gap + n * size);
    uint8_t *src = dst + gap;
    struct mask_fixture fixture =
        generate_possibly_aliased_mask(draw_one_in(4) ? dst : src, n, size);
    uint8_t *expected = clone_guarded(dst, gap + n * size);
    compact_reference(expected, src, n, size, fixture.is_selected, true);
    assert_int_equal(simdc_compact(ctx, dst, n, src, n, size, fixture.mask), fixture.count);
    assert_bytes_equal(dst, expected, gap + n * size);
}

PROPERTY(compact_never_writes_past_capacity, 500) {
    size_t n = draw_length();
    size_t size = draw_element_size(n);
    uint8_t *src = allocate_guarded(n * size);
    struct mask_fixture fixture = generate_possibly_aliased_mask(src, n, size);
    if (!fixture.count)
        return;
    size_t capacity = draw_one_in(2) ? fixture.count - 1 : draw_below(fixture.count);
    assert_int_equal(
        simdc_compact(ctx, allocate_guarded(capacity * size), capacity, src, n, size, fixture.mask),
        SIMDC_ECAPACITY);
}

PROPERTY(compact_columns_matches_reference, 500) {
    size_t n = draw_length();
    struct mask_fixture fixture = generate_mask(n);
    size_t capacity = draw_capacity(fixture.count, n);
    simdc_column columns[5];
    uint8_t *expected[5];
    size_t count = draw_below(6);
    for (size_t i = 0; i < count; i++) {
        size_t size = draw_element_size(n);
        uint8_t *src = allocate_guarded(n * size);
        columns[i] = (simdc_column){
            capacity == n && draw_one_in(3) ? src : allocate_guarded(capacity * size), src, size};
        expected[i] = clone_guarded(columns[i].dst, capacity * size);
        compact_reference(expected[i], src, n, size, fixture.is_selected, true);
    }
    assert_int_equal(simdc_compact_columns(ctx, columns, count, capacity, n, fixture.mask),
                     fixture.count);
    for (size_t i = 0; i < count; i++)
        assert_bytes_equal(columns[i].dst, expected[i], capacity * columns[i].size);
}

PROPERTY(partition_matches_reference, 800) {
    size_t n = draw_length();
    size_t size = draw_element_size(n);
    uint8_t *src = allocate_guarded(n * size);
    struct mask_fixture fixture = generate_possibly_aliased_mask(src, n, size);
    bool in_place = draw_one_in(3);
    size_t kept_capacity = in_place ? n : draw_capacity(fixture.count, n);
    size_t rest_capacity = draw_capacity(n - fixture.count, n);
    uint8_t *kept = in_place ? src : allocate_guarded(kept_capacity * size);
    uint8_t *rest = allocate_guarded(rest_capacity * size);
    uint8_t *expected_kept = clone_guarded(kept, kept_capacity * size);
    uint8_t *expected_rest = clone_guarded(rest, rest_capacity * size);
    if (fixture.count < n && draw_one_in(4)) {
        size_t short_capacity = n - fixture.count - 1;
        assert_int_equal(simdc_partition(ctx, kept, kept_capacity,
                                         allocate_guarded(short_capacity * size), short_capacity,
                                         src, n, size, fixture.mask),
                         SIMDC_ECAPACITY);
        assert_bytes_equal(src, expected_kept, in_place ? n * size : 0);
    }
    compact_reference(expected_kept, src, n, size, fixture.is_selected, true);
    compact_reference(expected_rest, src, n, size, fixture.is_selected, false);
    assert_int_equal(
        simdc_partition(ctx, kept, kept_capacity, rest, rest_capacity, src, n, size, fixture.mask),
        fixture.count);
    assert_bytes_equal(kept, expected_kept, kept_capacity * size);
    assert_bytes_equal(rest, expected_rest, rest_capacity * size);
}

PROPERTY(expand_matches_reference, 1500) {
    size_t n = draw_length();
    size_t size = draw_element_size(n);
    uint8_t *dst = allocate_guarded(n * size);
    struct mask_fixture fixture =
        draw_one_in(6) ? generate_mask_on_array(dst, n, size) : generate_mask(n);
    size_t length = draw_capacity(fixture.count, n);
    const uint8_t *src = allocate_guarded(length * size);
    uint8_t *fill = draw_one_in(2) ? nullptr : allocate_guarded(size);
    if (fill && draw_one_in(2))
        memset(fill, *fill, size - draw_one_in(4));
    uint8_t *expected = clone_guarded(dst, n * size);
    if (fixture.count && !fill && draw_one_in(4)) {
        assert_int_equal(
            simdc_expand(ctx, dst, n, src, fixture.count - 1, size, fixture.mask, nullptr),
            SIMDC_ECAPACITY);
        assert_bytes_equal(dst, expected, n * size);
    }
    for (size_t i = 0, k = 0; i < n; i++)
        if (fixture.is_selected[i] || fill)
            memcpy(expected + i * size, fixture.is_selected[i] ? src + k++ * size : fill, size);
    assert_int_equal(
        simdc_expand(ctx, dst, n, length ? src : nullptr, length, size, fixture.mask, fill),
        fixture.count);
    assert_bytes_equal(dst, expected, n * size);
}
