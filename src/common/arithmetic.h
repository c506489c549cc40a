/* The ops of the public header on scalars, and dispatch to loops that take an op as a literal.
 */
#pragma once

#include "common/types.h"

INLINE uint64_t get_float_bits(float value, uint32_t type) {
    return type == SIMDC_F32 ? (union lane){.f32 = value}.u32 : (union lane){.f64 = value}.u64;
}

/* The identity element of `op`. For a float sum it is -0.0. */
INLINE uint64_t get_identity(uint32_t type, uint32_t op) {
    const size_t size = get_type_size(type);
    const uint64_t sign = is_signed(type) ? get_sign_bit(size) : 0;
    switch (op) {
    case SIMDC_ADD: return is_float(type) ? get_sign_bit(size) : 0;
    case SIMDC_MUL: return is_float(type) ? get_float_bits(1, type) : 1;
    case SIMDC_MIN:
        return is_float(type) ? get_float_bits(__builtin_inff(), type)
                              : get_unsigned_max(size) ^ sign;
    case SIMDC_MAX: return is_float(type) ? get_float_bits(-__builtin_inff(), type) : sign;
    case SIMDC_AND: return get_unsigned_max(size);
    default: return 0;
    }
}

/* The literal part of an arithmetic loop. */
struct typed_op {
    uint32_t type, op;
};

#define TYPED_OP(type, op) ((struct typed_op){type, op})

INLINE bool is_extreme(uint32_t op) {
    return op == SIMDC_MIN || op == SIMDC_MAX;
}

/* Float MIN and MAX compare integer keys, so they neither depend on the floating-point mode nor
 * raise an exception. Inverting the magnitude of a negative float orders all floats as signed
 * integers, with the NaNs at both ends. Adding this offset then wraps the NaNs at the losing end
 * around to the winning one. Each float has its own key, so the op is associative to the bit. */
INLINE uint64_t get_float_key_offset(struct typed_op typed_op) {
    const uint64_t nan_count = get_sign_bit(get_type_size(typed_op.type)) - 1 -
                               get_float_bits(__builtin_inff(), typed_op.type);
    return typed_op.op == SIMDC_MAX ? -nan_count : nan_count;
}

/* Returns an unsigned integer in the order that MIN or MAX gives the zero-extended `value`. */
INLINE uint64_t encode_key(uint64_t value, struct typed_op typed_op) {
    const size_t size = get_type_size(typed_op.type);
    const uint64_t sign = get_sign_bit(size);
    if (!is_float(typed_op.type))
        return is_signed(typed_op.type) ? value ^ sign : value;
    const uint64_t ordered = value ^ (sign | -(value >> (8 * size - 1)));
    return (ordered + get_float_key_offset(typed_op)) & get_unsigned_max(size);
}

#define ARITHMETIC_RESULT(a, op, b)                                                                \
    ((op) == SIMDC_ADD ? (a) + (b) : (op) == SIMDC_SUB ? (a) - (b) : (a) * (b))

/* Returns a OP b, for zero-extended bits. An integer result may have excess bits above its size. */
INLINE uint64_t combine_scalars(uint64_t a, uint64_t b, struct typed_op typed_op) {
    const uint32_t op = typed_op.op;
    if (is_extreme(op))
        return (encode_key(a, typed_op) < encode_key(b, typed_op)) == (op == SIMDC_MIN) ? a : b;
    if (is_bitwise(op))
        return op == SIMDC_AND ? a & b : op == SIMDC_OR ? a | b : a ^ b;
    const union lane x = make_lane(a, typed_op.type);
    const union lane y = make_lane(b, typed_op.type);
    switch (typed_op.type) {
    case SIMDC_F32: return (union lane){.f32 = ARITHMETIC_RESULT(x.f32, op, y.f32)}.u32;
    case SIMDC_F64: return (union lane){.f64 = ARITHMETIC_RESULT(x.f64, op, y.f64)}.u64;
    default: return ARITHMETIC_RESULT(a, op, b);
    }
}

/* For ops whose result does not depend on signedness. */
#define WITH_WRAPPING_TYPE(type, op, function, ...)                                                \
    ((type) == SIMDC_F32   ? function(__VA_ARGS__, TYPED_OP(SIMDC_F32, op))                        \
     : (type) == SIMDC_F64 ? function(__VA_ARGS__, TYPED_OP(SIMDC_F64, op))                        \
                           : WITH_UNSIGNED_TYPE(type, op, function, __VA_ARGS__))

