#pragma once

#include "kernels/kernel_table.h"

struct bit_gather_loop {
    const uint8_t *table;
    size_t shift;        /* of the table's first bit in its first byte */
    size_t length;       /* in bits, at least 1 */
    size_t prefetch_end; /* as in an index_loop */
};

struct gather_bits_kernels {
    /* Writes a padded bitmap, or returns false if an index is out of range. There is one function
     * for unsigned indices of 4 bytes and one for those of 8. */
    bool (*gather[2])(uint8_t *dst, const struct bit_gather_loop *loop, const uint8_t *indices,
                      size_t n);
};

DECLARE_KERNELS(gather_bits);
