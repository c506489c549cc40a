/* Expansion by whole vectors. */
#pragma once

#include "kernels/kernel_table.h"

/* Expands into `n` elements under a padded bitmap, and returns the end of the elements that it has
 * read. Those, and any others before `src_end`, are readable. */
typedef const uint8_t *expand_kernel(uint8_t *dst, const uint8_t *src, const uint8_t *src_end,
                                     const uint8_t *bits, size_t n, const uint8_t *fill);

/* Each array is indexed by a vector size. */
struct expand_kernels {
    expand_kernel *fill[17];
    /* It ignores `fill`, and stores only to selected elements. nullptr without masked stores. */
    expand_kernel *keep[17];
    uint8_t vector_bytes[17]; /* that one step writes */
};

DECLARE_KERNELS(expand);
