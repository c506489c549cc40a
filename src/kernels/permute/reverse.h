#pragma once

#include "common/types.h"
#include "kernels/kernel_table.h"

struct reverse_kernels {
    /* dst[i] = end[-1 - i], for `bytes` of elements of a vector size. */
    void (*reverse)(uint8_t *dst, const uint8_t *end, size_t bytes, size_t size);
    /* Exchanges start[i] with end[-1 - i], likewise. */
    void (*swap_reversed)(uint8_t *start, uint8_t *end, size_t bytes, size_t size);
    void (*swap_bytes)(uint8_t *a, uint8_t *b, size_t bytes);
};

DECLARE_KERNELS(reverse);
