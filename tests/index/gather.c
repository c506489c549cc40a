#include "index/indices.h"

PROPERTY(gather_matches_reference, 4000) {
    size_t n = draw_length();
    size_t size = draw_element_size(n);
    size_t length = draw_table_length(size);
    struct index_fixture fixture = generate_index(n, length);
    size_t stride = draw_table_stride(&fixture.index, size);
    const uint8_t *table = allocate_guarded(get_table_bytes(length, size, stride));
    const uint8_t *fill = draw_one_in(2) ? allocate_guarded(size) : nullptr;
    uint8_t *dst = allocate_guarded(n * size);
    uint8_t *expected = memcpy(allocate_zeroed(n * size), dst, n * size);
    bool expects_error = fixture.first_invalid < n;
    for (size_t i = 0; i < n && !expects_error; i++) {
        const uint8_t *element =
            fixture.slots[i] == UNUSED_INDEX ? fill : table + fixture.slots[i] * stride;
        if (element)
            memcpy(expected + i * size, element, size);
    }
    assert_int_equal(simdc_gather(ctx, dst, n, table, length, size, &fixture.index, fill),
                     expects_error ? SIMDC_ERANGE : (int64_t)n);
    if (!expects_error || (fixture.index.mask && !fill))
        assert_bytes_equal(dst, expected, n * size);
}

PROPERTY(gather_bits_matches_reference, 800) {
    size_t n = draw_length();
    size_t length = draw_table_length(1);
    size_t dst_offset = draw_below(20);
    size_t table_offset = draw_below(20);
    struct index_fixture fixture = generate_index(n, length);
    const uint8_t *table = allocate_guarded((table_offset + length + 7) / 8);
    size_t bytes = (dst_offset + n + 7) / 8;
    uint8_t *dst = allocate_guarded(bytes);
    uint8_t *expected = memcpy(allocate_zeroed(bytes), dst, bytes);
    for (size_t i = 0; i < n; i++)
        set_bit(expected, dst_offset + i,
                fixture.slots[i] != UNUSED_INDEX &&
                    get_bit(table, table_offset + fixture.slots[i]));
    int64_t result =
        simdc_gather_bits(ctx, dst, dst_offset, n, table, table_offset, length, &fixture.index);
    assert_int_equal(result, fixture.first_invalid < n ? SIMDC_ERANGE : (int64_t)n);
    if (result >= 0)
        assert_bytes_equal(dst, expected, bytes);
}

PROPERTY(find_bad_index_matches_reference, 1000) {
    static const uint64_t large_lengths[] = {INT32_MAX, UINT32_MAX, UINT64_C(1) << 40,
                                             INT64_MAX - 1};
    size_t n = draw_length();
    size_t length = draw_one_in(3) ? (size_t)(DRAW_ELEMENT(large_lengths) + draw_below(3) - 1)
                                   : draw_table_length(1);
    struct index_fixture fixture = generate_index(n, length);
    assert_int_equal(simdc_find_bad_index(ctx, n, length, &fixture.index), fixture.first_invalid);
}

static constexpr size_t MULTI_BLOCK_LENGTH = 4200;

static void *allocate_filled(uint64_t value, size_t size) {
    uint8_t *array = allocate_guarded(MULTI_BLOCK_LENGTH * size);
    for (size_t i = 0; i < MULTI_BLOCK_LENGTH; i++)
        store_unsigned(array + i * size, size, value);
    return array;
}

EXAMPLE(gather_reads_index_255_as_the_last_of_256) {
    const uint8_t *table = allocate_guarded(256);
    uint8_t *dst = allocate_guarded(MULTI_BLOCK_LENGTH);
    simdc_index index = {allocate_filled(255, 1), SIMDC_U8};
    assert_int_equal(simdc_gather(ctx, dst, MULTI_BLOCK_LENGTH, table, 256, 1, &index, nullptr),
                     MULTI_BLOCK_LENGTH);
    assert_bytes_equal(dst, allocate_filled(table[255], 1), MULTI_BLOCK_LENGTH);
    index.type = SIMDC_I8;
    assert_int_equal(simdc_gather(ctx, dst, MULTI_BLOCK_LENGTH, table, 256, 1, &index, nullptr),
                     SIMDC_ERANGE);
}

EXAMPLE(gather_rejects_unsigned_indices_with_the_high_bit_set) {
    static const uint32_t invalid[] = {0x80000000, 0xFFFFFFFF};
    static const size_t positions[] = {0, 15, 130, 1024, MULTI_BLOCK_LENGTH - 1};
    void *dst = allocate_guarded(MULTI_BLOCK_LENGTH * 4);
    for (size_t i = 0; i < 10; i++) {
        uint8_t *data = allocate_filled(3, 4);
        store_unsigned(data + positions[i / 2] * 4, 4, invalid[i % 2]);
        simdc_index index = {data, SIMDC_U32, i < 5 ? SIMDC_CHECK : SIMDC_FROM_END};
        assert_int_equal(
            simdc_gather(ctx, dst, MULTI_BLOCK_LENGTH, allocate_guarded(16), 4, 4, &index, nullptr),
            SIMDC_ERANGE);
        assert_int_equal(simdc_find_bad_index(ctx, MULTI_BLOCK_LENGTH, 4, &index),
                         positions[i / 2]);
    }
}

EXAMPLE(gather_ignores_a_masked_out_of_range_index) {
    simdc_mask none = {allocate_filled(0, 1), SIMDC_U8};
    simdc_index index = {allocate_filled(0x7FFFFFFF, 4), SIMDC_I32, .mask = &none};
    void *dst = allocate_guarded(MULTI_BLOCK_LENGTH * 4);
    assert_int_equal(simdc_gather(ctx, dst, MULTI_BLOCK_LENGTH, allocate_guarded(16), 4, 4, &index,
                                  &(int32_t){7}),
                     MULTI_BLOCK_LENGTH);
    assert_bytes_equal(dst, allocate_filled(7, 4), MULTI_BLOCK_LENGTH * 4);
}
