/* Gathering from a table that fits in a few vector registers. */
#pragma once

#include "kernels/index/loop.h"
#include "kernels/kernel_table.h"

static constexpr size_t MAX_LOOKUP_LENGTH = 256;

struct lookup_table {
    /* A packed copy of the table, and padding for the loads of `split_planes`. */
    alignas(CACHE_LINE) uint8_t elements[MAX_LOOKUP_LENGTH * sizeof(uint64_t) + CACHE_LINE];
    uint8_t planes[sizeof(uint64_t)][MAX_LOOKUP_LENGTH]; /* byte j of each element */
};

struct lookup_kernels {
    /* Completes a table whose `elements` are set. They have a lane size. */
    void (*split_planes)(struct lookup_table *table, size_t length, size_t size);
    /* The loop's `table.data` is that lookup_table. It also takes indices of width 1. */
    index_kernel *gather;
    /* The limit of a table, once its length is rounded up to whole chunks. 0: there are no kernels.
     */
    size_t max_bytes;
    size_t chunk_length; /* a power of two: the elements of a plane that one shuffle covers */
    /* A longer table only beats loads if the indices are bytes, which loads would have to widen. */
    size_t max_length_for_wide_indices;
};

DECLARE_KERNELS(lookup);
