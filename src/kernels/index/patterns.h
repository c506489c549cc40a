/* Finding the patterns in indices that a strategy can exploit. */
#pragma once

#include "kernels/index/loop.h"
#include "kernels/kernel_table.h"

/* What most sequences of UNROLL_COUNT indices are like. */
enum index_order : uint8_t {
    ORDER_SCATTERED,
    ORDER_ASCENDING, /* in such small increments that the CPU prefetches the table by itself */
    ORDER_NEARBY,    /* less than 2 * UNROLL_COUNT above the first */
    ORDER_CONSECUTIVE,
    ORDER_EQUAL,
};

/* The number of indices from which a heavy hitter's frequency is estimated. */
static constexpr size_t HEAVY_HITTER_SAMPLE_LENGTH = 64;

struct heavy_hitter {
    size_t index;
    size_t sample_count; /* out of HEAVY_HITTER_SAMPLE_LENGTH */
};

struct index_run {
    size_t first, end;
};

struct patterns_kernels {
    /* `n` is at least UNROLL_COUNT, and `stride` is the table's. */
    enum index_order (*sample_order)(struct indices indices, size_t n, size_t stride);
    /* Estimates the most frequent index. `n` is at least HEAVY_HITTER_SAMPLE_LENGTH. */
    struct heavy_hitter (*sample_heavy_hitter)(struct indices indices, size_t n);
    /* Writes a padded bitmap of the indices that equal `index`, and returns their number. */
    size_t (*mark_equal)(uint8_t *bits, struct indices indices, size_t n, size_t index);
    /* Returns the next run between `first` and `end` in which each index is `increment`, 0 or 1,
     * above the previous one, or else an empty run at `end`. It may miss a short run or a run's
     * start. */
    struct index_run (*find_run)(struct indices indices, size_t first, size_t end,
                                 size_t increment);
};

DECLARE_KERNELS(patterns);
