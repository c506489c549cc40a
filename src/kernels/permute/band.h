/* A band is as many planes of a vector size as fill BAND_BYTES of each row. */
#pragma once

#include "common/types.h"
#include "kernels/kernel_table.h"

static constexpr size_t BAND_BYTES = 16;

/* Processes `bytes` of each plane, from byte `offset`. */
typedef void band_kernel(uint8_t *rows, ptrdiff_t row_stride, void *const *planes, size_t offset,
                         size_t bytes, size_t size);

struct band_kernels {
    band_kernel *interleave;   /* `bytes` is at least BAND_BYTES */
    band_kernel *deinterleave; /* `bytes` is at least a vector; NULL planes are skipped */
};

DECLARE_KERNELS(band);
