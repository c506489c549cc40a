/* No masked stores here: on Zen 1 to 3 they make compaction several times slower. */
#pragma once

#include <primitives.h>

#include "isa/x86/compress_pair.h"

#define COMPRESS_LANES(size) ((size) <= 2 ? SHUFFLE_LANES(size) : VEC_BYTES / (size))

#define ACCESS_BYTES(size) ((size) <= 2 ? SHUFFLE_LANES(size) * (size) : VEC_BYTES)

/* On Zen 3, VPERMD takes half as long again when its data comes straight from memory. */
INLINE __m256i permute_dwords(const uint8_t *src, __m256i indices) {
    return _mm256_permutevar8x32_epi32((__m256i)vec_load_once(src), indices);
}

INLINE void compress_vector(uint8_t *dst, const uint8_t *src, uint64_t bits, bool, size_t size) {
    if (size <= 2) {
        shuffle_compress(dst, src, bits, size);
    } else if (size <= 8) {
        const uint8_t *row =
            size == 4 ? simdc_tables.compress_8x1[bits] : simdc_tables.compress_4x2[bits];
        vec_store(dst, (vec)permute_dwords(src, (__m256i)vec_load_widened(row, 1, 4)));
    } else {
        /* A pair needs no shuffle: just step over its first element if that is dropped. */
        vec_store(dst, vec_load(src + (~bits & 1) * size));
    }
}

INLINE void expand_vector(uint8_t *dst, const uint8_t *src, const uint8_t *others, uint64_t bits,
                          size_t size) {
    if (size <= 2) {
        shuffle_expand(dst, src, others, bits, size);
        return;
    }
    const uint8_t *row = size == 4   ? simdc_tables.expand_8x1[bits]
                         : size == 8 ? simdc_tables.expand_4x2[bits]
                                     : simdc_tables.expand_2x4[bits];
    /* Sign extension turns the mark of an unselected lane into its blend mask. */
    __m256i indices = _mm256_cvtepi8_epi32(load16(row, 8));
    vec_store(dst,
              vec_blend((vec_mask)indices, vec_load(others), (vec)permute_dwords(src, indices), 4));
}

#define HAS_MASKED_STORES 0
