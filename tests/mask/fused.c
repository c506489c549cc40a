/* Long calls under one bitmap or one packed predicate, which operations may fuse with their loop.
 */
#include "support/masks.h"

static struct mask_fixture generate_fusable_mask(uint8_t *array, size_t n, size_t size) {
    if (draw_one_in(2))
        return generate_mask_on_array(draw_one_in(2) ? array : allocate_guarded(n * size), n, size);
    simdc_mask *mask = allocate_zeroed(sizeof *mask);
    const bool is_bitmap = !draw_one_in(3);
    uint8_t *data = allocate_guarded(is_bitmap ? (n + 7) / 8 : n);
    *mask = (simdc_mask){data, is_bitmap ? SIMDC_BIT : SIMDC_U8};
    const size_t ratio = (size_t)1 << draw_below(10);
    uint64_t stream = draw_u64();
    for (size_t i = 0; i < n; i++) {
        const bool is_selected = draw_from_stream(&stream) % ratio == 0;
        if (is_bitmap)
            set_bit(data, i, is_selected);
        else
            data[i] = is_selected;
    }
    return evaluate_mask(mask, n);
}

PROPERTY(fused_compact_matches_reference, 300) {
    const size_t n = 768 + draw_below(draw_one_in(10) ? 70000 : 7000);
    const size_t size = draw_element_size(n);
    uint8_t *src = allocate_guarded(n * size);
    const struct mask_fixture fixture = generate_fusable_mask(src, n, size);
    const bool in_place = draw_one_in(3);
    const size_t capacity = in_place || draw_one_in(2) ? n : fixture.count;
    uint8_t *dst = in_place ? src : allocate_guarded(capacity * size);
    uint8_t *expected = clone_guarded(dst, capacity * size);
    for (size_t i = 0, k = 0; i < n; i++)
        if (fixture.is_selected[i])
            memcpy(expected + k++ * size, src + i * size, size);
    assert_int_equal(simdc_compact(ctx, dst, capacity, src, n, size, fixture.mask), fixture.count);
    assert_bytes_equal(dst, expected, capacity * size);
}

PROPERTY(fused_select_and_apply_match_reference, 200) {
    static const uint32_t types[] = {SIMDC_U8, SIMDC_U16, SIMDC_U32, SIMDC_U64};
    const size_t n = 1024 + draw_below(9000);
    const uint32_t type = DRAW_ELEMENT(types);
    const size_t size = get_type_size(type);
    uint8_t *a = allocate_guarded(n * size);
    const uint8_t *b = allocate_guarded(n * size);
    uint8_t *dst = draw_one_in(3) ? a : allocate_guarded(n * size);
    const struct mask_fixture fixture = generate_fusable_mask(a, n, size);
    const bool applies = draw_one_in(2);
    uint8_t *expected = clone_guarded(a, n * size);
    for (size_t i = 0; i < n * size; i++)
        if (fixture.is_selected[i / size])
            expected[i] = applies ? a[i] ^ b[i] : b[i];
    assert_int_equal(applies ? simdc_apply(ctx, dst, a, b, n, type, SIMDC_XOR, fixture.mask, 0)
                             : simdc_select(ctx, dst, b, a, n, size, fixture.mask, 0),
                     n);
    assert_bytes_equal(dst, expected, n * size);
}
