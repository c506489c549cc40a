#pragma once

#include "isa/x86/index_common.h"

#define LOOKUP_BYTES 256
#define LOOKUP_CHUNK_BYTES 16
#define LANE_LOOKUP_BYTES 32

INLINE vec permute_words(vec words, vec_u32 order) {
    return ON_PAIR(permutevar8x32_epi32, words, order);
}

INLINE vec swap_middle_quarters(vec bytes) {
    return (vec)_mm256_permute4x64_epi64((__m256i)bytes, _MM_SHUFFLE(3, 1, 2, 0));
}

INLINE vec reorder_packed_bytes(vec bytes, size_t from, size_t to) {
    static const uint8_t zip_pairs[16] = {0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15};
    static const uint8_t unzip_pairs[16] = {0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15};
    if (from == to)
        return bytes;
    if (from > 1)
        bytes = from == 4 ? permute_words(bytes, (vec_u32){0, 4, 1, 5, 2, 6, 3, 7})
                          : swap_middle_quarters(bytes);
    if (from == 8)
        bytes = vec_lookup(bytes, vec_load_table(zip_pairs));
    if (to == 8)
        bytes = vec_lookup(bytes, vec_load_table(unzip_pairs));
    if (to > 1)
        bytes = to == 4 ? permute_words(bytes, (vec_u32){0, 2, 4, 6, 1, 3, 5, 7})
                        : swap_middle_quarters(bytes);
    return bytes;
}

INLINE vec_u32 get_word_offsets(vec offsets, size_t size) {
    if (size == 4)
        return (vec_u32)offsets;
    vec_u32 twice = (vec_u32)_mm256_shuffle_epi32((__m256i)offsets, _MM_SHUFFLE(2, 2, 0, 0));
    return twice + twice + (vec_u32){0, 1, 0, 1, 0, 1, 0, 1};
}

INLINE vec look_up_lanes(const vec table[2], vec offsets, size_t size) {
    return permute_words(table[0], get_word_offsets(offsets, size));
}

INLINE vec look_up_in_pair(vec low, vec high, vec offsets, size_t size) {
    vec_u32 words = get_word_offsets(offsets, size);
    return (vec)_mm256_blendv_ps((__m256)permute_words(low, words),
                                 (__m256)permute_words(high, words), (__m256)(words << 28));
}

INLINE vec load_as_u64(const uint8_t *from) {
    return (vec)_mm256_cvtepu32_epi64(load16(from, 16));
}

INLINE vec add_selected(vec_mask mask, vec sums, vec addends, size_t size) {
    return vec_add(sums, addends & mask, size);
}

INLINE void store_narrowed(uint8_t *to, vec lanes, size_t size) {
    __m128i halves = _mm_packus_epi32(_mm256_castsi256_si128((__m256i)lanes),
                                      _mm256_extracti128_si256((__m256i)lanes, 1));
    store16(to, size == 1 ? _mm_packus_epi16(halves, halves) : halves, 8 * size);
}

/* QEMU 7.2 mistakes index register 4 for no index, and only assembly can keep that register out. */
#define GATHER(instruction)                                                                        \
    __asm__(instruction : "+&x"(found), "+&x"(lane_mask) : "r"(table), "x"(at) : "xmm4", "memory")

INLINE void gather_lanes(uint8_t *to, const void *table, const uint8_t *indices, size_t width,
                         size_t size) {
    __m256i at =
        width < size ? _mm256_castsi128_si256(load16(indices, 16)) : (__m256i)vec_load(indices);
    __m256i found = _mm256_setzero_si256();
    __m256i lane_mask = _mm256_set1_epi32(-1);
    if (size == 4 && width == 8)
        GATHER("vpgatherqd %x1, (%2, %3, 4), %x0");
    else if (size == 4)
        GATHER("vpgatherdd %1, (%2, %3, 4), %0");
    else if (width == 8)
        GATHER("vpgatherqq %1, (%2, %3, 8), %0");
    else
        GATHER("vpgatherdq %1, (%2, %x3, 8), %0");
    if (size < width)
        store16(to, _mm256_castsi256_si128(found), 16);
    else
        vec_store(to, (vec)found);
}
