#pragma once

#include "common/operand.h"
#include "kernels/kernel_table.h"

/* dst[i] = bit i ? if_true[i] : if_false[i]. It reads no byte of `bits` past the last element's.
 * `dst` may be either array. */
typedef void blend_kernel(uint8_t *dst, struct operand if_true, const struct operand *if_false,
                          const uint8_t *bits, size_t n);

struct blend_kernels {
    blend_kernel *blend[17];  /* by vector size */
    bool has_fast_lane_masks; /* Blending several lanes for each element beats copying elements. */
};

DECLARE_KERNELS(blend);
