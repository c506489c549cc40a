/* Without VBMI2, a table shuffle moves 1- and 2-byte lanes in fewer steps than widening them. */
#pragma once

#include <primitives.h>

#include "isa/x86/compress_pair.h"

#define NARROW_LANES(size) (SHUFFLE_LANES(size))

#define NARROW_ACCESS_BYTES(size) (SHUFFLE_LANES(size) * (size))

INLINE void compress_narrow(uint8_t *dst, const uint8_t *src, uint64_t bits, bool, size_t size) {
    shuffle_compress(dst, src, bits, size);
}

INLINE void expand_narrow(uint8_t *dst, const uint8_t *src, const uint8_t *others, uint64_t bits,
                          size_t size) {
    shuffle_expand(dst, src, others, bits, size);
}