#define WITH_UNSIGNED_TYPE(type, op, function, ...)                                                \
    (get_type_size(type) == 1   ? function(__VA_ARGS__, TYPED_OP(SIMDC_U8, op))                    \
     : get_type_size(type) == 2 ? function(__VA_ARGS__, TYPED_OP(SIMDC_U16, op))                   \
     : get_type_size(type) == 4 ? function(__VA_ARGS__, TYPED_OP(SIMDC_U32, op))                   \
                                : function(__VA_ARGS__, TYPED_OP(SIMDC_U64, op)))

#define WITH_ORDERED_TYPE(type, op, function, ...)                                                 \
    ((type) == SIMDC_I8    ? function(__VA_ARGS__, TYPED_OP(SIMDC_I8, op))                         \
     : (type) == SIMDC_I16 ? function(__VA_ARGS__, TYPED_OP(SIMDC_I16, op))                        \
     : (type) == SIMDC_I32 ? function(__VA_ARGS__, TYPED_OP(SIMDC_I32, op))                        \
     : (type) == SIMDC_I64 ? function(__VA_ARGS__, TYPED_OP(SIMDC_I64, op))                        \
                           : WITH_WRAPPING_TYPE(type, op, function, __VA_ARGS__))

/* Calls an INLINE function with a literal type and op as its last argument. A signed type arrives
 * as the unsigned type wherever the result is the same. */
#define WITH_TYPED_OP(type, op, function, ...)                                                     \
    ((op) == SIMDC_ADD   ? WITH_WRAPPING_TYPE(type, SIMDC_ADD, function, __VA_ARGS__)              \
     : (op) == SIMDC_SUB ? WITH_WRAPPING_TYPE(type, SIMDC_SUB, function, __VA_ARGS__)              \
     : (op) == SIMDC_MUL ? WITH_WRAPPING_TYPE(type, SIMDC_MUL, function, __VA_ARGS__)              \
     : (op) == SIMDC_MIN ? WITH_ORDERED_TYPE(type, SIMDC_MIN, function, __VA_ARGS__)               \
     : (op) == SIMDC_MAX ? WITH_ORDERED_TYPE(type, SIMDC_MAX, function, __VA_ARGS__)               \
     : (op) == SIMDC_AND ? WITH_UNSIGNED_TYPE(type, SIMDC_AND, function, __VA_ARGS__)              \
     : (op) == SIMDC_OR  ? WITH_UNSIGNED_TYPE(type, SIMDC_OR, function, __VA_ARGS__)               \
                         : WITH_UNSIGNED_TYPE(type, SIMDC_XOR, function, __VA_ARGS__))

/* Between XORs with its identity, every integer extreme is an unsigned maximum, and AND is OR. A
 * loop that can afford those XORs needs a third fewer copies: it is called WITH_CANONICAL_OP, and
 * XORs its inputs and results with this. */
INLINE uint64_t get_canonical_xor(struct typed_op literal, uint32_t type, uint32_t op) {
    bool is_flipped =
        !is_float(literal.type) && (literal.op == SIMDC_MAX || literal.op == SIMDC_OR);
    return is_flipped ? get_identity(type, op) : 0;
}

#define WITH_CANONICAL_OP(type, op, function, ...)                                                 \
    ((op) == SIMDC_ADD   ? WITH_WRAPPING_TYPE(type, SIMDC_ADD, function, __VA_ARGS__)              \
     : (op) == SIMDC_SUB ? WITH_WRAPPING_TYPE(type, SIMDC_SUB, function, __VA_ARGS__)              \
     : (op) == SIMDC_MUL ? WITH_WRAPPING_TYPE(type, SIMDC_MUL, function, __VA_ARGS__)              \
     : (op) == SIMDC_XOR ? WITH_UNSIGNED_TYPE(type, SIMDC_XOR, function, __VA_ARGS__)              \
     : is_bitwise(op)    ? WITH_UNSIGNED_TYPE(type, SIMDC_OR, function, __VA_ARGS__)               \
     : (op) == SIMDC_MAX || !is_float(type)                                                        \
         ? WITH_WRAPPING_TYPE(type, SIMDC_MAX, function, __VA_ARGS__)                              \
     : (type) == SIMDC_F32 ? function(__VA_ARGS__, TYPED_OP(SIMDC_F32, SIMDC_MIN))                 \
                           : function(__VA_ARGS__, TYPED_OP(SIMDC_F64, SIMDC_MIN)))
