/* SSE4.2 and POPCNT: Nehalem, Bulldozer, Atoms, and virtual machines that hide AVX. */
#pragma once

#define VEC_BYTES 16
#define HAS_QUIET_COMPARE 0

#include "isa/x86/common.h"

INLINE vec vec_load_table(const uint8_t *sixteen) {
    return vec_load(sixteen);
}

INLINE vec vec_lookup(vec table, vec indices) {
    return (vec)_mm_shuffle_epi8((__m128i)table, (__m128i)indices);
}

INLINE vec vec_spread_bits(uint64_t bits) {
    return vec_lookup((vec)_mm_cvtsi32_si128((int)bits), (vec)(vec_u64){0, UINT64_MAX / 255});
}

#include "isa/generic/vector_masks.h"

#include "isa/generic/nibble_counts.h"

INLINE vec_u64 vec_sum_bytes(vec bytes) {
    return (vec_u64)_mm_sad_epu8((__m128i)bytes, _mm_setzero_si128());
}

INLINE uint64_t vec_mask_to_bits(vec_mask lanes, size_t size) {
    switch (size) {
    case 1: return (uint32_t)_mm_movemask_epi8((__m128i)lanes);
    case 2:
        return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16((__m128i)lanes, _mm_setzero_si128()));
    case 4: return (uint32_t)_mm_movemask_ps((__m128)lanes);
    default: return (uint32_t)_mm_movemask_pd((__m128d)lanes);
    }
}

INLINE vec_mask vec_narrow_masks(vec_mask a, vec_mask b) {
    return (vec_mask)_mm_packs_epi16((__m128i)a, (__m128i)b);
}

#include "isa/generic/narrow_masks.h"

INLINE uint64_t vec_masks_to_bits(const vec_mask *vectors, size_t size) {
    return vec_mask_to_bits(vec_narrow_masks_to_bytes(vectors, size), 1);
}

INLINE vec vec_blend(vec_mask take, vec if_true, vec if_false, size_t) {
    return (vec)_mm_blendv_epi8((__m128i)if_false, (__m128i)if_true, (__m128i)take);
}

INLINE vec vec_load_widened(const void *from, size_t from_size, size_t size) {
    __m128i narrow = load16(from, VEC_BYTES / size * from_size);
    if (from_size == 1)
        return (vec)(size == 4 ? _mm_cvtepu8_epi32(narrow) : _mm_cvtepu8_epi64(narrow));
    return (vec)(size == 4 ? _mm_cvtepu16_epi32(narrow) : _mm_cvtepu16_epi64(narrow));
}

INLINE void vec_stream(void *to, vec value) {
    _mm_stream_si128(to, (__m128i)value);
}
