/* AVX-512 F, BW, DQ and VL: Skylake servers and later. avx512vbmi2 uses these too. */
#pragma once

#define VEC_BYTES 64
#define HAS_QUIET_COMPARE 1

#include "isa/x86/common.h"

typedef uint64_t vec_mask;

INLINE vec vec_load_table(const uint8_t *sixteen) {
    return (vec)_mm512_broadcast_i32x4(load16(sixteen, 16));
}

INLINE vec vec_lookup(vec table, vec indices) {
    return (vec)_mm512_shuffle_epi8((__m512i)table, (__m512i)indices);
}

INLINE vec_mask vec_equal(vec a, vec b, uint32_t type) {
    switch (type) {
    case SIMDC_I8: return _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b);
    case SIMDC_I16: return _mm512_cmpeq_epi16_mask((__m512i)a, (__m512i)b);
    case SIMDC_I32: return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
    case SIMDC_I64: return _mm512_cmpeq_epi64_mask((__m512i)a, (__m512i)b);
    case SIMDC_F32: return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_EQ_OQ);
    default: return _mm512_cmp_pd_mask((__m512d)a, (__m512d)b, _CMP_EQ_OQ);
    }
}

INLINE vec_mask vec_less(vec a, vec b, uint32_t type) {
    switch (type) {
    case SIMDC_I8: return _mm512_cmplt_epi8_mask((__m512i)a, (__m512i)b);
    case SIMDC_I16: return _mm512_cmplt_epi16_mask((__m512i)a, (__m512i)b);
    case SIMDC_I32: return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
    case SIMDC_I64: return _mm512_cmplt_epi64_mask((__m512i)a, (__m512i)b);
    case SIMDC_F32: return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_LT_OQ);
    default: return _mm512_cmp_pd_mask((__m512d)a, (__m512d)b, _CMP_LT_OQ);
    }
}

INLINE vec_mask vec_less_equal(vec a, vec b, uint32_t float_type) {
    return float_type == SIMDC_F32 ? _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_LE_OQ)
                                   : _mm512_cmp_pd_mask((__m512d)a, (__m512d)b, _CMP_LE_OQ);
}

INLINE vec_mask vec_mask_from_bits(uint64_t bits, size_t first, size_t) {
    return bits >> first;
}

INLINE uint64_t vec_mask_to_bits(vec_mask lanes, size_t) {
    return lanes;
}

#include "isa/generic/joined_bits.h"

#ifdef __AVX512BITALG__
INLINE vec vec_count_byte_bits(vec bytes) {
    return (vec)_mm512_popcnt_epi8((__m512i)bytes);
}
#else
#include "isa/generic/nibble_counts.h"
#endif

INLINE vec_u64 vec_sum_bytes(vec bytes) {
    return (vec_u64)_mm512_sad_epu8((__m512i)bytes, _mm512_setzero_si512());
}

INLINE vec vec_blend(vec_mask take, vec if_true, vec if_false, size_t size) {
    __m512i yes = (__m512i)if_true;
    __m512i no = (__m512i)if_false;
    switch (size) {
    case 1: return (vec)_mm512_mask_mov_epi8(no, take, yes);
    case 2: return (vec)_mm512_mask_mov_epi16(no, (__mmask32)take, yes);
    case 4: return (vec)_mm512_mask_mov_epi32(no, (__mmask16)take, yes);
    default: return (vec)_mm512_mask_mov_epi64(no, (__mmask8)take, yes);
    }
}

INLINE vec vec_load_widened(const void *from, size_t from_size, size_t size) {
    if (from_size == 1)
        return (vec)(size == 4 ? _mm512_cvtepu8_epi32(load16(from, 16))
                               : _mm512_cvtepu8_epi64(load16(from, 8)));
    return (vec)(size == 4 ? _mm512_cvtepu16_epi32(_mm256_loadu_si256(from))
                           : _mm512_cvtepu16_epi64(load16(from, 16)));
}

INLINE void vec_stream(void *to, vec value) {
    _mm512_stream_si512(to, (__m512i)value);
}

/* The lanes that the selected ones fill once they are packed. */
INLINE uint64_t get_packed_mask(uint64_t bits) {
    return _pext_u64(UINT64_MAX, bits);
}
