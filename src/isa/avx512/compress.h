/* Masked stores make these loops exact. Compression happens in a register, because
 * compressing straight to memory is microcoded on Zen 4, and merges into its own source, because
 * the zeroing form has a false dependency on Zen 4 and 5. Loads are masked only where they must be:
 * out of cache, masked ones run at half the speed on Zen 5. */
#pragma once

#include <compress_narrow.h> /* This backend's own, found on the include path. */

#define COMPRESS_LANES(size)                                                                       \
    ((size) <= 2 ? NARROW_LANES(size) : (size) <= 8 ? VEC_BYTES / (size) : 4)

#define ACCESS_BYTES(size) ((size) <= 2 ? NARROW_ACCESS_BYTES(size) : 0)

/* Repeats each bit for the 32-bit lanes of its element. */
INLINE uint64_t get_dword_mask(uint64_t bits, size_t size) {
    return size == 4 ? bits : simdc_tables.repeated_nibbles[size / 4][bits];
}

INLINE void compress_vector(uint8_t *dst, const uint8_t *src, uint64_t bits, bool is_partial,
                            size_t size) {
    if (size <= 2) {
        compress_narrow(dst, src, bits, is_partial, size);
    } else if (size == 8) {
        __m512i lanes =
            is_partial ? _mm512_maskz_loadu_epi64((__mmask8)bits, src) : _mm512_loadu_si512(src);
        /* Eight lanes are few enough for a table, which is quicker than VPCOMPRESSQ on Zen. */
        __m512i order = (__m512i)vec_load_widened(simdc_tables.compress_8x1[bits], 1, 8);
        _mm512_mask_storeu_epi64(dst, (__mmask8)get_packed_mask(bits),
                                 _mm512_permutexvar_epi64(order, lanes));
    } else {
        uint64_t dwords = get_dword_mask(bits, size);
        __mmask16 selected = (__mmask16)dwords;
        __m512i lanes =
            is_partial ? _mm512_maskz_loadu_epi32(selected, src) : _mm512_loadu_si512(src);
        _mm512_mask_storeu_epi32(dst, (__mmask16)get_packed_mask(dwords),
                                 _mm512_mask_compress_epi32(lanes, selected, lanes));
    }
}

/* Bochs 2.7, which runs the tests, gets expansion from memory wrong: hence vec_force_register. */
INLINE void expand_vector(uint8_t *dst, const uint8_t *src, const uint8_t *others, uint64_t bits,
                          size_t size) {
    if (size <= 2) {
        expand_narrow(dst, src, others, bits, size);
        return;
    }
    __m512i rest = (__m512i)vec_load(others);
    if (size == 8) {
        vec packed = (vec)_mm512_maskz_loadu_epi64((__mmask8)get_packed_mask(bits), src);
        rest = _mm512_mask_expand_epi64(rest, (__mmask8)bits, (__m512i)vec_force_register(packed));
    } else {
        uint64_t dwords = get_dword_mask(bits, size);
        __mmask16 selected = (__mmask16)dwords;
        vec packed = (vec)_mm512_maskz_loadu_epi32((__mmask16)get_packed_mask(dwords), src);
        rest = _mm512_mask_expand_epi32(rest, selected, (__m512i)vec_force_register(packed));
    }
    vec_store(dst, (vec)rest);
}

#define HAS_MASKED_STORES 1

INLINE void store_selected_lanes(uint8_t *dst, vec lanes, uint64_t bits, size_t size) {
    if (size == 1)
        _mm512_mask_storeu_epi8(dst, bits, (__m512i)lanes);
    else if (size == 2)
        _mm512_mask_storeu_epi16(dst, (__mmask32)bits, (__m512i)lanes);
    else if (size == 8)
        _mm512_mask_storeu_epi64(dst, (__mmask8)bits, (__m512i)lanes);
    else
        _mm512_mask_storeu_epi32(dst, (__mmask16)get_dword_mask(bits, size), (__m512i)lanes);
}
