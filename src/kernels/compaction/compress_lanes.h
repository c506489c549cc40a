/* The inner loop that the dense compactions share. */
#pragma once

#include "common/prefetch.h"

#include <compress.h>

/* The lanes that a loop should give compress_lanes at a time. */
INLINE size_t get_step_lanes(size_t size) {
    return max_size(COMPRESS_LANES(size), size <= PAIRED_SIZE ? 16 : 8);
}

/* Compresses `lanes` elements, a multiple of COMPRESS_LANES, under the low bits of `bits`. Returns
 * the end of the selected ones, and may clobber ACCESS_BYTES after it. */
INLINE uint8_t *compress_lanes(uint8_t *dst, const uint8_t *src, uint64_t bits, size_t lanes,
                               size_t size) {
    const size_t vector_lanes = COMPRESS_LANES(size);
#if PAIRED_SIZE
    if (size <= PAIRED_SIZE && lanes >= 16) {
        UNROLLED
        for (size_t first = 0; first < lanes; first += 16)
            dst = compress_pair(dst, src + first * size, bits >> first, size);
        return dst;
    }
#endif
    UNROLLED
    for (size_t first = 0; first < lanes; first += vector_lanes) {
        const uint64_t selected = bits & make_low_mask(vector_lanes);
        compress_vector(dst, src + first * size, selected, false, size);
        dst += count_mask_bits(selected) * size;
        bits >>= vector_lanes % WORD_BITS;
    }
    return dst;
}

/* A line-wide access that straddles two lines is slow unless both are in L1. Narrower loops are
 * bound by their instruction count, and would lose a tenth to these hints. */
INLINE void prefetch_lines(const uint8_t *dst, const uint8_t *src, size_t size) {
    if (!ACCESS_BYTES(size)) {
        prefetch(src, PREFETCH_DISTANCE_CACHED);
        prefetch(dst, PREFETCH_DISTANCE_CACHED / 2);
    }
}
