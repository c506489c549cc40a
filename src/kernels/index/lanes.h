/* Indices in the lanes of vectors: checking them, and changing their width. */
#pragma once

#include "kernels/arithmetic.h"
#include "kernels/index/loop.h"

#include <index.h>

INLINE vec subtract_lanes(vec a, vec b, size_t width) {
    return vec_combine(a, b, TYPED_OP(get_signed_type(width), SIMDC_SUB));
}

INLINE vec get_unsigned_maxima(vec a, vec b, size_t width) {
    return vec_extreme(a, b, get_signed_type(width) - 1, true);
}

INLINE bool is_zero(vec x) {
    if (VEC_BYTES == 16)
        return !(vec_lane(x, 0, 8) | vec_lane(x, 1, 8));
    return vec_mask_to_bits(vec_equal(x, (vec){}, SIMDC_I32), 4) == make_low_mask(VEC_BYTES / 4);
}

INLINE vec_mask is_above(vec x, vec limit, size_t width) {
    vec sign = vec_splat(get_sign_bit(width), width);
    return vec_less(limit ^ sign, x ^ sign, get_signed_type(width));
}

/* Folds indices into `summary`, which starts at 0. Few ISAs have a 64-bit maximum, but there `last`
 * leaves the top bit clear, so an index above it sets that bit in itself or in the difference. */
INLINE vec add_to_summary(vec summary, vec x, vec last, size_t width) {
    return width == 8 ? summary | x | subtract_lanes(last, x, 8)
                      : get_unsigned_maxima(summary, x, width);
}

/* `n` is a literal, and fills whole vectors. */
INLINE vec summarize_indices(const uint8_t *indices, size_t n, vec last, size_t width) {
    vec summary =
        width == 8 ? add_to_summary((vec){}, vec_load(indices), last, 8) : vec_load(indices);
    UNROLLED
    for (size_t i = VEC_BYTES; i < n * width; i += VEC_BYTES)
        summary = add_to_summary(summary, vec_load(indices + i), last, width);
    return summary;
}

INLINE vec merge_summaries(vec a, vec b, size_t width) {
    return width == 8 ? a | b : get_unsigned_maxima(a, b, width);
}

INLINE bool is_summary_in_range(vec summary, vec last, size_t width) {
    if (width == 8 && VEC_BYTES == 16)
        return !((vec_lane(summary, 0, 8) | vec_lane(summary, 1, 8)) & get_sign_bit(8));
    if (width == 8)
        return !vec_mask_to_bits(vec_less(summary, (vec){}, SIMDC_I64), 8);
    return vec_mask_to_bits(vec_equal(get_unsigned_maxima(summary, last, width), last, SIMDC_I32),
                            4) == make_low_mask(VEC_BYTES / 4);
}

/* Whether none of UNROLL_COUNT indices is above `last`. */
INLINE bool are_in_range(const uint8_t *indices, vec last, size_t width) {
    return LIKELY(
        is_summary_in_range(summarize_indices(indices, UNROLL_COUNT, last, width), last, width));
}

#if LOOKUP_BYTES
/* Narrows `width` vectors of values below 256 to one of bytes, in the order that
 * reorder_packed_bytes expects. */
INLINE vec narrow_vectors(vec *vectors, size_t width) {
    UNROLLED
    for (size_t round = 0; round < find_lowest_bit(width); round++) {
        UNROLLED
        for (size_t i = 0; i < width / 2; i++)
            if (i < width >> round >> 1)
                vectors[i] = narrow_pair(vectors[2 * i], vectors[2 * i + 1], width >> round);
    }
    return vectors[0];
}

INLINE vec load_as_bytes(const uint8_t *indices, size_t width) {
    vec vectors[8];
    UNROLLED
    for (size_t i = 0; i < width; i++)
        vectors[i] = vec_load(indices + i * VEC_BYTES);
    return narrow_vectors(vectors, width);
}
#endif

#if LANE_LOOKUP_BYTES
/* Loads indices into lanes of 4 or 8, which keep their low bits. */
INLINE vec load_as_lanes(const uint8_t *indices, size_t width, size_t lane) {
    if (width < 4)
        return vec_load_widened(indices, width, lane);
    if (width > lane)
        return reorder_packed_bytes(
            narrow_pair(vec_load(indices), vec_load(indices + VEC_BYTES), 8), 2, 1);
    return width < lane ? load_as_u64(indices) : vec_load(indices);
}
#endif
