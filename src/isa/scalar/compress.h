/* A vector here is as many elements as the ISA compresses or expands in one step. Sizes are 1, 2,
 * 4, 8 and 16, and for compression 12 as well. These comments hold for every ISA. */
#pragma once

#include <primitives.h>

/* For sizes up to this, compress_pair(dst, src, bits, size) does two vectors of eight lanes faster
 * than two calls would, and returns the end of what they select. */
#define PAIRED_SIZE 0

/* The elements in a vector, a power of two. */
#define COMPRESS_LANES(size) (1)

/* The bytes that a vector may access on its packed side, however few lanes are selected.
 * 0: only what is selected. */
#define ACCESS_BYTES(size) ((size))

/* Packs the selected lanes of `src` at `dst`. It loads before it stores, and for sizes above 8 it
 * may load two elements more. If it `is_partial`, which needs an ACCESS_BYTES of 0, it loads only
 * those lanes. */
INLINE void compress_vector(uint8_t *dst, const uint8_t *src, [[maybe_unused]] uint64_t bits,
                            [[maybe_unused]] bool is_partial, size_t size) {
    uint8_t element[16];
    memcpy(element, src, size);
    memcpy(dst, element, size);
}

/* Writes every lane of `dst`: the selected ones from packed `src`, the rest from `others`. */
INLINE void expand_vector(uint8_t *dst, const uint8_t *src, const uint8_t *others, uint64_t bits,
                          size_t size) {
    const uint8_t *const sides[] = {others, src};
    compress_vector(dst, sides[bits], 1, false, size);
}

/* If it is 1, store_selected_lanes(dst, lanes, bits, size) stores only the selected lanes of a
 * whole vector. */
#define HAS_MASKED_STORES 0
