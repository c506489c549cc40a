/* Integer sums into a table of a few elements. In memory, each update would wait for the previous
 * store to its element, so these kernels compare all indices with each element's index instead. */
#pragma once

#include "kernels/index/loop.h"
#include "kernels/kernel_table.h"

struct histogram_kernels {
    /* For a scalar `src`, up to BLOCK_LENGTH indices, and up to `max_count_length` elements. */
    index_kernel *count;
    /* For an array of size 4 or 8, and a table whose elements have up to `max_sum_bytes` in all. */
    index_kernel *sum;
    size_t max_count_length, max_sum_bytes;
};

DECLARE_KERNELS(histogram);
