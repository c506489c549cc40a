/* Any lane can go anywhere, except that single bytes need VBMI to leave their 128-bit lane. */
#pragma once

#include "isa/generic/permute_bytes.h"

#define HAS_MASKED_STORE 1

#ifdef __AVX512VBMI__
INLINE __m512i permute_bytes(__m512i table, __m512i indices) {
    return _mm512_permutexvar_epi8(indices, table);
}

INLINE __m512i permute_bytes_into(__m512i others, vec_mask mask, __m512i table, __m512i indices) {
    return _mm512_mask_permutexvar_epi8(others, mask, indices, table);
}
#else
INLINE __m512i permute_bytes(__m512i table, __m512i indices) {
    return _mm512_shuffle_epi8(table, indices);
}

INLINE __m512i permute_bytes_into(__m512i others, vec_mask mask, __m512i table, __m512i indices) {
    return _mm512_mask_shuffle_epi8(others, mask, table, indices);
}
#endif

/* Next to loads and stores, Zen 5 runs one two-source permute in the time of four fixed shuffles.
 * So it only pays where one round does everything. */
INLINE size_t get_zip_width(size_t ways, size_t size) {
    if (ways == 2)
        return size == 1 ? BYTE_SHUFFLE_WIDTH : VEC_BYTES;
    return size == LANE128_BYTES ? VEC_BYTES : LANE128_BYTES;
}

INLINE bool prefers_zips(size_t zips, size_t unzips, size_t size, size_t width) {
    if (size == LANE128_BYTES)
        return 2 * zips <= unzips;
    return zips <= unzips * (size < 4 && width == LANE128_BYTES ? 2 : 1);
}

/* Takes lanes from `a ++ b`. The indices count bytes. */
INLINE vec permute_two(vec a, vec b, vec indices, size_t size) {
    __m512i x = (__m512i)a;
    __m512i y = (__m512i)b;
    switch (size) {
#ifdef __AVX512VBMI__
    case 1: return (vec)_mm512_permutex2var_epi8(x, (__m512i)indices, y);
#endif
    case 2: return (vec)_mm512_permutex2var_epi16(x, (__m512i)((vec_u16)indices >> 1), y);
    default: return (vec)_mm512_permutex2var_epi32(x, (__m512i)((vec_u32)indices >> 2), y);
    }
}

INLINE vec vec_zip(vec a, vec b, bool high, size_t size, size_t width) {
    __m512i x = (__m512i)a;
    __m512i y = (__m512i)b;
    if (width == VEC_BYTES) {
        uint8_t bytes = (uint8_t)size;
        vec lane = vec_byte_indices() / bytes;
        vec start = lane % 2 * VEC_BYTES + lane / 2 * bytes + (uint8_t)(high * VEC_BYTES / 2);
        return permute_two(a, b, start + vec_byte_indices() % bytes, size);
    }
    switch (size) {
    case 1: return (vec)(high ? _mm512_unpackhi_epi8(x, y) : _mm512_unpacklo_epi8(x, y));
    case 2: return (vec)(high ? _mm512_unpackhi_epi16(x, y) : _mm512_unpacklo_epi16(x, y));
    case 4: return (vec)(high ? _mm512_unpackhi_epi32(x, y) : _mm512_unpacklo_epi32(x, y));
    default: return (vec)(high ? _mm512_unpackhi_epi64(x, y) : _mm512_unpacklo_epi64(x, y));
    }
}

#include "isa/generic/permute_narrow.h"

INLINE vec vec_unzip(vec a, vec b, bool odd, size_t size, size_t width) {
    enum { EVENS = _MM_SHUFFLE(2, 0, 2, 0), ODDS = _MM_SHUFFLE(3, 1, 3, 1) };
    if (size == LANE128_BYTES)
        return (vec)(odd ? _mm512_shuffle_i32x4((__m512i)a, (__m512i)b, ODDS)
                         : _mm512_shuffle_i32x4((__m512i)a, (__m512i)b, EVENS));
    if (width == VEC_BYTES) {
        uint8_t bytes = (uint8_t)size;
        vec lane = vec_byte_indices() / bytes * 2 + (uint8_t)odd;
        return permute_two(a, b, lane * bytes + vec_byte_indices() % bytes, size);
    }
    if (size != 4)
        return size < 4 ? unzip_narrow(a, b, odd, size) : vec_zip(a, b, odd, size, width);
    return (vec)(odd ? _mm512_shuffle_ps((__m512)a, (__m512)b, ODDS)
                     : _mm512_shuffle_ps((__m512)a, (__m512)b, EVENS));
}

INLINE vec vec_permute(vec table, vec indices, bool by_words) {
    if (by_words)
        return (vec)_mm512_permutexvar_epi32((__m512i)((vec_u32)indices >> 2), (__m512i)table);
    return (vec)permute_bytes((__m512i)table, (__m512i)indices);
}

INLINE vec vec_permute_into(vec others, vec_mask mask, vec table, vec indices, bool by_words) {
    if (by_words)
        return vec_blend(mask, vec_permute(table, indices, true), others, 1);
    return (vec)permute_bytes_into((__m512i)others, mask, (__m512i)table, (__m512i)indices);
}

INLINE vec vec_load_lanes128(const uint8_t *src, ptrdiff_t stride) {
    __m512i value = _mm512_castsi128_si512(load16(src, LANE128_BYTES));
    value = _mm512_inserti32x4(value, load16(src + stride, LANE128_BYTES), 1);
    value = _mm512_inserti32x4(value, load16(src + 2 * stride, LANE128_BYTES), 2);
    return (vec)_mm512_inserti32x4(value, load16(src + 3 * stride, LANE128_BYTES), 3);
}

INLINE void vec_store_lanes128(uint8_t *dst, ptrdiff_t stride, vec value) {
    store16(dst, _mm512_castsi512_si128((__m512i)value), LANE128_BYTES);
    store16(dst + stride, _mm512_extracti32x4_epi32((__m512i)value, 1), LANE128_BYTES);
    store16(dst + 2 * stride, _mm512_extracti32x4_epi32((__m512i)value, 2), LANE128_BYTES);
    store16(dst + 3 * stride, _mm512_extracti32x4_epi32((__m512i)value, 3), LANE128_BYTES);
}

INLINE vec vec_load_range(uintptr_t src, size_t first, size_t end) {
    return (vec)_mm512_maskz_loadu_epi8(make_low_mask(end) & ~make_low_mask(first),
                                        (const void *)src);
}

INLINE void vec_store_where(uint8_t *dst, vec value, uint64_t bits) {
    _mm512_mask_storeu_epi8(dst, bits, (__m512i)value);
}
