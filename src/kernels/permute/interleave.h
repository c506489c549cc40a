/* Interleaving a few planes in registers. A row is one element of each plane. */
#pragma once

#include "common/types.h"
#include "kernels/kernel_table.h"

/* Processes `bytes` of each plane, at least a vector, from byte `offset`. */
typedef void interleave_kernel(uint8_t *rows, void *const *planes, size_t offset, size_t bytes,
                               size_t ways, size_t size);

struct interleave_kernels {
    size_t vector_bytes;
    uint16_t supported_ways; /* bit `ways` is set if the kernels take that many */
    /* For a vector size. */
    interleave_kernel *interleave, *deinterleave;
    /* For a lane size, and whole, aligned cache lines of each plane. NULL on some backends. */
    interleave_kernel *deinterleave_non_temporal;
    /* Writes only planes[0], for up to MAX_EXTRACT_WAYS and a lane size. */
    interleave_kernel *extract;
};

/* From MIN_WIDE_WAYS up, the loops are in a file that AVX-512 VBMI2 does not recompile. */
struct wide_interleave_kernels {
    struct interleave_kernels kernels;
};

DECLARE_KERNELS(interleave);
DECLARE_KERNELS(wide_interleave);

static constexpr size_t MIN_WIDE_WAYS = 4;
static constexpr size_t MAX_REGISTER_WAYS = 8;
static constexpr size_t MAX_EXTRACT_WAYS = 4;
