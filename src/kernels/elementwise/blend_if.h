/* Select fused with one predicate on values of the elements' size. */
#pragma once

#include "common/operand.h"
#include "common/predicate.h"
#include "kernels/kernel_table.h"

/* The kernels take a multiple of this many bytes. */
static constexpr size_t BLEND_IF_STEP_BYTES = 4 * CACHE_LINE;

struct blend_if_inputs {
    struct operand if_true, if_false;
    const uint8_t *a, *b; /* the predicate's arrays */
};

typedef void blend_if_kernel(uint8_t *dst, const struct blend_if_inputs *inputs, size_t bytes,
                             const struct predicate *predicate);

struct blend_if_kernels {
    blend_if_kernel *blend_if[SHAPE_COUNT];
};

DECLARE_KERNELS(blend_if);
