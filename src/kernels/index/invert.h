#pragma once

#include "kernels/index/loop.h"
#include "kernels/kernel_table.h"

struct invert_kernels {
    /* table[indices[i]] = i, for a packed table whose elements have the width of the indices, which
     * may also be 1 or 2. It checks the indices as a gather does. */
    index_kernel *scatter_positions;
};

DECLARE_KERNELS(invert);
