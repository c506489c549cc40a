/* The ops of the public header, on vectors. */
#pragma once

#include "common/arithmetic.h"

#include <extremes.h>

#define IN_LANES(type, a, operator, b)                                                             \
    ((type) == SIMDC_F32        ? (vec)((vec_f32)(a) operator(vec_f32)(b))                         \
     : (type) == SIMDC_F64      ? (vec)((vec_f64)(a) operator(vec_f64)(b))                         \
     : get_type_size(type) == 1 ? (a) operator(b)                                                  \
     : get_type_size(type) == 2 ? (vec)((vec_u16)(a) operator(vec_u16)(b))                         \
     : get_type_size(type) == 4 ? (vec)((vec_u32)(a) operator(vec_u32)(b))                         \
                                : (vec)((vec_u64)(a) operator(vec_u64)(b)))

INLINE vec vec_splat_identity(struct typed_op typed_op) {
    return vec_splat(get_identity(typed_op.type, typed_op.op), get_type_size(typed_op.type));
}

/* An extreme that has no instruction compares keys: signed integers in the same order. Returns the
 * op on those keys. Any other op takes its values as they are. */
INLINE struct typed_op get_key_op(struct typed_op typed_op) {
    const size_t size = get_type_size(typed_op.type);
    const bool has_keys =
        is_extreme(typed_op.op) && (is_float(typed_op.type) || size > NATIVE_EXTREME_BYTES);
    return TYPED_OP(has_keys ? get_signed_type(size) : typed_op.type, typed_op.op);
}

INLINE vec vec_invert_negative_magnitudes(vec lanes, size_t size) {
    const vec negative = size == 4 ? (vec)((vec_i32)lanes >> 31) : (vec)((vec_i64)lanes >> 63);
    return lanes ^ (negative & vec_splat(get_sign_bit(size) - 1, size));
}

/* As encode_key, but signed. */
INLINE vec vec_encode_keys(vec values, struct typed_op typed_op) {
    const size_t size = get_type_size(typed_op.type);
    if (get_key_op(typed_op).type == typed_op.type)
        return values;
    if (!is_float(typed_op.type))
        return values ^ vec_splat(get_sign_bit(size), size);
    return vec_add(vec_invert_negative_magnitudes(values, size),
                   vec_splat(get_float_key_offset(typed_op), size), size);
}

INLINE vec vec_decode_keys(vec keys, struct typed_op typed_op) {
    const size_t size = get_type_size(typed_op.type);
    if (!is_float(typed_op.type) || !is_extreme(typed_op.op))
        return vec_encode_keys(keys, typed_op);
    return vec_invert_negative_magnitudes(
        vec_add(keys, vec_splat(-get_float_key_offset(typed_op), size), size), size);
}

INLINE vec vec_extreme(vec a, vec b, uint32_t type, bool is_max) {
    const size_t size = get_type_size(type);
    if (!is_float(type) && size <= NATIVE_EXTREME_BYTES)
        return vec_native_extreme(a, b, type, is_max);
    const struct typed_op typed_op = TYPED_OP(type, is_max ? SIMDC_MAX : SIMDC_MIN);
    const vec_mask is_less =
        vec_less(vec_encode_keys(a, typed_op), vec_encode_keys(b, typed_op), get_signed_type(size));
    return is_max ? vec_blend(is_less, b, a, size) : vec_blend(is_less, a, b, size);
}

INLINE vec vec_combine(vec a, vec b, struct typed_op typed_op) {
    switch (typed_op.op) {
    case SIMDC_ADD: return IN_LANES(typed_op.type, a, +, b);
    case SIMDC_SUB: return IN_LANES(typed_op.type, a, -, b);
    case SIMDC_MUL: return IN_LANES(typed_op.type, a, *, b);
    case SIMDC_AND: return a & b;
    case SIMDC_OR: return a | b;
    case SIMDC_XOR: return a ^ b;
    default: return vec_extreme(a, b, typed_op.type, typed_op.op == SIMDC_MAX);
    }
}
