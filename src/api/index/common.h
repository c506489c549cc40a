/* The parts of validation, planning and execution that the operations on an index share. */
#pragma once

#include "api/index/strategies.h"
#include "cursor/index.h"
#include "driver/job.h"
#include "kernels/index/patterns.h"

INLINE bool is_packed(const struct table *table) {
    return LIKELY(table->stride == table->size);
}

/* `array` receives the table's extent, which includes the gaps between strided elements. */
[[nodiscard]] INLINE int64_t check_table(const simdc_context *ctx, struct table *table,
                                         struct array *array, const void *data, size_t length,
                                         size_t size, size_t stride) {
    REQUIRE(ctx, LIKELY(!stride) || stride >= size, "index.table_stride", stride,
            "0, or at least `size`");
    table->data = (uint8_t *)data;
    table->length = length;
    table->size = size;
    table->stride = stride ? stride : size;
    table->is_padded = false;
    if (LIKELY(!stride))
        return check_array(ctx, array, "table", data, length, size);
    return check_strided_array(ctx, array, "table", data, length, size,
                               (ptrdiff_t)min_size(stride, PTRDIFF_MAX));
}

/* Returns the first position whose index is SIMDC_ERANGE, or `n`. It resolves every block. */
size_t simdc_find_bad_position(const simdc_context *ctx, const struct index *index);

/* The same, but it only resolves if it must. It sets `is_in_range` if it finds that to hold. */
INLINE size_t find_bad_position(const simdc_context *ctx, struct index *index) {
    if (!can_be_out_of_range(&index->rule))
        return index->n;
    const size_t position = count_leading_in_range(ctx, index, 0, index->n);
    index->is_in_range = position == index->n;
    if (LIKELY(index->is_in_range) || (index->rule.bounds == SIMDC_CHECK && !index->mask))
        return position;
    return simdc_find_bad_position(ctx, index);
}

/* Returns SIMDC_ERANGE, and reports the first index that is out of range. */
[[nodiscard, gnu::cold]] int64_t simdc_reject_index(const simdc_context *ctx,
                                                    const struct index *index);

/* For an operation that updates existing data, and so must fail before its first store. */
[[nodiscard]] INLINE int64_t check_index_range(const simdc_context *ctx, struct index *index) {
    return LIKELY(find_bad_position(ctx, index) == index->n) ? 0 : simdc_reject_index(ctx, index);
}

/* How the blocks of a job get their indices. */
enum index_access : uint8_t {
    ACCESS_RESOLVED,
    ACCESS_SPECULATIVE, /* A kernel checks the caller's, and the block is resolved if that fails. */
    ACCESS_DIRECT,      /* They are valid, or a kernel that finds otherwise fails the call. */
};

/* For a kernel that checks indices, and supports their width. */
INLINE enum index_access choose_checked_access(const struct index *index) {
    const struct index_rule *rule = &index->rule;
    /* A kernel reads indices as unsigned, so the table must not be long enough for negative ones.
     */
    if (UNLIKELY(index->mask) || UNLIKELY(!rule->length) ||
        (UNLIKELY(rule->is_signed) && rule->length > get_sign_bit(rule->width)))
        return ACCESS_RESOLVED;
    if (LIKELY(rule->bounds == SIMDC_CHECK) || rule->bounds == SIMDC_TRUST)
        return ACCESS_DIRECT;
    return rule->bounds == SIMDC_FROM_END ? ACCESS_SPECULATIVE : ACCESS_RESOLVED;
}

INLINE struct job make_index_job(const simdc_context *ctx, const struct index *index,
                                 enum index_access access, enum job_mode mode) {
    return (struct job){
        .ctx = ctx,
        .n = index->n,
        .mode = mode,
        .mask = index->mask,
        .block_length = access == ACCESS_DIRECT ? BLOCK_LENGTH : INDEX_BLOCK_LENGTH,
    };
}

/* For a call from an INLINE block function. Copying the whole struct would keep it in memory. */
INLINE struct block copy_block(const struct block *block) {
    return (struct block){block->ctx,  block->first, block->n,
                          block->bits, block->count, .non_temporal = block->non_temporal};
}

/* The caller's own indices from position `first`. */
INLINE struct indices get_direct_indices(const struct index *index, size_t first) {
    return (struct indices){index->data + first * index->rule.width, index->rule.width};
}

[[nodiscard]] INLINE int64_t resolve_block(const struct index *index, const struct block *block,
                                           struct index_block *resolved) {
    resolved->first = block->first;
    resolved->n = block->n;
    resolved->bits = block->bits;
    resolved->count = block->bits ? block->count : block->n;
    return simdc_resolve_indices(block->ctx, index, resolved);
}

INLINE bool should_sample(const simdc_context *ctx, size_t n) {
    return UNLIKELY(n >= ctx->tuning.index_sample_min_length);
}

/* For a gather or a scatter, which gain nothing from the order of indices into a short table. */
INLINE bool should_sample_copy(const simdc_context *ctx, const struct table *table, size_t n) {
    return should_sample(ctx, n) && table->length >= ctx->tuning.ordered_table_min_length;
}

INLINE enum index_order sample_order(const simdc_context *ctx, const struct index_loop *loop,
                                     size_t n, bool is_worthwhile) {
    if (!is_worthwhile)
        return ORDER_SCATTERED;
    return GET_KERNELS(ctx, patterns)->sample_order(loop->indices, n, loop->table.stride);
}

INLINE bool exceeds_cache(const simdc_context *ctx, const struct table *table) {
    return table->length * table->stride >= ctx->tuning.table_prefetch_min_bytes;
}

/* Returns the `prefetch_end` of a loop in which `readable_count` iterations have an index. */
INLINE size_t choose_prefetch_end(const simdc_context *ctx, const struct table *table,
                                  enum index_order order, size_t readable_count) {
    constexpr size_t LOOK_AHEAD = TABLE_PREFETCH_DISTANCE + UNROLL_COUNT - 1;
    /* Beside the copy of a large element, a needless prefetch costs little. */
    const bool may_miss = order == ORDER_SCATTERED || (order == ORDER_ASCENDING && table->size > 8);
    return UNLIKELY(readable_count > LOOK_AHEAD) && may_miss && exceeds_cache(ctx, table)
               ? readable_count - LOOK_AHEAD
               : 0;
}

/* Gives a loop whose table is set the caller's own indices, in no known order. */
INLINE void init_direct_loop(const simdc_context *ctx, struct index_loop *loop,
                             const struct index *index) {
    loop->indices = get_direct_indices(index, 0);
    loop->positions = nullptr;
    loop->prefetch_end = choose_prefetch_end(ctx, &loop->table, ORDER_SCATTERED, index->n);
}

/* Runs `n` iterations in order: `run_kernel` on each run whose indices rise by `increment`, 0 or 1,
 * and `kernel` on the others. Returns false if a kernel does. */
bool simdc_split_off_runs(const simdc_context *ctx, const struct index_loop *loop, size_t n,
                          index_kernel *kernel, index_kernel *run_kernel, size_t increment);

/* Runs a kernel that takes `positions` on the `count` indices that a padded bitmap selects. */
void simdc_run_on_selected(const simdc_context *ctx, const struct index_loop *loop,
                           index_kernel *kernel, const uint8_t *bits, size_t n, size_t count);
