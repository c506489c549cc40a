/* The positions of the selected elements, as integers that count from `base`. Each kernel returns
 * the end of its result. */
#pragma once

#include "kernels/kernel_table.h"

/* Each array is indexed by the size of an index: 4 or 8. */
struct indices_kernels {
    /* From a padded bitmap of `n` bits. Nothing past `capacity` indices is written. */
    uint8_t *(*compress[9])(uint8_t *dst, const uint8_t *bits, size_t n, size_t capacity,
                            uint64_t base);
    /* From a list of `count` positions, with its padding. */
    uint8_t *(*widen[9])(uint8_t *dst, const uint16_t *positions, size_t count, uint64_t base);
};

DECLARE_KERNELS(indices);
