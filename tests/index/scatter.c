#include "index/indices.h"

#include <fenv.h>

PROPERTY(scatter_matches_reference, 2500) {
    size_t n = draw_length();
    size_t size = draw_element_size(n);
    size_t length = draw_table_length(size);
    struct index_fixture fixture = generate_index(n, length);
    size_t stride = draw_table_stride(&fixture.index, size);
    size_t src_stride = draw_one_in(4) ? 0 : size;
    const uint8_t *src = allocate_guarded(src_stride ? n * size : size);
    size_t bytes = get_table_bytes(length, size, stride);
    uint8_t *table = allocate_guarded(bytes);
    uint8_t *expected = memcpy(allocate_zeroed(bytes), table, bytes);
    for (size_t i = 0; i < n && fixture.first_invalid == n; i++)
        if (fixture.slots[i] != UNUSED_INDEX)
            memcpy(expected + fixture.slots[i] * stride, src + i * src_stride, size);
    assert_int_equal(simdc_scatter(ctx, table, length, src, n, size, &fixture.index,
                                   src_stride ? 0 : SIMDC_SCALAR_SRC),
                     fixture.first_invalid < n ? SIMDC_ERANGE : (int64_t)n);
    assert_bytes_equal(table, expected, bytes);
}

/* Finite floats of mixed magnitude, whose sums depend on their order. */
static void fill_finite_floats(uint8_t *dst, size_t n, uint32_t type) {
    uint64_t stream = draw_u64();
    for (size_t i = 0; i < n; i++) {
        double value = ((double)(draw_from_stream(&stream) % 2001) - 1000) / 700;
        if (type == SIMDC_F32)
            memcpy(dst + i * 4, &(float){(float)value}, 4);
        else
            memcpy(dst + i * 8, &value, 8);
    }
}

static void fill_operands(uint8_t *dst, size_t n, uint32_t type) {
    if (type >= SIMDC_F32 && !draw_one_in(3))
        fill_finite_floats(dst, n, type);
    else
        fill_random_values(dst, n, type);
}

static void test_scatter_reduce(uint32_t type, uint32_t op, size_t length) {
    size_t n = draw_length();
    size_t size = get_type_size(type);
    struct index_fixture fixture = generate_index(n, length);
    size_t stride = draw_table_stride(&fixture.index, size);
    size_t src_stride = draw_one_in(3) ? 0 : size;
    uint8_t *src = allocate_guarded(src_stride ? n * size : size);
    fill_operands(src, src_stride ? n : 1, type);
    size_t bytes = get_table_bytes(length, size, stride);
    uint8_t *table = allocate_guarded(bytes);
    fill_operands(table, bytes / size, type);
    uint8_t *expected = memcpy(allocate_zeroed(bytes), table, bytes);
    size_t update_count = fixture.first_invalid < n ? 0 : n;
    feclearexcept(FE_ALL_EXCEPT);
    for (size_t i = 0; i < update_count; i++)
        if (fixture.slots[i] != UNUSED_INDEX)
            combine_values(type, expected + fixture.slots[i] * stride,
                           expected + fixture.slots[i] * stride, op, src + i * src_stride);
    const int expected_exceptions =
        op == SIMDC_MIN || op == SIMDC_MAX ? 0 : fetestexcept(FE_ALL_EXCEPT);
    feclearexcept(FE_ALL_EXCEPT);
    assert_int_equal(simdc_scatter_reduce(ctx, table, length, src, n, type, op, &fixture.index,
                                          src_stride ? 0 : SIMDC_SCALAR_SRC),
                     fixture.first_invalid < n ? SIMDC_ERANGE : (int64_t)n);
    /* A mask may compare NaNs. */
    if (!fixture.index.mask)
        assert_int_equal(fetestexcept(FE_ALL_EXCEPT), expected_exceptions);
    /* A NaN that arithmetic produced may have any payload. */
    for (size_t i = 0; i < update_count; i++) {
        size_t offset = fixture.slots[i] * stride;
        if (fixture.slots[i] != UNUSED_INDEX &&
            is_same_value(type, table + offset, expected + offset))
            memcpy(expected + offset, table + offset, size);
    }
    assert_bytes_equal(table, expected, bytes);
}

PROPERTY(scatter_reduce_matches_reference, 3000) {
    static const uint32_t ops[] = {SIMDC_ADD, SIMDC_SUB, SIMDC_MUL, SIMDC_MIN,
                                   SIMDC_MAX, SIMDC_AND, SIMDC_OR,  SIMDC_XOR};
    uint32_t type = draw_type();
    uint32_t op = draw_one_in(3) ? SIMDC_ADD : ops[draw_below(type >= SIMDC_F32 ? 5 : 8)];
    test_scatter_reduce(type, op, draw_table_length(get_type_size(type)));
}

PROPERTY(scatter_add_to_a_few_integers_matches_reference, 500) {
    test_scatter_reduce(draw_integer_type(), SIMDC_ADD, 1 + draw_below(draw_one_in(2) ? 8 : 34));
}

EXAMPLE(scatter_stores_the_last_duplicate_and_reduces_all) {
    const int32_t src[] = {5, 6, 7, 8};
    const simdc_index index = {(const int32_t[]){2, 0, 2, 2}, SIMDC_I32};
    int32_t stored[3] = {};
    int32_t summed[3] = {};
    assert_int_equal(simdc_scatter(ctx, stored, 3, src, 4, 4, &index, 0), 4);
    assert_bytes_equal(stored, ((int32_t[]){6, 0, 8}), sizeof stored);
    assert_int_equal(simdc_scatter_reduce(ctx, summed, 3, src, 4, SIMDC_I32, SIMDC_ADD, &index, 0),
                     4);
    assert_bytes_equal(summed, ((int32_t[]){6, 0, 20}), sizeof summed);
}
