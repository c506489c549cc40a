#include "kernels/index/gather.h"
#include "api/index/common.h"
#include "cursor/positions.h"
#include "driver/output.h"
#include "kernels/elementwise/blend.h"
#include "kernels/index/gather_rounded.h"
#include "kernels/index/lookup.h"
#include "kernels/memory/fill.h"
#include "kernels/scalar/indexed.h"
#include "kernels/scalar/pack.h"

static constexpr size_t MAX_PADDED_TABLE_BYTES = 4096;

struct gather {
    struct index_loop loop; /* of the whole call, with the caller's indices */
    struct index index;
    const uint8_t *fill;
    enum gather_strategy strategy;
    enum index_access access;
    bool plans_blocks; /* A block may need resolving or sampling. */
};

union table_copy {
    struct lookup_table lookup;
    uint8_t padded[MAX_PADDED_TABLE_BYTES + MAX_ROUNDED_SIZE];
};

INLINE bool supports_gather(enum gather_strategy strategy, const simdc_context *ctx,
                            const struct table *table) {
    const size_t size = table->size;
    const bool is_power_of_two = !(size & (size - 1));
    switch (strategy) {
    case GATHER_SINGLY: return true;
    case GATHER_PACKED: return is_packed(table) && is_vector_size(size);
    case GATHER_INSTRUCTION:
        return GET_KERNELS(ctx, gather)->instruction && is_packed(table) &&
               (size == 4 || size == 8) && table->length <= INT32_MAX;
    case GATHER_ROUNDED:
        /* The gaps of a strided table must not be read. */
        return size > 2 && size <= MAX_ROUNDED_SIZE &&
               (is_packed(table) ? table->length > 1 : is_power_of_two);
    case GATHER_PADDED:
        return !is_power_of_two && size < MAX_ROUNDED_SIZE && is_packed(table) &&
               table->length * size - 1 < MAX_PADDED_TABLE_BYTES;
    case GATHER_LOOKUP:
        const struct lookup_kernels *lookup = GET_KERNELS(ctx, lookup);
        return table->length - 1 < MAX_LOOKUP_LENGTH && is_lane_size(size) &&
               (((table->length - 1) | (lookup->chunk_length - 1)) + 1) * size <= lookup->max_bytes;
    default: return false;
    }
}

INLINE enum gather_strategy choose_gather(const simdc_context *ctx, const struct table *table,
                                          size_t n, bool has_byte_indices) {
    RETURN_IF_FORCED(ctx, supports_gather, ctx, table);
    if (UNLIKELY(n >= ctx->tuning.table_copy_min_length) && n >= table->length) {
        if (supports_gather(GATHER_LOOKUP, ctx, table) &&
            (has_byte_indices ||
             table->length <= GET_KERNELS(ctx, lookup)->max_length_for_wide_indices))
            return GATHER_LOOKUP;
        if (supports_gather(GATHER_PADDED, ctx, table) && n >= table->length * table->size)
            return GATHER_PADDED;
    }
    if (UNLIKELY(!supports_gather(GATHER_PACKED, ctx, table)))
        return supports_gather(GATHER_ROUNDED, ctx, table) ? GATHER_ROUNDED : GATHER_SINGLY;
    return UNLIKELY(table->length * table->size >= ctx->tuning.gather_instruction_min_bytes) &&
                   !exceeds_cache(ctx, table) && supports_gather(GATHER_INSTRUCTION, ctx, table)
               ? GATHER_INSTRUCTION
               : GATHER_PACKED;
}

INLINE index_kernel *get_gather_kernel(const simdc_context *ctx, enum gather_strategy strategy,
                                       const struct index_loop *loop) {
    const struct gather_kernels *kernels = GET_KERNELS(ctx, gather);
    if (LIKELY(strategy == GATHER_PACKED))
        return kernels->packed[find_lowest_bit(loop->table.size)][loop->indices.width / 8];
    return strategy == GATHER_LOOKUP        ? GET_KERNELS(ctx, lookup)->gather
           : strategy == GATHER_INSTRUCTION ? kernels->instruction
           : strategy == GATHER_SINGLY      ? simdc_gather_singly
                                            : GET_KERNELS(ctx, gather_rounded)->gather;
}

