#pragma once

#include "common/operand.h"
#include "kernels/kernel_table.h"

struct apply_inputs {
    const uint8_t *values;
    struct operand src;
    uint32_t type, op;
};

struct apply_kernels {
    /* dst[i] = bit i ? values[i] OP src[i] : values[i], as blend_kernel. An element that is not
     * selected raises no floating-point exception. */
    void (*apply)(uint8_t *dst, const struct apply_inputs *inputs, const uint8_t *bits, size_t n);
};

DECLARE_KERNELS(apply);
