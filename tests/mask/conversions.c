/* The operations that convert a mask to a count, indices, ranks, bits or bytes. */
#include "support/masks.h"

PROPERTY(count_and_find_match_reference, 3000) {
    size_t n = draw_length();
    struct mask_fixture fixture = generate_mask(n);
    assert_int_equal(simdc_count(ctx, n, fixture.mask), fixture.count);
    size_t k = draw_one_in(4) ? fixture.count : draw_below(fixture.count + 2);
    size_t expected_index = 0;
    for (size_t selected_count = 0;
         expected_index < n && (selected_count += fixture.is_selected[expected_index]) <= k;)
        expected_index++;
    assert_int_equal(simdc_find(ctx, k, n, fixture.mask), expected_index);
}

PROPERTY(indices_and_ranks_match_reference, 1000) {
    static const uint64_t max_values[] = {UINT32_MAX, INT32_MAX, UINT64_MAX, INT64_MAX};
    size_t n = draw_length();
    struct mask_fixture fixture = generate_mask(n);
    size_t type_index = draw_below(4);
    uint32_t type = SIMDC_U32 + (uint32_t)type_index;
    size_t size = get_type_size(type);
    uint64_t base = draw_one_in(2) ? draw_below(1000) : max_values[type_index] - n + (n > 0);
    size_t capacity = draw_one_in(2) ? fixture.count : n;
    uint8_t *indices = allocate_guarded(capacity * size);
    uint8_t *ranks = allocate_guarded(n * size);
    uint8_t *expected_indices = clone_guarded(indices, capacity * size);
    uint8_t *expected_ranks = allocate_zeroed(n * size);
    for (size_t i = 0, k = 0; i < n; k += fixture.is_selected[i++]) {
        store_unsigned(expected_ranks + i * size, size, base + k);
        if (fixture.is_selected[i])
            store_unsigned(expected_indices + k * size, size, base + i);
    }
    assert_int_equal(simdc_indices(ctx, indices, capacity, type, base, n, fixture.mask),
                     fixture.count);
    assert_bytes_equal(indices, expected_indices, capacity * size);
    assert_int_equal(simdc_rank(ctx, ranks, type, base, n, fixture.mask), fixture.count);
    assert_bytes_equal(ranks, expected_ranks, n * size);
    if (fixture.count)
        assert_int_equal(simdc_indices(ctx, allocate_guarded((fixture.count - 1) * size),
                                       fixture.count - 1, type, base, n, fixture.mask),
                         SIMDC_ECAPACITY);
}

PROPERTY(mask_store_writes_bits, 1500) {
    size_t n = draw_length();
    size_t offset = draw_below(20);
    size_t bytes = (offset + n + 7) / 8;
    uint8_t *dst = allocate_guarded(bytes);
    struct mask_fixture fixture = generate_mask(n);
    simdc_mask aliasing_mask = {dst, SIMDC_BIT, SIMDC_EQ, offset, .also = fixture.mask};
    if (draw_one_in(4))
        fixture = evaluate_mask(&aliasing_mask, n);
    uint8_t *expected = clone_guarded(dst, bytes);
    for (size_t i = 0; i < n; i++)
        set_bit(expected, offset + i, fixture.is_selected[i]);
    assert_int_equal(simdc_mask_store(ctx, dst, offset, SIMDC_BIT, n, fixture.mask), fixture.count);
    assert_bytes_equal(dst, expected, bytes);
}

PROPERTY(mask_store_writes_bytes, 500) {
    size_t n = draw_length();
    size_t offset = draw_below(20);
    uint8_t *dst = allocate_guarded(offset + n);
    struct mask_fixture fixture =
        draw_one_in(4) ? generate_mask_on_array(dst + offset, n, 1) : generate_mask(n);
    uint8_t *expected = clone_guarded(dst, offset + n);
    memcpy(expected + offset, fixture.is_selected, n);
    assert_int_equal(simdc_mask_store(ctx, dst, offset, SIMDC_U8, n, fixture.mask), fixture.count);
    assert_bytes_equal(dst, expected, offset + n);
}

PROPERTY(compact_bits_matches_reference, 1000) {
    size_t n = draw_length();
    struct mask_fixture fixture = generate_mask(n);
    size_t src_offset = draw_below(20);
    size_t dst_offset = draw_below(20);
    size_t capacity = draw_one_in(2) ? fixture.count : n;
    size_t bytes = (dst_offset + capacity + 7) / 8;
    const uint8_t *src = allocate_guarded((src_offset + n + 7) / 8);
    uint8_t *dst = allocate_guarded(bytes);
    uint8_t *expected = clone_guarded(dst, bytes);
    for (size_t i = 0, k = 0; i < n; i++)
        if (fixture.is_selected[i])
            set_bit(expected, dst_offset + k++, get_bit(src, src_offset + i));
    assert_int_equal(
        simdc_compact_bits(ctx, dst, dst_offset, capacity, src, src_offset, n, fixture.mask),
        fixture.count);
    assert_bytes_equal(dst, expected, bytes);
    if (fixture.count)
        assert_int_equal(simdc_compact_bits(ctx, dst, dst_offset, fixture.count - 1, src,
                                            src_offset, n, fixture.mask),
                         SIMDC_ECAPACITY);
}