/* Redirects `table` to a packed copy. */
NOINLINE static void copy_table(const simdc_context *ctx, struct table *table,
                                union table_copy *copy, enum gather_strategy strategy) {
    if (is_packed(table))
        memcpy(copy, table->data, table->length * table->size);
    else
        simdc_pack_lanes((uint8_t *)copy, table->data, (ptrdiff_t)table->stride, table->length,
                         table->size);
    if (strategy == GATHER_LOOKUP)
        GET_KERNELS(ctx, lookup)->split_planes(&copy->lookup, table->length, table->size);
    *table = (struct table){(uint8_t *)copy, table->length, table->size, table->size, true};
}

INLINE bool supports_pattern(enum pattern_strategy strategy, const simdc_context *ctx,
                             const struct index_loop *loop) {
    const struct table *table = &loop->table;
    const bool is_copyable = is_packed(table) && loop->indices.width >= 4;
    return strategy == PATTERN_NONE || (strategy == PATTERN_RUNS && is_copyable) ||
           (strategy == PATTERN_WINDOWS && is_copyable && is_lane_size(table->size) &&
            table->size <= GET_KERNELS(ctx, gather)->max_window_size &&
            table->length >= MAX_WINDOW_LENGTH && table->length <= UINT32_MAX);
}

INLINE enum pattern_strategy choose_pattern(const simdc_context *ctx, const struct index_loop *loop,
                                            enum index_order order) {
    RETURN_IF_FORCED(ctx, supports_pattern, ctx, loop);
    const enum pattern_strategy preferred = order == ORDER_CONSECUTIVE ? PATTERN_RUNS
                                            : order == ORDER_NEARBY || order == ORDER_EQUAL
                                                ? PATTERN_WINDOWS
                                                : PATTERN_NONE;
    return supports_pattern(preferred, ctx, loop) ? preferred : PATTERN_NONE;
}

INLINE bool supports_stores(enum gather_store_strategy strategy, const simdc_context *ctx,
                            const struct index_loop *loop) {
    const size_t size = loop->table.size;
    return strategy == GATHER_STAGED ||
           (strategy == GATHER_NON_TEMPORAL && GET_KERNELS(ctx, gather)->non_temporal &&
            is_packed(&loop->table) && (size == 4 || size == 8) && loop->indices.width >= 4 &&
            !((uintptr_t)loop->dst & (size - 1)));
}

INLINE enum gather_store_strategy choose_stores(const simdc_context *ctx,
                                                const struct index_loop *loop,
                                                enum gather_strategy strategy,
                                                enum pattern_strategy pattern) {
    RETURN_IF_FORCED(ctx, supports_stores, ctx, loop);
    return strategy == GATHER_PACKED && pattern == PATTERN_NONE &&
                   supports_stores(GATHER_NON_TEMPORAL, ctx, loop)
               ? GATHER_NON_TEMPORAL
               : GATHER_STAGED;
}

static bool gather_run(const struct index_loop *loop, size_t first, size_t end) {
    const struct table *table = &loop->table;
    const uint64_t start = load_index(loop->indices.data, first, loop->indices.width);
    if (start >= table->length || end - first > table->length - start)
        return false;
    memcpy(loop->dst + first * table->size, table->data + start * table->size,
           (end - first) * table->size);
    return true;
}

/* The plan and the progress of one block. */
struct gather_output {
    const simdc_context *ctx;
    struct index_loop *loop;
    index_kernel *kernel;
    enum pattern_strategy pattern;
    bool is_in_range;
};

