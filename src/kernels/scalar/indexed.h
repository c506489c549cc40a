/* The loops over indices that take one element at a time. */
#pragma once

#include "kernels/index/loop.h"

/* Calls an INLINE function with `positions` as its last argument, and as a literal if it is
 * nullptr.
 */
#define WITH_POSITIONS(positions, function, ...)                                                   \
    ((positions) ? function(__VA_ARGS__, positions) : function(__VA_ARGS__, nullptr))

/* For any table. They take `positions`. */
HIDDEN index_kernel simdc_gather_singly, simdc_scatter_singly, simdc_reduce_singly;

/* For a packed table, by its size. They are nullptr but for the vector sizes and 12. */
static constexpr size_t MAX_PACKED_SCATTER_SIZE = 16;
extern index_kernel *const simdc_packed_scatters[MAX_PACKED_SCATTER_SIZE + 1] HIDDEN;

/* For SIMDC_ADD into a packed table, by the type from SIMDC_U32 up, and by whether `src` is a
 * scalar. They take `positions`. */
extern index_kernel *const simdc_packed_adds[SIMDC_F64 - SIMDC_U32 + 1][2] HIDDEN;

/* Combines the elements of a loop into table element `index`, in a register. It takes `positions`.
 */
HIDDEN void simdc_fold_elements(const struct index_loop *loop, size_t first, size_t end,
                                size_t index);

/* Runs a `kernel` that does not prefetch, and prefetches for it. */
HIDDEN bool simdc_run_prefetching(index_kernel *kernel, const struct index_loop *loop, size_t first,
                                  size_t end);

INLINE bool run_prefetching(index_kernel *kernel, const struct index_loop *loop, size_t first,
                            size_t end) {
    return first < loop->prefetch_end ? simdc_run_prefetching(kernel, loop, first, end)
                                      : kernel(loop, first, end);
}
