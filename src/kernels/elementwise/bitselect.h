#pragma once

#include "kernels/kernel_table.h"

struct bitselect_kernels {
    /* Takes each bit of `bytes` bytes from one of two arrays. `dst` may be any of the inputs. */
    void (*bitselect)(uint8_t *dst, const uint8_t *if_true, const uint8_t *if_false,
                      const uint8_t *bits, size_t bytes);
};

DECLARE_KERNELS(bitselect);