static uint8_t *write_elements(uint8_t *dst, void *arguments, size_t first, size_t end) {
    struct gather_output *output = arguments;
    struct index_loop *loop = output->loop;
    const size_t n = end - first;
    loop->dst = dst;
    output->is_in_range &=
        output->pattern == PATTERN_RUNS
            ? simdc_split_off_runs(output->ctx, loop, n, output->kernel, gather_run, 1)
            : output->kernel(loop, 0, n);
    loop->indices.data += n * loop->indices.width;
    loop->prefetch_end -= min_size(loop->prefetch_end, n);
    return dst + n * loop->table.size;
}

/* Writes every element of a block. Returns false if an index is out of range. */
static bool sample_and_gather(const struct gather *gather, const struct block *block,
                              struct indices indices, size_t readable_count) {
    const simdc_context *ctx = block->ctx;
    const struct table *table = &gather->loop.table;
    struct index_loop loop = gather->loop;
    loop.indices = indices;
    loop.dst += block->first * table->size;
    const enum index_order order = sample_order(
        ctx, &loop, block->n, indices.width >= 4 && should_sample_copy(ctx, table, block->n));
    loop.prefetch_end = choose_prefetch_end(ctx, table, order, readable_count);
    const enum pattern_strategy pattern = choose_pattern(ctx, &loop, order);
    if (block->non_temporal &&
        choose_stores(ctx, &loop, gather->strategy, pattern) == GATHER_NON_TEMPORAL)
        return GET_KERNELS(ctx, gather)->non_temporal(&loop, 0, block->n);
    index_kernel *kernel = pattern == PATTERN_WINDOWS
                               ? GET_KERNELS(ctx, gather)->window
                               : get_gather_kernel(ctx, gather->strategy, &loop);
    struct gather_output output = {ctx, &loop, kernel, pattern, .is_in_range = true};
    WRITE_OUTPUT(block, loop.dst, write_elements, &output, .n = block->n, .item_bytes = table->size,
                 .multiple = UNROLL_COUNT, .inputs = {{indices.data, indices.width}});
    return output.is_in_range;
}

INLINE bool supports_masked_gather(enum masked_gather_strategy strategy,
                                   const struct gather *gather, size_t count) {
    return strategy == GATHER_SELECTED || (strategy == GATHER_ALL_THEN_FILL && gather->fill &&
                                           is_vector_size(gather->loop.table.size) && count);
}

INLINE enum masked_gather_strategy choose_masked_gather(const simdc_context *ctx,
                                                        const struct gather *gather, size_t n,
                                                        size_t count) {
    RETURN_IF_FORCED(ctx, supports_masked_gather, gather, count);
    const size_t density = gather->strategy == GATHER_LOOKUP ? ctx->tuning.look_up_all_min_density
                                                             : ctx->tuning.gather_all_min_density;
    return supports_masked_gather(GATHER_ALL_THEN_FILL, gather, count) &&
                   has_density(count, n, density) && !exceeds_cache(ctx, &gather->loop.table)
               ? GATHER_ALL_THEN_FILL
               : GATHER_SELECTED;
}

NOINLINE static int64_t plan_and_gather_block(const struct gather *gather, struct block block) {
    const simdc_context *ctx = block.ctx;
    const struct index *index = &gather->index;
    if (gather->access != ACCESS_RESOLVED &&
        sample_and_gather(gather, &block, get_direct_indices(index, block.first),
                          index->n - block.first))
        return 0;
    if (gather->access == ACCESS_DIRECT)
        return SIMDC_ERANGE;
    struct index_block resolved;
    TRY(resolve_block(index, &block, &resolved));
    const size_t size = gather->loop.table.size;
    uint8_t *dst = gather->loop.dst + block.first * size;
    const bool is_masked = resolved.count < block.n;
    if (is_masked &&
        choose_masked_gather(ctx, gather, block.n, resolved.count) == GATHER_SELECTED) {
        if (gather->fill)
            GET_KERNELS(ctx, fill)->fill(dst, gather->fill, block.n, size);
        simdc_run_on_selected(ctx, &(struct index_loop){gather->loop.table, resolved.indices, dst},
                              simdc_gather_singly, resolved.bits, block.n, resolved.count);
        return 0;
    }
    block.non_temporal &= !is_masked;
    sample_and_gather(gather, &block, resolved.indices, resolved.readable_count);
    if (is_masked)
        GET_KERNELS(ctx, blend)
            ->blend[size](dst, (struct operand){dst, size}, &(struct operand){gather->fill},
                          resolved.bits, block.n);
    return 0;
}

