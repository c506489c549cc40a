#include "support/masks.h"

PROPERTY(select_matches_reference, 2500) {
    size_t n = draw_length();
    size_t size = draw_element_size(n);
    uint32_t flags =
        (draw_one_in(4) ? SIMDC_SCALAR_TRUE : 0) | (draw_one_in(4) ? SIMDC_SCALAR_FALSE : 0);
    size_t true_stride = flags & SIMDC_SCALAR_TRUE ? 0 : size;
    size_t false_stride = flags & SIMDC_SCALAR_FALSE ? 0 : size;
    uint8_t *if_true = allocate_guarded(true_stride ? n * size : size);
    uint8_t *if_false = allocate_guarded(false_stride ? n * size : size);
    uint8_t *dst = true_stride && draw_one_in(4)    ? if_true
                   : false_stride && draw_one_in(3) ? if_false
                                                    : allocate_guarded(n * size);
    struct mask_fixture fixture =
        draw_one_in(2)
            ? generate_mask_on_array(draw_one_in(2) ? dst : allocate_guarded(n * size), n, size)
            : generate_mask(n);
    uint8_t *expected = allocate_zeroed(n * size);
    for (size_t i = 0; i < n; i++)
        memcpy(expected + i * size,
               fixture.is_selected[i] ? if_true + i * true_stride : if_false + i * false_stride,
               size);
    assert_int_equal(simdc_select(ctx, dst, if_true, if_false, n, size, fixture.mask, flags), n);
    assert_bytes_equal(dst, expected, n * size);
}

PROPERTY(bitselect_matches_reference, 200) {
    size_t n = draw_length();
    uint8_t *arrays[] = {allocate_guarded(n), allocate_guarded(n), allocate_guarded(n),
                         allocate_guarded(n)};
    uint8_t *expected = allocate_zeroed(n);
    for (size_t i = 0; i < 8 * n; i++)
        set_bit(expected, i, get_bit(arrays[get_bit(arrays[2], i) ? 0 : 1], i));
    uint8_t *dst = DRAW_ELEMENT(arrays);
    assert_int_equal(simdc_bitselect(ctx, dst, arrays[0], arrays[1], n, arrays[2]), n);
    assert_bytes_equal(dst, expected, n);
}

PROPERTY(apply_matches_reference, 2000) {
    static const uint32_t ops[] = {SIMDC_ADD, SIMDC_SUB, SIMDC_MUL, SIMDC_MIN,
                                   SIMDC_MAX, SIMDC_AND, SIMDC_OR,  SIMDC_XOR};
    size_t n = draw_length();
    uint32_t type = draw_type();
    uint32_t op = ops[draw_below(type >= SIMDC_F32 ? 5 : 8)];
    size_t size = get_type_size(type);
    bool is_scalar = draw_one_in(3);
    uint8_t *values = allocate_guarded(n * size);
    uint8_t *src = allocate_guarded(is_scalar ? size : n * size);
    fill_random_values(values, n, type);
    fill_random_values(src, is_scalar ? 1 : n, type);
    uint8_t *dst = draw_one_in(3)                 ? values
                   : !is_scalar && draw_one_in(3) ? src
                                                  : allocate_guarded(n * size);
    struct mask_fixture fixture =
        draw_one_in(4) ? generate_mask_on_array(dst, n, size) : generate_mask(n);
    uint8_t *expected = clone_guarded(values, n * size);
    for (size_t i = 0; i < n; i++)
        if (fixture.is_selected[i])
            combine_values(type, expected + i * size, values + i * size, op,
                           src + (is_scalar ? 0 : i * size));
    assert_int_equal(simdc_apply(ctx, dst, values, src, n, type, op, fixture.mask,
                                 is_scalar ? SIMDC_SCALAR_SRC : 0),
                     n);
    for (size_t i = 0; i < n; i++)
        if (!fixture.is_selected[i] || !is_same_value(type, dst + i * size, expected + i * size))
            assert_bytes_equal(dst + i * size, expected + i * size, size);
}
