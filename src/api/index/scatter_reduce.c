/* Each table element takes its updates in order. In memory, each waits for the store of the
 * previous one, so the strategies for indices that repeat accumulate in registers. */
#include "api/index/scatter.h"
#include "cursor/positions.h"
#include "kernels/index/histogram.h"
#include "kernels/scalar/indexed.h"

INLINE bool supports_reduce(enum reduce_strategy strategy, const simdc_context *ctx,
                            const struct index_loop *loop) {
    const struct histogram_kernels *histogram = GET_KERNELS(ctx, histogram);
    const struct table *table = &loop->table;
    const bool is_add = LIKELY(loop->typed_op.op == SIMDC_ADD);
    const bool is_integer_add = is_add && !is_float(loop->typed_op.type);
    switch (strategy) {
    case REDUCE_SINGLY: return true;
    case REDUCE_PACKED_ADD: return is_add && is_packed(table) && table->size >= 4;
    case REDUCE_COUNT_BY_ELEMENT:
        return is_integer_add && !loop->src.stride && table->length <= histogram->max_count_length;
    case REDUCE_SUM_BY_ELEMENT:
        return is_integer_add && loop->src.stride >= 4 &&
               table->length * table->size <= histogram->max_sum_bytes;
    default: return false;
    }
}

INLINE enum reduce_strategy choose_reduce(const simdc_context *ctx, const struct index_loop *loop,
                                          size_t n) {
    RETURN_IF_FORCED(ctx, supports_reduce, ctx, loop);
    if (UNLIKELY(n >= ctx->tuning.reduce_by_element_min_length)) {
        if (supports_reduce(REDUCE_COUNT_BY_ELEMENT, ctx, loop))
            return REDUCE_COUNT_BY_ELEMENT;
        if (supports_reduce(REDUCE_SUM_BY_ELEMENT, ctx, loop))
            return REDUCE_SUM_BY_ELEMENT;
    }
    return LIKELY(supports_reduce(REDUCE_PACKED_ADD, ctx, loop)) ? REDUCE_PACKED_ADD
                                                                 : REDUCE_SINGLY;
}

INLINE void plan_reduce(const simdc_context *ctx, struct scatter *scatter) {
    const struct index_loop *loop = &scatter->loop;
    const enum reduce_strategy strategy = choose_reduce(ctx, loop, scatter->index.n);
    scatter->kernel = scatter->selected_kernel =
        strategy != REDUCE_SINGLY && supports_reduce(REDUCE_PACKED_ADD, ctx, loop)
            ? simdc_packed_adds[loop->typed_op.type - SIMDC_U32][!loop->src.stride]
            : simdc_reduce_singly;
    if (strategy == REDUCE_COUNT_BY_ELEMENT)
        scatter->kernel = GET_KERNELS(ctx, histogram)->count;
    if (strategy == REDUCE_SUM_BY_ELEMENT)
        scatter->kernel = GET_KERNELS(ctx, histogram)->sum;
}

/* For iterations whose indices are all equal. */
static bool fold_run(const struct index_loop *loop, size_t first, size_t end) {
    const size_t i = loop->positions ? loop->positions[first] : first;
    simdc_fold_elements(loop, first, end, load_index(loop->indices.data, i, loop->indices.width));
    return true;
}

static void fold_heavy_hitter(const simdc_context *ctx, const struct index_loop *loop, size_t n,
                              size_t index, index_kernel *selected_kernel) {
    uint8_t bits[BLOCK_BITMAP_BYTES];
    const size_t count = GET_KERNELS(ctx, patterns)->mark_equal(bits, loop->indices, n, index);
    if (loop->src.stride)
        simdc_run_on_selected(ctx, loop, fold_run, bits, n, count);
    else if (count)
        simdc_fold_elements(loop, 0, count, index);
    GET_KERNELS(ctx, bitmap)->copy(bits, bits, 0, n, true);
    simdc_run_on_selected(ctx, loop, selected_kernel, bits, n, n - count);
}

INLINE bool supports_pattern(enum pattern_strategy strategy) {
    return strategy == PATTERN_NONE || strategy == PATTERN_RUNS || strategy == PATTERN_HEAVY_HITTER;
}

INLINE enum pattern_strategy choose_pattern(const simdc_context *ctx, enum index_order order,
                                            struct heavy_hitter hitter) {
    RETURN_IF_FORCED(ctx, supports_pattern);
    if (order == ORDER_EQUAL)
        return PATTERN_RUNS;
    return has_density(hitter.sample_count, HEAVY_HITTER_SAMPLE_LENGTH,
                       ctx->tuning.heavy_hitter_min_density)
               ? PATTERN_HEAVY_HITTER
               : PATTERN_NONE;
}

static void sample_and_reduce(const simdc_context *ctx, const struct scatter *scatter,
                              struct index_loop *loop, size_t n, size_t readable_count) {
    const enum index_order order = sample_order(ctx, loop, n, should_sample(ctx, n));
    struct heavy_hitter hitter = {};
    /* The kernels that compare by element take the same time whatever the indices are. */
    if (n >= ctx->tuning.heavy_hitter_min_length && scatter->kernel == scatter->selected_kernel)
        hitter = GET_KERNELS(ctx, patterns)->sample_heavy_hitter(loop->indices, n);
    loop->prefetch_end = choose_prefetch_end(ctx, &loop->table, order, readable_count);
    switch (choose_pattern(ctx, order, hitter)) {
    case PATTERN_RUNS: simdc_split_off_runs(ctx, loop, n, scatter->kernel, fold_run, 0); break;
    case PATTERN_HEAVY_HITTER:
        fold_heavy_hitter(ctx, loop, n, hitter.index, scatter->selected_kernel);
        break;
    default: scatter->kernel(loop, 0, n);
    }
}

int64_t simdc_scatter_reduce(const simdc_context *ctx, void *table, size_t length, const void *src,
                             size_t n, uint32_t type, uint32_t op, const simdc_index *index,
                             uint32_t flags) {
    ctx = resolve_context(ctx);
    REQUIRE(ctx, is_numeric(type), "type", type, "a numeric type");
    REQUIRE(ctx, supports_op(op, type), "op", op, "an op that `type` supports");
    struct scatter scatter;
    scatter.loop.typed_op = TYPED_OP(type, op);
    struct mask mask;
    TRY(check_scatter(ctx, &scatter, &mask, table, length, src, n, get_type_size(type), index,
                      flags));
    plan_reduce(ctx, &scatter);
    scatter.update = sample_and_reduce;
    return run_scatter(ctx, &scatter, should_sample(ctx, n));
}
