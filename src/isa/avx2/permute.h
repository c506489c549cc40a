/* Only words and 128-bit lanes cross the middle of an AVX2 vector. */
#pragma once

#include "isa/generic/permute_bytes.h"
#include "isa/generic/permute_unmasked.h"

INLINE size_t get_zip_width(size_t, size_t size) {
    return size == LANE128_BYTES ? VEC_BYTES : LANE128_BYTES;
}

INLINE bool prefers_zips(size_t zips, size_t unzips, size_t size, size_t) {
    return zips <= unzips * (size < 4 ? 2 : 1);
}

INLINE vec vec_zip(vec a, vec b, bool high, size_t size, size_t) {
    __m256i x = (__m256i)a;
    __m256i y = (__m256i)b;
    switch (size) {
    case 1: return (vec)(high ? _mm256_unpackhi_epi8(x, y) : _mm256_unpacklo_epi8(x, y));
    case 2: return (vec)(high ? _mm256_unpackhi_epi16(x, y) : _mm256_unpacklo_epi16(x, y));
    case 4: return (vec)(high ? _mm256_unpackhi_epi32(x, y) : _mm256_unpacklo_epi32(x, y));
    case 8: return (vec)(high ? _mm256_unpackhi_epi64(x, y) : _mm256_unpacklo_epi64(x, y));
    default:
        return (vec)(high ? _mm256_permute2x128_si256(x, y, 0x31)
                          : _mm256_inserti128_si256(x, _mm256_castsi256_si128(y), 1));
    }
}

#include "isa/generic/permute_narrow.h"

INLINE vec vec_unzip(vec a, vec b, bool odd, size_t size, size_t width) {
    if (size != 4)
        return size < 4 ? unzip_narrow(a, b, odd, size) : vec_zip(a, b, odd, size, width);
    return (vec)(odd ? _mm256_shuffle_ps((__m256)a, (__m256)b, _MM_SHUFFLE(3, 1, 3, 1))
                     : _mm256_shuffle_ps((__m256)a, (__m256)b, _MM_SHUFFLE(2, 0, 2, 0)));
}

INLINE vec vec_permute(vec table, vec indices, bool by_words) {
    if (by_words)
        return (vec)_mm256_permutevar8x32_epi32((__m256i)table, (__m256i)((vec_u32)indices >> 2));
    return vec_lookup(table, indices);
}

INLINE vec vec_permute_into(vec others, vec_mask mask, vec table, vec indices, bool by_words) {
    if (by_words)
        return vec_blend(mask, vec_permute(table, indices, true), others, 4);
    return others | vec_lookup(table, indices | ~mask);
}

INLINE vec vec_load_lanes128(const uint8_t *src, ptrdiff_t stride) {
    return (vec)_mm256_set_m128i(load16(src + stride, LANE128_BYTES), load16(src, LANE128_BYTES));
}

INLINE void vec_store_lanes128(uint8_t *dst, ptrdiff_t stride, vec value) {
    store16(dst, _mm256_castsi256_si128((__m256i)value), LANE128_BYTES);
    store16(dst + stride, _mm256_extracti128_si256((__m256i)value, 1), LANE128_BYTES);
}
