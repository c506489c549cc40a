/* Gathers that check UNROLL_COUNT indices at a time. The table is not empty. */
#pragma once

#include "kernels/index/loop.h"
#include "kernels/kernel_table.h"

static constexpr size_t MAX_WINDOW_LENGTH = 32;

struct gather_kernels {
    /* For a packed table of a vector size, by the size's logarithm and by `width` / 8. */
    index_kernel *packed[5][2];
    /* Uses the gather instruction, which reads indices as signed. It takes a packed table of size 4
     * or 8, and is nullptr if the ISA has none. */
    index_kernel *instruction;
    /* Uses non-temporal stores. It takes a packed table of size 4 or 8 and a `dst` that is aligned
     * to that size, and is nullptr if the ISA has none. */
    index_kernel *non_temporal;
    /* Where indices are close together, looks them up in two vectors of the table. That is packed,
     * has MAX_WINDOW_LENGTH to UINT32_MAX elements, and a lane size up to `max_window_size`. */
    index_kernel *window;
    size_t max_window_size;
};

DECLARE_KERNELS(gather);
