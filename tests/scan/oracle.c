#include "scan/oracle.h"

#include <math.h>

typedef struct {
    uint8_t bytes[8];
} scalar;

void store_number(void *dst, uint32_t type, double number) {
    if (type == SIMDC_F32)
        memcpy(dst, &(float){(float)number}, 4);
    else if (type == SIMDC_F64)
        memcpy(dst, &number, 8);
    else
        store_unsigned(dst, get_type_size(type), (uint64_t)(int64_t)number);
}

static scalar convert_from_double(uint32_t type, double number) {
    scalar result = {};
    store_number(&result, type, number);
    return result;
}

static bool is_signed_type(uint32_t type) {
    return type == SIMDC_I8 || type == SIMDC_I16 || type == SIMDC_I32 || type == SIMDC_I64;
}

static scalar get_identity(uint32_t type, uint32_t op) {
    if (type >= SIMDC_F32)
        return convert_from_double(type, op == SIMDC_ADD   ? 0.0
                                         : op == SIMDC_MUL ? 1.0
                                         : op == SIMDC_MIN ? INFINITY
                                                           : -INFINITY);
    uint64_t lowest = is_signed_type(type) ? UINT64_C(1) << (8 * get_type_size(type) - 1) : 0;
    scalar result = {};
    store_unsigned(&result, get_type_size(type),
                   op == SIMDC_MIN   ? lowest - 1
                   : op == SIMDC_MAX ? lowest
                   : op == SIMDC_AND ? UINT64_MAX
                                     : op == SIMDC_MUL);
    return result;
}

static scalar load_element(const struct scan_fixture *scan, size_t i) {
    size_t size = get_type_size(scan->src_type);
    const uint8_t *element = (const uint8_t *)scan->src + i * size;
    if (scan->type >= SIMDC_F32)
        return convert_from_double(scan->type, load_float(element, scan->src_type));
    scalar result = {};
    store_unsigned(&result, get_type_size(scan->type),
                   is_signed_type(scan->src_type) ? (uint64_t)load_signed(element, size)
                                                  : load_unsigned(element, size));
    return result;
}

static scalar apply_op(const struct scan_fixture *scan, scalar a, scalar b) {
    combine_values(scan->type, &a, &a, scan->op, &b);
    return a;
}

/* The last lane of a Sklansky scan of `n` values. */
static scalar reduce_sklansky(const struct scan_fixture *scan, const scalar *values, size_t n) {
    if (n == 1)
        return values[0];
    size_t half = n > 4 ? 4 : n > 2 ? 2 : 1;
    return apply_op(scan, reduce_sklansky(scan, values, half),
                    reduce_sklansky(scan, values + half, n - half));
}

struct float_sum {
    scalar tile_carry, group_carry, group[8];
};

static scalar add_float(const struct scan_fixture *scan, struct float_sum *sum, scalar last,
                        size_t i) {
    const scalar negative_zero = convert_from_double(scan->type, -0.0);
    if (i % 4096 == 0)
        *sum = (struct float_sum){last, negative_zero};
    if (scan->starts && scan->starts[i]) {
        sum->tile_carry = sum->group_carry = negative_zero;
        for (size_t j = 0; j < 8; j++)
            sum->group[j] = negative_zero;
    }
    sum->group[i % 8] = load_element(scan, i);
    scalar in_tile = apply_op(scan, sum->group_carry, reduce_sklansky(scan, sum->group, i % 8 + 1));
    if (i % 8 == 7)
        sum->group_carry = in_tile;
    return apply_op(scan, sum->tile_carry, in_tile);
}

void scan_reference(void *dst, const struct scan_fixture *scan, void *carry) {
    const size_t size = get_type_size(scan->type);
    const bool is_float_sum = scan->type >= SIMDC_F32 && scan->op == SIMDC_ADD;
    struct float_sum sum = {};
    scalar last = get_identity(scan->type, scan->op);
    if (carry)
        memcpy(&last, carry, size);
    for (size_t i = 0; i < scan->n; i++) {
        scalar before = scan->starts && scan->starts[i] ? get_identity(scan->type, scan->op) : last;
        last = is_float_sum
                   ? add_float(scan, &sum,
                               i || carry ? last : convert_from_double(scan->type, -0.0), i)
                   : apply_op(scan, before, load_element(scan, i));
        memcpy((uint8_t *)dst + i * size, scan->flags ? &before : &last, size);
    }
    if (carry)
        memcpy(carry, &last, size);
}

void assert_same_values(uint32_t type, const void *actual, const void *expected, size_t n) {
    const size_t size = get_type_size(type);
    if (!n || !memcmp(actual, expected, n * size))
        return;
    for (size_t i = 0; i < n; i++) {
        const uint8_t *actual_value = (const uint8_t *)actual + i * size;
        const uint8_t *expected_value = (const uint8_t *)expected + i * size;
        if (!is_same_value(type, actual_value, expected_value))
            fail_msg("element %zu of %zu is 0x%llX, expected 0x%llX", i, n,
                     (unsigned long long)load_unsigned(actual_value, size),
                     (unsigned long long)load_unsigned(expected_value, size));
    }
}
