/* Compaction and partition by compressing whole vectors. */
#pragma once

#include "kernels/kernel_table.h"

/* Compacts `n` elements under a padded bitmap, and returns the end of the result. That has at most
 * `capacity` elements, and nothing past those is written. `readable` elements of `src`, at least
 * `n`, may be read. `dst` may overlap `src` from below if it is `src`, or if the traits allow it.
 */
typedef uint8_t *compress_kernel(uint8_t *dst, const uint8_t *src, const uint8_t *bits, size_t n,
                                 size_t capacity, size_t readable);

/* Writes exactly the `count` selected elements to `kept`, which may be `src`, and the others to
 * `rest`. */
typedef void partition_kernel(uint8_t *kept, uint8_t *rest, const uint8_t *src, const uint8_t *bits,
                              size_t n, size_t count);

static constexpr size_t MAX_COMPRESSED_SIZE = 16;

/* The kernels for one element size. They are nullptr for a size that the backend lacks. */
struct size_kernels {
    compress_kernel *compress;
    partition_kernel *partition;
    uint8_t lane_shift;   /* log2 of the elements in one vector */
    uint8_t access_bytes; /* of an unmasked store, or 0 if stores are masked */
    /* If a store is wider than its elements, `dst` must be at least this far below `src`. */
    uint8_t min_distance;
};

struct compress_kernels {
    struct size_kernels by_size[MAX_COMPRESSED_SIZE + 1];
};

DECLARE_KERNELS(compress);
