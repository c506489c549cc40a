/* Compacting a bitmap. Each kernel writes whole words to `dst`, which has one word to spare. */
#pragma once

#include "kernels/kernel_table.h"

/* Packs the bits of `values` that `bits` selects. Both are padded, and `values` is clobbered. */
typedef void extract_kernel(uint8_t *dst, uint8_t *values, const uint8_t *bits, size_t n);

struct extract_bits_kernels {
    extract_kernel *extract_by_pext; /* nullptr without that instruction */
    extract_kernel *extract_in_vectors;
    /* Packs the bits of `src` at `offset` plus each of `count` positions. */
    void (*pick)(uint8_t *dst, const uint8_t *src, size_t offset, const uint16_t *positions,
                 size_t count);
};

DECLARE_KERNELS(extract_bits);
