/* The shuffles of a scan within 128-bit lanes, as byte lookups whose indices are constants. */
#pragma once

#include <primitives.h>

/* All ones in the upper half of every 2 * `half` bytes. */
INLINE vec make_upper_half_mask(size_t half) {
    return (vec)((vec_byte_indices() & (uint8_t)half) != 0);
}

/* For each byte, the index of the same byte in the lane that ends at byte `end` of its `period`. */
INLINE vec make_lane_byte_indices(size_t end, size_t period, size_t size) {
    return (vec_byte_indices() & (uint8_t)(size - 1 - period)) + (uint8_t)(end - size);
}

INLINE vec vec_broadcast_last128(vec lanes, size_t size) {
    return vec_lookup(lanes, make_lane_byte_indices(16, 16, size) & 15);
}

/* What the lower lanes of vec_spread_to_upper_half become. */
struct lower_half {
    bool keeps_lanes; /* They are unchanged, */
    vec value;        /* or else take this constant. */
};

/* As vec_spread_to_upper_half, for a `half` of up to 8. */
INLINE vec vec_spread_to_upper_half128(vec lanes, size_t half, size_t size,
                                       struct lower_half lower_half) {
    vec upper = make_upper_half_mask(half);
    vec lower = lower_half.keeps_lanes ? vec_byte_indices() & 15 : vec_splat(0x80, 1);
    vec result = vec_lookup(lanes, (make_lane_byte_indices(half, 2 * half, size) & 15 & upper) |
                                       (lower & ~upper));
    return lower_half.keeps_lanes ? result : result | (lower_half.value & ~upper);
}
