/* VBMI2 (Ice Lake, Zen 4 and later) compresses and expands 1- and 2-byte lanes too. */
#pragma once

#include <primitives.h>

#define PAIRED_SIZE 0

#define NARROW_LANES(size) (VEC_BYTES / (size))

#define NARROW_ACCESS_BYTES(size) (0)

INLINE void compress_narrow(uint8_t *dst, const uint8_t *src, uint64_t bits, bool is_partial,
                            size_t size) {
    if (size == 1) {
        __m512i lanes = is_partial ? _mm512_maskz_loadu_epi8(bits, src) : _mm512_loadu_si512(src);
        _mm512_mask_storeu_epi8(dst, get_packed_mask(bits),
                                _mm512_mask_compress_epi8(lanes, bits, lanes));
    } else {
        __m512i lanes =
            is_partial ? _mm512_maskz_loadu_epi16((__mmask32)bits, src) : _mm512_loadu_si512(src);
        _mm512_mask_storeu_epi16(dst, (__mmask32)get_packed_mask(bits),
                                 _mm512_mask_compress_epi16(lanes, (__mmask32)bits, lanes));
    }
}

INLINE void expand_narrow(uint8_t *dst, const uint8_t *src, const uint8_t *others, uint64_t bits,
                          size_t size) {
    __m512i rest = (__m512i)vec_load(others);
    if (size == 1) {
        vec packed = (vec)_mm512_maskz_loadu_epi8(get_packed_mask(bits), src);
        rest = _mm512_mask_expand_epi8(rest, bits, (__m512i)vec_force_register(packed));
    } else {
        vec packed = (vec)_mm512_maskz_loadu_epi16((__mmask32)get_packed_mask(bits), src);
        rest = _mm512_mask_expand_epi16(rest, (__mmask32)bits, (__m512i)vec_force_register(packed));
    }
    vec_store(dst, (vec)rest);
}
