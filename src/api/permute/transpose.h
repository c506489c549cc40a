/* Copying a matrix, element by element or as a transpose. */
#pragma once

#include "api/permute/strategies.h"
#include "driver/output.h"
#include "kernels/permute/tile.h"
#include "kernels/scalar/permute.h"

/* Copies in the order of the loops, each element as by memmove. The arrays are disjoint, or have
 * the same strides. */
INLINE void copy_matrix(const simdc_context *ctx, uint8_t *dst, const uint8_t *src,
                        const struct matrix *matrix) {
    if (matrix->size > CACHE_LINE && matrix->size < ctx->tuning.copy_memcpy_min_bytes &&
        get_magnitude((ptrdiff_t)((uintptr_t)dst - (uintptr_t)src)) >= matrix->size)
        GET_KERNELS(ctx, tile)->copy_long_elements(dst, src, matrix);
    else
        simdc_copy_elements(dst, src, matrix);
}

/* Writes bytes `first` to `end` of the `bytes` at `dst` , after rounding
 * both up to a cache line inside the array. `staged` holds them from byte `first` to a line past
 * `end`. */
INLINE void write_staged_chunk(const struct block *block, uint8_t *dst, size_t bytes,
                               const uint8_t *staged, size_t first, size_t end) {
    const size_t start =
        first ? min_size(first + -((uintptr_t)dst + first) % CACHE_LINE, bytes) : 0;
    const size_t count = min_size(end + -((uintptr_t)dst + end) % CACHE_LINE, bytes) - start;
    if (!block->non_temporal || (((uintptr_t)dst + start) | count) % CACHE_LINE)
        copy_output(block, dst + start, staged + (start - first), count);
    else
        GET_KERNELS(block->ctx, tile)->stream_lines(dst + start, staged + (start - first), count);
}

/* For COPY_SQUARES, COPY_TRIPLES and COPY_BLOCKS. tile.h describes the axes. */
void simdc_transpose(const struct block *block, uint8_t *dst, const uint8_t *src,
                     const struct matrix *matrix, enum copy_strategy strategy);
