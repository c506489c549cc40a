/* Copies of one tile of a strided copy. A transpose's `dst` is dense along the inner axis, whose
 * items are the rows, and its `src` along the outer axis, whose items are the columns. */
#pragma once

#include "common/types.h"
#include "kernels/kernel_table.h"
#include "kernels/permute/matrix.h"

/* At a multiple of this stride, a column of cache lines maps to few cache sets. */
static constexpr ptrdiff_t CRITICAL_STRIDE = 512;
/* transpose_triples needs this many rows and columns. */
static constexpr size_t MIN_TRIPLES_SIDE = 16;

/* Iterates over the cache lines of the next tile: `run_count` runs that start `run_stride` bytes
 * apart, each of `run_length` lines that are `line_stride` bytes apart. */
struct prefetcher {
    uintptr_t start, line_stride, run_stride;
    size_t run_length, run_count, line_index;
};

INLINE void prefetch_lines(struct prefetcher *prefetcher, size_t line_count) {
    struct prefetcher next = *prefetcher;
    for (; line_count && next.run_count; line_count--) {
        /* Into L2: in L1 the rows would evict each other. */
        __builtin_prefetch((const void *)(next.start + next.line_index * next.line_stride), 0, 2);
        if (++next.line_index == next.run_length) {
            next.start += next.run_stride;
            next.line_index = 0;
            next.run_count--;
        }
    }
    *prefetcher = next;
}

/* How many elements past a tile transpose_triples reads and clobbers, along both axes. */
INLINE size_t get_triples_margin(size_t size) {
    return size == 3 ? 2 : 1;
}

struct tile_kernels {
    /* For a vector size, and at least a cache line along both axes. */
    void (*transpose_squares)(uint8_t *dst, const uint8_t *src, const struct matrix *tile,
                              struct prefetcher *prefetcher);
    /* For a size of 3 or 6. NULL without a byte shuffle. */
    void (*transpose_triples)(uint8_t *dst, const uint8_t *src, const struct matrix *tile);
    /* For any strides, and elements of at least a cache line that are disjoint from their source.
     */
    void (*copy_long_elements)(uint8_t *dst, const uint8_t *src, const struct matrix *tile);
    /* Copies whole cache lines to an aligned `dst` with non-temporal stores. */
    void (*stream_lines)(uint8_t *dst, const uint8_t *src, size_t bytes);
};

DECLARE_KERNELS(tile);
