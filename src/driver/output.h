/* How a block function writes, so that it need not know whether its stores are non-temporal. */
#pragma once

#include "driver/job.h"
#include "kernels/memory/non_temporal.h"

/* Runs the output_function `function` over all items of a struct output_loop, whose initializers
 * are the last arguments, and returns the output's end. A non-temporal block is staged. */
#define WRITE_OUTPUT(block, dst, function, arguments, ...)                                         \
    ((block)->non_temporal                                                                         \
         ? GET_KERNELS((block)->ctx, non_temporal)                                                 \
               ->stage(dst, function, arguments, &(struct output_loop){__VA_ARGS__})               \
         : function(dst, arguments, 0, (struct output_loop){__VA_ARGS__}.n))

/* memmove. The arrays of a non-temporal block do not overlap. */
INLINE void copy_output(const struct block *block, uint8_t *dst, const uint8_t *src, size_t bytes) {
    if (block->non_temporal)
        GET_KERNELS(block->ctx, non_temporal)->copy(dst, src, bytes);
    else if (dst != src)
        memmove(dst, src, bytes);
}
