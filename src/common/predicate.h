/* The comparisons that kernels evaluate. Every test of the public header is lowered to one. */
#pragma once

#include "common/types.h"

enum predicate_kind : uint8_t {
    PREDICATE_GREATER,    /* a + bias > limit; the sum is of integers, and wraps */
    PREDICATE_INTERVAL,   /* floats: low <= a && a <= high */
    PREDICATE_BYTE_SET,   /* bytes: a is a member of `set` */
    PREDICATE_EQUAL,      /* a == b */
    PREDICATE_LESS,       /* a < b; integers are XORed with `bias` first */
    PREDICATE_LESS_EQUAL, /* floats: a <= b */
};

/* A shape is a kind and a signed or float type. Each has its own kernel. */
#define FOR_EACH_FLOAT_SHAPE(X, kind) X(kind, F32) X(kind, F64)
#define FOR_EACH_NUMERIC_SHAPE(X, kind)                                                            \
    X(kind, I8) X(kind, I16) X(kind, I32) X(kind, I64) FOR_EACH_FLOAT_SHAPE(X, kind)
#define FOR_EACH_UNARY_SHAPE(X)                                                                    \
    FOR_EACH_NUMERIC_SHAPE(X, GREATER) FOR_EACH_FLOAT_SHAPE(X, INTERVAL) X(BYTE_SET, I8)
#define FOR_EACH_SHAPE(X)                                                                          \
    FOR_EACH_UNARY_SHAPE(X)                                                                        \
    FOR_EACH_NUMERIC_SHAPE(X, EQUAL)                                                               \
    FOR_EACH_NUMERIC_SHAPE(X, LESS) FOR_EACH_FLOAT_SHAPE(X, LESS_EQUAL)

#define DECLARE_SHAPE(kind, type) SHAPE_##kind##_##type,
enum shape_index : uint8_t { FOR_EACH_SHAPE(DECLARE_SHAPE) SHAPE_COUNT };
#undef DECLARE_SHAPE

static constexpr size_t UNARY_SHAPE_COUNT = SHAPE_EQUAL_I8;

/* A shape as a literal argument. */
struct shape {
    enum predicate_kind kind;
    uint32_t type;
};

#define MAKE_SHAPE(kind, type) ((struct shape){PREDICATE_##kind, SIMDC_##type})

/* Constants are the bits of values of the shape's type, and are never NaN. */
struct predicate {
    union {
        struct {
            uint64_t bias, limit;
        };
        struct {
            uint64_t low, high;
        };
        uint8_t set[32]; /* laid out for byte shuffles: see get_set_index and get_set_bit */
    };
    enum shape_index shape;
    bool is_inverted;
};

INLINE bool is_pairwise_shape(enum shape_index shape) {
    return shape >= UNARY_SHAPE_COUNT;
}

INLINE size_t get_set_index(uint8_t value) {
    return (value & 15U) | (value >> 7U) * 16;
}

INLINE uint8_t get_set_bit(uint8_t value) {
    return (uint8_t)(1U << (value >> 4U & 7U));
}
