/* Planning and running a remap. */
#pragma once

#include "driver/job.h"
#include "kernels/permute/remap.h"

INLINE bool supports_remap(const simdc_context *ctx, size_t size) {
    return size <= MAX_RECORD_ELEMENT_SIZE && GET_KERNELS(ctx, remap)->plan;
}

/* Whether `record_count` records of `element_count` elements each can amortize a plan. */
INLINE bool should_plan_remap(const simdc_context *ctx, size_t record_count, size_t element_count) {
    return record_count >= ctx->tuning.remap_min_records &&
           record_count * element_count >= ctx->tuning.remap_min_elements;
}

/* Copies `n` records. In each source `padding` more follow them, and may be read. */
void simdc_run_remap(const struct block *block, uint8_t *dst, const uint8_t *const *sources,
                     const struct remap *plan, size_t n, size_t padding);
