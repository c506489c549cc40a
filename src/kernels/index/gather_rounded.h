/* A gather for the tables that are strided, or whose size is not a power of two. */
#pragma once

#include "kernels/index/loop.h"
#include "kernels/kernel_table.h"

static constexpr size_t MAX_ROUNDED_SIZE = 32;

struct gather_rounded_kernels {
    /* Rounds a size from 3 to MAX_ROUNDED_SIZE up to a power of two for each copy. */
    index_kernel *gather;
};

DECLARE_KERNELS(gather_rounded);
