/* For ISAs whose vectors are 16 bytes, so that every shuffle is one lookup. */
#pragma once

#include "isa/generic/scan_lookups.h"

INLINE vec vec_spread_to_upper_half(vec lanes, size_t half, size_t size,
                                    struct lower_half lower_half) {
    return vec_spread_to_upper_half128(lanes, half, size, lower_half);
}

INLINE vec vec_broadcast_lane(vec lanes, size_t end, size_t size) {
    return vec_lookup(lanes, make_lane_byte_indices(end, VEC_BYTES, size));
}
