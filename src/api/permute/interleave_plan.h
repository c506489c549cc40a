/* Converting between rows and planes, for any number of ways and any size. */
#pragma once

#include "api/permute/records.h"
#include "api/permute/strategies.h"
#include "kernels/permute/interleave.h"

struct interleave_plan {
    /* The caller sets these. */
    size_t ways, size;
    ptrdiff_t row_stride;
    bool deinterleaves;
    bool has_null_planes; /* Deinterleaving skips them. */
    /* simdc_plan_interleave sets these. */
    enum interleave_strategy strategy;
    struct remap remap;
};

INLINE const struct interleave_kernels *get_interleave_kernels(const simdc_context *ctx,
                                                               size_t ways) {
    return ways < MIN_WIDE_WAYS ? GET_KERNELS(ctx, interleave)
                                : &GET_KERNELS(ctx, wide_interleave)->kernels;
}

INLINE bool supports_ways(const simdc_context *ctx, size_t ways) {
    return ways <= MAX_REGISTER_WAYS &&
           get_interleave_kernels(ctx, ways)->supported_ways >> ways & 1;
}

INLINE bool has_dense_rows(const struct interleave_plan *plan) {
    return plan->row_stride == (ptrdiff_t)(plan->ways * plan->size);
}

/* For calls on about `row_count` rows. */
void simdc_plan_interleave(const simdc_context *ctx, struct interleave_plan *plan,
                           size_t row_count);

/* Converts the `n` rows at `rows`, which belong at byte `offset` of the planes. */
void simdc_run_interleave(const struct block *block, const struct interleave_plan *plan,
                          uint8_t *rows, void *const *planes, size_t offset, size_t n);
