#pragma once

#include "kernels/kernel_table.h"

struct rank_kernels {
    /* For each of the `n` bits of a padded bitmap, writes `base` plus the set bits before it.
     * Returns `base` plus all of them. The array is indexed by the size of a rank: 4 or 8. */
    uint64_t (*rank[9])(uint8_t *dst, const uint8_t *bits, size_t n, uint64_t base);
};

DECLARE_KERNELS(rank);
