#include "api/index/scatter.h"

#include "kernels/scalar/indexed.h"

int64_t simdc_plan_and_update_block(const struct scatter *scatter, struct block block) {
    struct index_block resolved;
    TRY(resolve_block(&scatter->index, &block, &resolved));
    struct index_loop loop = scatter->loop;
    loop.indices = resolved.indices;
    loop.src = advance_operand(loop.src, block.first);
    if (resolved.count == block.n)
        scatter->update(block.ctx, scatter, &loop, block.n, resolved.readable_count);
    else
        simdc_run_on_selected(block.ctx, &loop, scatter->selected_kernel, resolved.bits, block.n,
                              resolved.count);
    return 0;
}

INLINE bool supports_scatter(enum scatter_strategy strategy, const struct table *table) {
    return strategy == SCATTER_SINGLY ||
           (strategy == SCATTER_PACKED && is_packed(table) &&
            table->size <= MAX_PACKED_SCATTER_SIZE && simdc_packed_scatters[table->size]);
}

INLINE enum scatter_strategy choose_scatter(const simdc_context *ctx, const struct table *table) {
    RETURN_IF_FORCED(ctx, supports_scatter, table);
    return LIKELY(supports_scatter(SCATTER_PACKED, table)) ? SCATTER_PACKED : SCATTER_SINGLY;
}

static bool scatter_run(const struct index_loop *loop, size_t first, size_t end) {
    const size_t size = loop->table.size;
    memcpy(loop->table.data + load_index(loop->indices.data, first, loop->indices.width) * size,
           loop->src.data + first * size, (end - first) * size);
    return true;
}

INLINE bool supports_pattern(enum pattern_strategy strategy, const struct index_loop *loop) {
    return strategy == PATTERN_NONE ||
           (strategy == PATTERN_RUNS && is_packed(&loop->table) && loop->src.stride);
}

INLINE enum pattern_strategy choose_pattern(const simdc_context *ctx, const struct index_loop *loop,
                                            enum index_order order) {
    RETURN_IF_FORCED(ctx, supports_pattern, loop);
    return order == ORDER_CONSECUTIVE && supports_pattern(PATTERN_RUNS, loop) ? PATTERN_RUNS
                                                                              : PATTERN_NONE;
}

static void sample_and_scatter(const simdc_context *ctx, const struct scatter *scatter,
                               struct index_loop *loop, size_t n, size_t readable_count) {
    const enum index_order order =
        sample_order(ctx, loop, n, should_sample_copy(ctx, &loop->table, n));
    loop->prefetch_end = choose_prefetch_end(ctx, &loop->table, order, readable_count);
    if (choose_pattern(ctx, loop, order) == PATTERN_RUNS)
        simdc_split_off_runs(ctx, loop, n, scatter->kernel, scatter_run, 1);
    else
        scatter->kernel(loop, 0, n);
}

int64_t simdc_scatter(const simdc_context *ctx, void *table, size_t length, const void *src,
                      size_t n, size_t size, const simdc_index *index, uint32_t flags) {
    ctx = resolve_context(ctx);
    struct scatter scatter;
    struct mask mask;
    TRY(check_scatter(ctx, &scatter, &mask, table, length, src, n, size, index, flags));
    scatter.loop.typed_op = (struct typed_op){};
    scatter.kernel = choose_scatter(ctx, &scatter.loop.table) == SCATTER_PACKED
                         ? simdc_packed_scatters[size]
                         : simdc_scatter_singly;
    scatter.selected_kernel = simdc_scatter_singly;
    scatter.update = sample_and_scatter;
    return run_scatter(ctx, &scatter, should_sample_copy(ctx, &scatter.loop.table, n));
}
