/* The loop of select and apply: dst = bit ? first OP second : first. The including file defines the
 * operation, as compute_lanes. */
#pragma once

#include "common/arithmetic.h"
#include "kernels/elementwise/vector_input.h"

#include <partial.h>

/* `size` and `typed_op` are literals. */
struct lane_operation {
    size_t size;
    struct typed_op typed_op;
    vec constant;
};

INLINE vec compute_lanes(vec_mask selected, vec first, vec second, struct lane_operation operation);

/* The lane mask from bit `first` of `bits`. An element of 16 bytes is two lanes of 8. */
INLINE vec_mask make_lane_mask(uint64_t bits, size_t first, size_t size) {
    if (size == 16)
        return vec_mask_from_bits(simdc_tables.repeated_nibbles[2][bits >> (first & -4) & 15],
                                  first % 4 * 2, 8);
    return vec_mask_from_bits(bits, first, size);
}

/* The lane mask of vector `i` of a step. */
INLINE vec_mask load_step_mask(const uint8_t *bits, size_t step, size_t i, size_t size) {
    const size_t lanes = VEC_BYTES / size;
    /* Narrow masks share one broadcast, but a mask register is best loaded. */
    if (lanes >= 16 || (VEC_BYTES == CACHE_LINE && lanes == 8))
        return make_lane_mask(load_bit_field(bits, 4 * step + i, lanes), 0, size);
    return make_lane_mask(load_bit_field(bits, step, 4 * lanes), i * lanes, size);
}

/* Runs whole vectors, and reads no byte of `bits` past theirs. `dst` may be an input. */
INLINE void run_vectors(uint8_t *dst, struct vector_input first, struct vector_input second,
                        const uint8_t *bits, size_t vector_count, struct lane_operation operation) {
    const size_t size = operation.size;
    size_t step = 0;
    for (; step < vector_count / 4; step++) {
        const uint8_t *left = get_input_address(first, step * STEP_BYTES);
        const uint8_t *right = get_input_address(second, step * STEP_BYTES);
        UNROLLED
        for (size_t i = 0; i < STEP_BYTES; i += VEC_BYTES, dst += VEC_BYTES)
            vec_store(dst, compute_lanes(load_step_mask(bits, step, i / VEC_BYTES, size),
                                         vec_load(left + i), vec_load_once(right + i), operation));
    }
    UNROLL(1)
    for (size_t i = 4 * step; i < vector_count; i++, dst += VEC_BYTES)
        vec_store(dst,
                  compute_lanes(make_lane_mask(load_bit_field(bits, i, VEC_BYTES / size), 0, size),
                                vec_load(get_input_address(first, i * VEC_BYTES)),
                                vec_load(get_input_address(second, i * VEC_BYTES)), operation));
}

/* The elements after the whole vectors, fewer than one vector. */
struct partial_vector {
    vec first, second;
    uint64_t bits;
    size_t offset, bytes;
};

INLINE struct partial_vector load_partial_vector(struct vector_input first,
                                                 struct vector_input second, const uint8_t *bits,
                                                 size_t n, size_t size) {
    const size_t bytes = n * size % VEC_BYTES;
    const size_t offset = n * size - bytes;
    const size_t count = bytes >> find_lowest_bit(size);
    return (struct partial_vector){vec_load_partial(get_input_address(first, offset), bytes),
                                   vec_load_partial(get_input_address(second, offset), bytes),
                                   read_bits(bits, n - count, count) & make_low_mask(count), offset,
                                   bytes};
}
