/* Compression for ISAs with a 16-byte shuffle: one table row moves up to eight lanes. The ISA has
 * defined the type `bytes16` and its load, store and shuffles. */
#pragma once

#include "common/tables.h"

#define SHUFFLE_LANES(size) ((size) == 1 ? 8 : 16 / (size))

INLINE const uint8_t *get_compress_row(uint64_t bits, size_t size) {
    switch (size) {
    case 1: return simdc_tables.compress_8x1[bits];
    case 2: return simdc_tables.compress_8x2[bits];
    case 4: return simdc_tables.compress_4x4[bits];
    default: return simdc_tables.compress_2x8[bits];
    }
}

INLINE const uint8_t *get_expand_row(uint64_t bits, size_t size) {
    switch (size) {
    case 1: return simdc_tables.expand_8x1[bits];
    case 2: return simdc_tables.expand_8x2[bits];
    case 4: return simdc_tables.expand_4x4[bits];
    default: return simdc_tables.expand_2x8[bits];
    }
}

INLINE void shuffle_compress(uint8_t *dst, const uint8_t *src, uint64_t bits, size_t size) {
    size_t bytes = SHUFFLE_LANES(size) * size;
    bytes16 row = load16(get_compress_row(bits, size), bytes);
    store16(dst, shuffle16(load16(src, bytes), row), bytes);
}

INLINE void shuffle_expand(uint8_t *dst, const uint8_t *src, const uint8_t *others, uint64_t bits,
                           size_t size) {
    size_t bytes = SHUFFLE_LANES(size) * size;
    bytes16 row = load16(get_expand_row(bits, size), bytes);
    store16(dst, shuffle16_into(load16(others, bytes), load16(src, bytes), row), bytes);
}
