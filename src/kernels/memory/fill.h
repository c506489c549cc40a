#pragma once

#include "kernels/kernel_table.h"

struct fill_kernels {
    /* Writes `n` copies of one element of any size. */
    void (*fill)(uint8_t *dst, const uint8_t *element, size_t n, size_t size);
};

DECLARE_KERNELS(fill);
