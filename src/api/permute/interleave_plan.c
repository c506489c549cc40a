#include "api/permute/interleave_plan.h"

#include "kernels/permute/band.h"

INLINE bool supports_interleave(uint16_t strategy, const simdc_context *ctx,
                                const struct interleave_plan *plan) {
    const size_t row_bytes = plan->ways * plan->size;
    switch (strategy) {
    case INTERLEAVE_COPY: return plan->ways == 1 && has_dense_rows(plan) && !plan->has_null_planes;
    case INTERLEAVE_REGISTERS:
        return supports_ways(ctx, plan->ways) && is_vector_size(plan->size) &&
               has_dense_rows(plan) && !plan->has_null_planes;
    case INTERLEAVE_BANDS:
        return is_vector_size(plan->size) && (row_bytes >= BAND_BYTES || has_dense_rows(plan));
    case INTERLEAVE_REMAP:
        return supports_remap(ctx, plan->size) &&
               get_magnitude(plan->row_stride) <= MAX_RECORD_BYTES &&
               (plan->deinterleaves || (has_dense_rows(plan) && plan->ways <= MAX_RECORD_SOURCES));
    default: return strategy == INTERLEAVE_ELEMENTS;
    }
}

static enum interleave_strategy choose_interleave_strategy(const simdc_context *ctx,
                                                           const struct interleave_plan *plan,
                                                           size_t row_count) {
    RETURN_IF_FORCED(ctx, supports_interleave, ctx, plan);
    if (supports_interleave(INTERLEAVE_REGISTERS, ctx, plan))
        return INTERLEAVE_REGISTERS;
    if (supports_interleave(INTERLEAVE_COPY, ctx, plan))
        return INTERLEAVE_COPY;
    const bool can_remap = supports_interleave(INTERLEAVE_REMAP, ctx, plan) &&
                           should_plan_remap(ctx, row_count, plan->ways);
    /* A band spends time on each skipped plane, and on its padding. */
    const size_t row_bytes = plan->ways * plan->size;
    const bool prefers_remap = GET_KERNELS(ctx, remap)->byte_shuffle_width > BAND_BYTES
                                   ? row_bytes < BAND_BYTES
                                   : row_bytes < BAND_BYTES / 2 && !plan->deinterleaves;
    if (supports_interleave(INTERLEAVE_BANDS, ctx, plan) && !plan->has_null_planes &&
        row_bytes > BAND_BYTES / 4 && !(can_remap && prefers_remap))
        return INTERLEAVE_BANDS;
    return can_remap ? INTERLEAVE_REMAP : INTERLEAVE_ELEMENTS;
}

/* Interleaving has a source for each plane. Deinterleaving runs the plan once for each plane. */
NOINLINE static bool plan_remap(const simdc_context *ctx, struct interleave_plan *plan) {
    const size_t size = plan->size;
    const size_t count = plan->deinterleaves ? 1 : plan->ways;
    struct record record;
    init_record(&record, count * size, plan->deinterleaves ? plan->row_stride : (ptrdiff_t)size,
                size, count, count, size);
    for (size_t i = 0; i < count; i++)
        add_element(&record, i * size, i, 0, size);
    return GET_KERNELS(ctx, remap)->plan(&plan->remap, &record);
}

void simdc_plan_interleave(const simdc_context *ctx, struct interleave_plan *plan,
                           size_t row_count) {
    plan->strategy = choose_interleave_strategy(ctx, plan, row_count);
    if (plan->strategy == INTERLEAVE_REMAP && !plan_remap(ctx, plan))
        plan->strategy = INTERLEAVE_ELEMENTS;
}
