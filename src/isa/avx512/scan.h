#pragma once

#include "isa/generic/scan_lookups.h"
#include "isa/x86/scan_common.h"

/* Of every `period` bytes, the lanes from byte `start` on take the one that ends at byte `end`, a
 * multiple of 16. The rest come from `others`. */
INLINE vec vec_broadcast_lane_masked(vec others, vec lanes, size_t start, size_t end, size_t period,
                                     size_t size) {
#ifdef __AVX512VBMI__
    if (size < 4)
        return (vec)_mm512_mask_permutexvar_epi8(
            (__m512i)others,
            UINT64_MAX / make_low_mask(period) * (make_low_mask(period) - make_low_mask(start)),
            (__m512i)make_lane_byte_indices(end, period, size), (__m512i)lanes);
#endif
    uint64_t lane_mask = make_low_mask(period / 4) - make_low_mask(start / 4);
    return (vec)_mm512_mask_permutexvar_epi32(
        (__m512i)others, (__mmask16)(lane_mask | lane_mask << period / 4),
        (__m512i)((vec_u32)make_lane_byte_indices(end, period, max_size(size, 4)) >> 2),
        (__m512i)(size < 4 ? vec_broadcast_last128(lanes, size) : lanes));
}

INLINE vec vec_spread_to_upper_half(vec lanes, size_t half, size_t size,
                                    struct lower_half lower_half) {
    vec others = lower_half.keeps_lanes ? lanes : lower_half.value;
    if (half >= 16)
        return vec_broadcast_lane_masked(others, lanes, half, half, 2 * half, size);
    if (size < 4 || lower_half.keeps_lanes)
        return vec_spread_to_upper_half128(lanes, half, size, lower_half);
    if (size == 8)
        return (vec)_mm512_unpacklo_epi64((__m512i)others, (__m512i)lanes);
    return half == 8 ? (vec)_mm512_shuffle_ps((__m512)others, (__m512)lanes, 0x55)
                     : (vec)_mm512_mask_moveldup_ps((__m512)others, 0xAAAA, (__m512)lanes);
}

INLINE vec vec_broadcast_lane(vec lanes, size_t end, size_t size) {
    return vec_broadcast_lane_masked(lanes, lanes, 0, end, VEC_BYTES, size);
}

INLINE vec vec_shift_in(vec before, vec lanes, size_t bytes) {
    __m512i low = (__m512i)before;
    __m512i high = (__m512i)lanes;
    switch (bytes) {
    case 32: return (vec)_mm512_alignr_epi64(high, low, 4);
    case 16: return (vec)_mm512_alignr_epi64(high, low, 6);
    case 8: return (vec)_mm512_alignr_epi64(high, low, 7);
    case 4: return (vec)_mm512_alignr_epi32(high, low, 15);
    default: return vec_shift_in128((vec)_mm512_alignr_epi64(high, low, 6), lanes, bytes);
    }
}

INLINE vec vec_add_pairs(vec a, vec b, size_t size, size_t /* level */) {
    __m512i even = (__m512i)vec_add(vec_iota(size), vec_iota(size), size);
    __m512i odd = (__m512i)((vec)even | vec_splat(1, size));
    if (size == 4)
        return (vec)(_mm512_permutex2var_ps((__m512)a, even, (__m512)b) +
                     _mm512_permutex2var_ps((__m512)a, odd, (__m512)b));
    return (vec)(_mm512_permutex2var_pd((__m512d)a, even, (__m512d)b) +
                 _mm512_permutex2var_pd((__m512d)a, odd, (__m512d)b));
}
