/* Compaction fused with one predicate, which saves a second pass over the data. */
#pragma once

#include "common/predicate.h"
#include "kernels/kernel_table.h"

/* Compacts `n` elements of `src`, a multiple of 64, where the packed `values` pass a unary
 * predicate. Returns the end of the result, and may clobber `access_bytes` after it: see
 * compress.h. */
typedef uint8_t *compress_if_kernel(uint8_t *dst, const uint8_t *src, const uint8_t *values,
                                    size_t n, const struct predicate *predicate, size_t size);

/* An entry is nullptr on a backend that gains nothing from it. */
struct compress_if_kernels {
    compress_if_kernel *same_size[UNARY_SHAPE_COUNT]; /* Elements are as wide as the values. */
    compress_if_kernel *byte_mask[9];                 /* by element size, for SHAPE_GREATER_I8 */
};

DECLARE_KERNELS(compress_if);
