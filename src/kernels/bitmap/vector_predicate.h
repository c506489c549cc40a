/* A predicate on one vector, for the loops that evaluate masks and those that fuse them. */
#pragma once

#include "common/predicate.h"

#include <primitives.h>

/* A predicate's two constants, in registers. */
struct vector_predicate {
    vec first, second;
};

INLINE struct vector_predicate load_predicate(const struct predicate *predicate,
                                              struct shape shape) {
    const size_t size = get_type_size(shape.type);
    if (shape.kind == PREDICATE_BYTE_SET)
        return (struct vector_predicate){vec_load_table(predicate->set),
                                         vec_load_table(predicate->set + 16)};
    return (struct vector_predicate){vec_splat(predicate->bias, size),
                                     vec_splat(predicate->limit, size)};
}

INLINE vec_mask vec_is_in_set(struct vector_predicate set, vec values) {
    static const uint8_t bits[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    /* An index with its top bit set looks up zero, so each half of the set sees its own values. */
    const vec index = values & 0x8F;
    const vec row = vec_lookup(set.first, index) | vec_lookup(set.second, index ^ 0x80);
    const vec bit = vec_lookup(vec_load_table(bits), (vec)((vec_u16)values >> 4) & 15);
    return vec_equal(row & bit, bit, SIMDC_I8);
}

INLINE vec_mask vec_compare(struct vector_predicate constants, vec a, vec b, struct shape shape) {
    const uint32_t type = shape.type;
    switch (shape.kind) {
    case PREDICATE_GREATER:
        return vec_less(constants.second, vec_add(a, constants.first, get_type_size(type)), type);
    case PREDICATE_INTERVAL:
        return vec_less_equal(constants.first, a, type) & vec_less_equal(a, constants.second, type);
    case PREDICATE_BYTE_SET: return vec_is_in_set(constants, a);
    case PREDICATE_EQUAL: return vec_equal(a, b, type);
    case PREDICATE_LESS_EQUAL: return vec_less_equal(a, b, type);
    case PREDICATE_LESS:
        return is_float(type) ? vec_less(a, b, type)
                              : vec_less(a ^ constants.first, b ^ constants.first, type);
    }
    unreachable();
}

/* Only pairwise shapes use `b`. It ignores `is_inverted`, and a quiet NaN raises no exception. */
INLINE vec_mask vec_evaluate(struct vector_predicate constants, vec a, vec b, struct shape shape) {
#if !HAS_QUIET_COMPARE
    /* Equality is quiet on every ISA, so it can find the NaNs and replace them with zero. */
    if (is_float(shape.type) && shape.kind != PREDICATE_EQUAL) {
        vec_mask is_ordered = vec_equal(a, a, shape.type);
        if (shape.kind >= PREDICATE_EQUAL)
            is_ordered &= vec_equal(b, b, shape.type);
        return vec_compare(constants, a & is_ordered, b & is_ordered, shape) & is_ordered;
    }
#endif
    return vec_compare(constants, a, b, shape);
}

/* The same for the vectors at `offset` bytes into the arrays. */
INLINE vec_mask vec_evaluate_at(struct vector_predicate constants, const uint8_t *a,
                                const uint8_t *b, size_t offset, struct shape shape) {
    const bool is_reused = shape.kind == PREDICATE_BYTE_SET || shape.kind == PREDICATE_INTERVAL;
    return vec_evaluate(constants, is_reused ? vec_load_once(a + offset) : vec_load(a + offset),
                        shape.kind >= PREDICATE_EQUAL ? vec_load(b + offset) : (vec){}, shape);
}
