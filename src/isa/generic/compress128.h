/* Compression for SSE4 and NEON. Elements of 12 and 16 bytes fill a register by themselves. With
 * HAS_DOUBLE_VECTORS, the ISA has its own loops for four 8-byte elements in two registers. */
#pragma once

#include "isa/generic/shuffle_compress.h"

#define USES_DOUBLE_VECTOR(size) (HAS_DOUBLE_VECTORS && (size) == 8)

#define COMPRESS_LANES(size) ((size) > 8 ? 1 : USES_DOUBLE_VECTOR(size) ? 4 : SHUFFLE_LANES(size))

#define ACCESS_BYTES(size) ((size) == 1 ? 8 : USES_DOUBLE_VECTOR(size) ? 32 : 16)

INLINE void compress_vector(uint8_t *dst, const uint8_t *src, uint64_t bits, bool, size_t size) {
    if (size > 8)
        vec_store(dst, vec_load(src));
#if HAS_DOUBLE_VECTORS
    else if (size == 8)
        compress_double(dst, src, bits);
#endif
    else
        shuffle_compress(dst, src, bits, size);
}

INLINE void expand_vector(uint8_t *dst, const uint8_t *src, const uint8_t *others, uint64_t bits,
                          size_t size) {
    if (size > 8)
        vec_store(dst, vec_load(bits ? src : others));
#if HAS_DOUBLE_VECTORS
    else if (size == 8)
        expand_double(dst, src, others, bits);
#endif
    else
        shuffle_expand(dst, src, others, bits, size);
}

#define HAS_MASKED_STORES 0