INLINE int64_t gather_block(const void *arguments, struct block *block) {
    const struct gather *gather = arguments;
    if (UNLIKELY(gather->plans_blocks) || block->non_temporal)
        return plan_and_gather_block(gather, copy_block(block));
    index_kernel *kernel = get_gather_kernel(block->ctx, gather->strategy, &gather->loop);
    return kernel(&gather->loop, block->first, block->first + block->n) ? 0 : SIMDC_ERANGE;
}

INLINE void plan_gather(const simdc_context *ctx, struct gather *gather, union table_copy *copy) {
    const struct index *index = &gather->index;
    struct table *table = &gather->loop.table;
    enum index_access access = choose_checked_access(index);
    const bool has_bytes = UNLIKELY(index->rule.width == 1);
    /* No bounds make an unsigned index larger, so it cannot refer to the rest of a longer table. */
    if (has_bytes && !index->rule.is_signed)
        table->length = min_size(table->length, MAX_LOOKUP_LENGTH);
    const enum gather_strategy strategy =
        choose_gather(ctx, table, index->n, has_bytes && access != ACCESS_RESOLVED);
    if (UNLIKELY(index->rule.width < 4) && !(has_bytes && strategy == GATHER_LOOKUP))
        access = ACCESS_RESOLVED;
    init_direct_loop(ctx, &gather->loop, index);
    gather->strategy = strategy;
    gather->access = access;
    gather->plans_blocks = access != ACCESS_DIRECT || should_sample_copy(ctx, table, index->n);
    if (strategy == GATHER_PADDED || strategy == GATHER_LOOKUP)
        copy_table(ctx, table, copy, strategy);
}

int64_t simdc_gather(const simdc_context *ctx, void *dst, size_t n, const void *table,
                     size_t length, size_t size, const simdc_index *index, const void *fill) {
    ctx = resolve_context(ctx);
    struct gather gather;
    gather.loop.dst = dst;
    gather.loop.src = (struct operand){};
    gather.loop.typed_op = (struct typed_op){};
    gather.fill = fill;
    struct mask mask;
    struct array input;
    struct array output;
    TRY(lower_index(ctx, &gather.index, &mask, n, length, index));
    TRY(check_table(ctx, &gather.loop.table, &input, table, length, size, index->table_stride));
    TRY(check_array(ctx, &output, "dst", dst, n, size));
    TRY(check_disjoint(ctx, output, input));
    if (UNLIKELY(fill))
        TRY(check_disjoint(ctx, output, make_array("fill", fill, size)));
    TRY(check_index_disjoint(ctx, &gather.index, output));
    if (UNLIKELY(gather.index.mask) && !fill)
        TRY(check_index_range(ctx, &gather.index));

    const size_t bytes = count_array_bytes(output) + n * gather.index.rule.width;

    union table_copy copy;
    plan_gather(ctx, &gather, &copy);
    struct job job = make_index_job(ctx, &gather.index, gather.access, JOB_INDEPENDENT);
    job.block_length = gather.plans_blocks ? job.block_length : 0;
    job.bytes =
        add_saturating(bytes, min_size(count_array_bytes(input), count_array_bytes(output)));
    job.allows_non_temporal = true;
    const int64_t result = RUN_JOB(job, gather_block, gather);
    if (UNLIKELY(result < 0))
        return simdc_reject_index(ctx, &gather.index);
    return (int64_t)n;
}
