/* AVX2 and BMI2: Haswell, Zen and later. */
#pragma once

#define VEC_BYTES 32
#define HAS_QUIET_COMPARE 1

#include "isa/x86/common.h"

INLINE vec vec_load_table(const uint8_t *sixteen) {
    return (vec)_mm256_broadcastsi128_si256(load16(sixteen, 16));
}

INLINE vec vec_lookup(vec table, vec indices) {
    return (vec)_mm256_shuffle_epi8((__m256i)table, (__m256i)indices);
}

INLINE vec vec_spread_bits(uint64_t bits) {
    return vec_lookup(vec_splat(bits, 4), (vec)((vec_u64){0, 1, 2, 3} * (UINT64_MAX / 255)));
}

INLINE vec vec_compare_floats(vec a, vec b, uint32_t type, bool or_equal) {
    if (type == SIMDC_F32)
        return (vec)(or_equal ? _mm256_cmp_ps((__m256)a, (__m256)b, _CMP_LE_OQ)
                              : _mm256_cmp_ps((__m256)a, (__m256)b, _CMP_LT_OQ));
    return (vec)(or_equal ? _mm256_cmp_pd((__m256d)a, (__m256d)b, _CMP_LE_OQ)
                          : _mm256_cmp_pd((__m256d)a, (__m256d)b, _CMP_LT_OQ));
}

#include "isa/generic/vector_masks.h"

#include "isa/generic/nibble_counts.h"

INLINE vec_u64 vec_sum_bytes(vec bytes) {
    return (vec_u64)_mm256_sad_epu8((__m256i)bytes, _mm256_setzero_si256());
}

INLINE uint64_t vec_mask_to_bits(vec_mask lanes, size_t size) {
    __m256i all = (__m256i)lanes;
    switch (size) {
    case 1: return (uint32_t)_mm256_movemask_epi8(all);
    case 2:
        return (uint32_t)_mm_movemask_epi8(
            _mm_packs_epi16(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1)));
    case 4: return (uint32_t)_mm256_movemask_ps((__m256)lanes);
    default: return (uint32_t)_mm256_movemask_pd((__m256d)lanes);
    }
}

/* Works on each 128-bit half, so vec_masks_to_bits has to put the lanes back in order. */
INLINE vec_mask vec_narrow_masks(vec_mask a, vec_mask b) {
    return (vec_mask)_mm256_packs_epi16((__m256i)a, (__m256i)b);
}

#include "isa/generic/narrow_masks.h"

INLINE uint64_t vec_masks_to_bits(const vec_mask *vectors, size_t size) {
    static const uint8_t interleave_pairs[16] = {0, 1, 8,  9,  2, 3, 10, 11,
                                                 4, 5, 12, 13, 6, 7, 14, 15};
    __m256i bytes = (__m256i)vec_narrow_masks_to_bytes(vectors, size);
    if (size == 4)
        bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    else if (size > 1)
        bytes = _mm256_permute4x64_epi64(bytes, _MM_SHUFFLE(3, 1, 2, 0));
    if (size == 8)
        bytes = (__m256i)vec_lookup((vec)bytes, vec_load_table(interleave_pairs));
    return vec_mask_to_bits((vec_mask)bytes, 1);
}

INLINE vec vec_blend(vec_mask take, vec if_true, vec if_false, size_t) {
    return (vec)_mm256_blendv_epi8((__m256i)if_false, (__m256i)if_true, (__m256i)take);
}

INLINE vec vec_load_widened(const void *from, size_t from_size, size_t size) {
    __m128i narrow = load16(from, VEC_BYTES / size * from_size);
    if (from_size == 1)
        return (vec)(size == 4 ? _mm256_cvtepu8_epi32(narrow) : _mm256_cvtepu8_epi64(narrow));
    return (vec)(size == 4 ? _mm256_cvtepu16_epi32(narrow) : _mm256_cvtepu16_epi64(narrow));
}

INLINE void vec_stream(void *to, vec value) {
    _mm256_stream_si256(to, (__m256i)value);
}
