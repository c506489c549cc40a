#include "kernels/scalar/scan.h"

/* A float product has its own field, so that it stays in a floating-point register. */
struct accumulator {
    uint64_t bits;
    float f32;
    double f64;
};

INLINE struct accumulator make_accumulator(uint64_t bits) {
    return (struct accumulator){bits, make_lane(bits, SIMDC_F32).f32,
                                make_lane(bits, SIMDC_F64).f64};
}

INLINE uint64_t get_result(struct accumulator value, struct typed_op typed_op) {
    if (!is_float_product(typed_op.type, typed_op.op))
        return value.bits & get_unsigned_max(get_type_size(typed_op.type));
    return typed_op.type == SIMDC_F32 ? (union lane){.f32 = value.f32}.u32
                                      : (union lane){.f64 = value.f64}.u64;
}

INLINE struct accumulator accumulate(struct accumulator a, struct accumulator b,
                                     struct typed_op typed_op) {
    if (!is_float_product(typed_op.type, typed_op.op))
        return (struct accumulator){combine_scalars(a.bits, b.bits, typed_op)};
    return typed_op.type == SIMDC_F32 ? (struct accumulator){.f32 = a.f32 * b.f32}
                                      : (struct accumulator){.f64 = a.f64 * b.f64};
}

INLINE uint64_t scan_elements(uint8_t *dst, const uint8_t *src, const uint8_t *starts, size_t n,
                              uint64_t last, bool is_exclusive, struct typed_op typed_op) {
    const size_t size = get_type_size(typed_op.type);
    struct accumulator value = make_accumulator(last);
    for (size_t i = 0; i < n; i++) {
        const struct accumulator element = make_accumulator(load_lane(src + i * size, size));
        if (starts && starts[i / 8] >> i % 8 & 1)
            value = make_accumulator(get_identity(typed_op.type, typed_op.op));
        if (is_exclusive)
            store_lane(dst + i * size, get_result(value, typed_op), size);
        value = accumulate(value, element, typed_op);
        if (!is_exclusive)
            store_lane(dst + i * size, get_result(value, typed_op), size);
    }
    return get_result(value, typed_op);
}

INLINE uint64_t scan_as(uint8_t *dst, const uint8_t *src, const uint8_t *starts, size_t n,
                        const struct scan *scan, struct typed_op typed_op) {
    if (is_float_sum(typed_op.type, typed_op.op) || typed_op.op == SIMDC_SUB || !n)
        unreachable();
    if (starts)
        return scan_elements(dst, src, starts, n, scan->last, scan->is_exclusive, typed_op);
    return scan->is_exclusive ? scan_elements(dst, src, nullptr, n, scan->last, true, typed_op)
                              : scan_elements(dst, src, nullptr, n, scan->last, false, typed_op);
}

void simdc_scan_sequential(uint8_t *dst, const uint8_t *src, const uint8_t *starts, size_t n,
                           struct scan *scan) {
    scan->last = WITH_TYPED_OP(scan->type, scan->op, scan_as, dst, src, starts, n, scan);
}
