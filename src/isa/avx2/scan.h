#pragma once

#include "isa/generic/scan_lookups.h"
#include "isa/x86/scan_common.h"

INLINE vec vec_spread_to_upper_half(vec lanes, size_t half, size_t size,
                                    struct lower_half lower_half) {
    if (half == 8 && size == 8 && !lower_half.keeps_lanes)
        return (vec)_mm256_unpacklo_epi64((__m256i)lower_half.value, (__m256i)lanes);
    if (half == 8 && size == 4 && !lower_half.keeps_lanes)
        return (vec)_mm256_shuffle_ps((__m256)lower_half.value, (__m256)lanes, 0x55);
    if (half < 16)
        return vec_spread_to_upper_half128(lanes, half, size, lower_half);
    return (vec)_mm256_inserti128_si256(
        (__m256i)(lower_half.keeps_lanes ? lanes : lower_half.value),
        _mm256_castsi256_si128((__m256i)vec_broadcast_last128(lanes, size)), 1);
}

INLINE vec vec_broadcast_lane(vec lanes, size_t end, size_t size) {
    __m256i words = (__m256i)(size < 4 ? vec_broadcast_last128(lanes, size) : lanes);
    vec_u32 indices = (vec_u32)make_lane_byte_indices(end, VEC_BYTES, max_size(size, 4)) >> 2;
    return (vec)_mm256_permutevar8x32_epi32(words, (__m256i)indices);
}

INLINE vec vec_shift_in(vec before, vec lanes, size_t bytes) {
    vec between = (vec)_mm256_permute2x128_si256((__m256i)before, (__m256i)lanes, 0x21);
    return bytes == 16 ? between : vec_shift_in128(between, lanes, bytes);
}

/* Shuffles across 128-bit lanes are slow, so only one level adds across them. */
INLINE vec vec_add_pairs(vec a, vec b, size_t size, size_t level) {
    if (level == (size == 4 ? 3 : 2)) {
        const __m256i low = _mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x20);
        const __m256i high = _mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x31);
        return size == 4 ? (vec)((__m256)low + (__m256)high) : (vec)((__m256d)low + (__m256d)high);
    }
    if (size == 4)
        return (vec)(_mm256_shuffle_ps((__m256)a, (__m256)b, 0x88) +
                     _mm256_shuffle_ps((__m256)a, (__m256)b, 0xDD));
    const __m256d sums =
        _mm256_unpacklo_pd((__m256d)a, (__m256d)b) + _mm256_unpackhi_pd((__m256d)a, (__m256d)b);
    return (vec)(level == 3 ? _mm256_permute4x64_pd(sums, _MM_SHUFFLE(3, 1, 2, 0)) : sums);
}
