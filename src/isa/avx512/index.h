#pragma once

#include "isa/x86/index_common.h"

#define LANE_LOOKUP_BYTES 128

#ifdef __AVX512VBMI__
#define LOOKUP_BYTES 2048
#define LOOKUP_CHUNK_BYTES 64
INLINE vec look_up_first_chunk(const uint8_t *chunk, vec offsets) {
    return ON_PAIR(permutexvar_epi8, offsets, vec_load(chunk));
}
#else
#define LOOKUP_BYTES 512
#define LOOKUP_CHUNK_BYTES 16
INLINE vec look_up_first_chunk(const uint8_t *chunk, vec offsets) {
    return vec_lookup(vec_load_table(chunk), offsets);
}
#endif

/* The compiler makes one masked shuffle of it. */
INLINE vec look_up_chunk(vec found, const uint8_t *chunk, vec offsets) {
    return vec_blend(_mm512_cmplt_epu8_mask((__m512i)offsets, _mm512_set1_epi8(LOOKUP_CHUNK_BYTES)),
                     look_up_first_chunk(chunk, offsets), found, 1);
}

/* Where each pair of bytes was before a matrix of groups of `pairs` was transposed. */
INLINE vec_u16 transpose_positions(vec_u16 at, uint16_t pairs, uint16_t rows, uint16_t columns) {
    vec_u16 group = at / pairs;
    return (group % columns * rows + group / columns) * pairs + at % pairs;
}

INLINE vec reorder_packed_bytes(vec bytes, size_t from, size_t to) {
    if (from == to)
        return bytes;
    vec_u16 natural =
        transpose_positions((vec_u16)vec_iota(2), (uint16_t)(8 / to), 4, (uint16_t)to);
    return ON_PAIR(permutexvar_epi16,
                   transpose_positions(natural, (uint16_t)(8 / from), (uint16_t)from, 4), bytes);
}

INLINE vec look_up_in_pair(vec low, vec high, vec offsets, size_t size) {
    if (size == 4)
        return (vec)_mm512_permutex2var_epi32((__m512i)low, (__m512i)offsets, (__m512i)high);
    return (vec)_mm512_permutex2var_epi64((__m512i)low, (__m512i)offsets, (__m512i)high);
}

INLINE vec look_up_lanes(const vec table[2], vec offsets, size_t size) {
    return look_up_in_pair(table[0], table[1], offsets, size);
}

INLINE vec load_as_u64(const uint8_t *from) {
    return (vec)_mm512_cvtepu32_epi64(_mm256_loadu_si256((const void *)from));
}

INLINE vec add_selected(vec_mask mask, vec sums, vec addends, size_t size) {
    return vec_blend(mask, vec_add(sums, addends, size), sums, size);
}

INLINE void store_narrowed(uint8_t *to, vec lanes, size_t size) {
    if (size == 1)
        store16(to, _mm512_cvtepi32_epi8((__m512i)lanes), 16);
    else
        _mm256_storeu_si256((void *)to, _mm512_cvtepi32_epi16((__m512i)lanes));
}

INLINE void gather_lanes(uint8_t *to, const void *table, const uint8_t *indices, size_t width,
                         size_t size) {
    if (size == 4 && width == 8)
        _mm256_storeu_si256((void *)to,
                            _mm512_i64gather_epi32((__m512i)vec_load(indices), table, 4));
    else if (size == 4)
        vec_store(to, (vec)_mm512_i32gather_epi32((__m512i)vec_load(indices), table, 4));
    else if (width == 8)
        vec_store(to, (vec)_mm512_i64gather_epi64((__m512i)vec_load(indices), table, 8));
    else
        vec_store(to,
                  (vec)_mm512_i32gather_epi64(_mm256_loadu_si256((const void *)indices), table, 8));
}
