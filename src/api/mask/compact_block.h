/* Planning and running the compaction of one column of a block. */
#pragma once

#include "api/mask/strategies.h"
#include "cursor/positions.h"
#include "driver/output.h"
#include "kernels/compaction/compress.h"
#include "kernels/compaction/sparse.h"
#include "kernels/scalar/repeat_bits.h"

/* A block's positions, which the first column that needs them decodes. */
struct position_list {
    bool is_decoded;
    uint16_t positions[POSITION_LIST_LENGTH];
};

/* A block, and the statistics of its mask that all its columns share. */
struct selection {
    struct block block;
    size_t run_count; /* of selected elements, or SIZE_MAX if there are many */
    size_t column_count;
    struct position_list *list;
};

/* One column of a block. `dst` may overlap `src` from below, unless the block is non-temporal. */
struct column_range {
    uint8_t *dst;
    const uint8_t *src;
    size_t size;
    size_t readable; /* elements at `src`, at least those of the block */
};

/* Returns the runs in a padded bitmap, or SIZE_MAX if a sample suggests too many. */
size_t simdc_count_runs(const simdc_context *ctx, const uint8_t *bits, size_t n);

INLINE struct selection analyze_block(const struct block *block, size_t column_count,
                                      struct position_list *list) {
    size_t run_count = SIZE_MAX;
    if (block->n >= WORD_BITS && block->count == block->n)
        run_count = 1;
    else if (block->n >= WORD_BITS && block->count > block->ctx->tuning.run_search_cost)
        run_count = simdc_count_runs(block->ctx, block->bits, block->n);
    list->is_decoded = false;
    return (struct selection){*block, run_count, column_count, list};
}

/* Lanes of 16 bytes would read past the elements. */
INLINE size_t get_compressed_lane_size(size_t size) {
    return min_size(get_vector_lane_size(size), 8);
}

INLINE const struct size_kernels *get_size_kernels(const simdc_context *ctx, size_t size) {
    return &GET_KERNELS(ctx, compress)->by_size[size <= MAX_COMPRESSED_SIZE ? size : 0];
}

INLINE bool supports_compaction(enum compaction_strategy strategy,
                                const struct selection *selection, struct column_range column) {
    const struct size_kernels *kernels = get_size_kernels(selection->block.ctx, column.size);
    switch (strategy) {
    case COMPACT_VECTORS:
        return kernels->compress &&
               (uintptr_t)column.src - (uintptr_t)column.dst >= kernels->min_distance;
    case COMPACT_LANES:
        return !is_lane_size(column.size) &&
               column.size <= MAX_ELEMENT_LANES * get_compressed_lane_size(column.size);
    case COMPACT_POSITIONS: return selection->block.count <= MAX_POSITION_COUNT;
    case COMPACT_RUNS:
    case COMPACT_SET_BITS: return true;
    }
    return false;
}

/* The density from which vectors of a size that has them beat single elements. */
INLINE size_t get_vector_min_density(const struct block *block, size_t size) {
    const struct tuning *tuning = &block->ctx->tuning;
    const size_t density = tuning->vector_min_density.by_size[size];
    return block->non_temporal
               ? min_size(density, tuning->streaming_min_line_count * size * 256 / 64 / CACHE_LINE)
               : density;
}

INLINE bool should_copy_runs(const struct selection *selection, size_t size, bool uses_vectors) {
    const struct block *block = &selection->block;
    const struct tuning *tuning = &block->ctx->tuning;
    if (block->count == block->n)
        return true;
    const size_t shift = uses_vectors ? get_size_kernels(block->ctx, size)->lane_shift : 0;
    if (uses_vectors && size <= 8 && size << shift >= 32 &&
        has_density(block->count, block->n, tuning->runs_max_density))
        return false;
    return tuning->run_search_cost + selection->run_count * tuning->run_copy_cost <
           (uses_vectors ? block->n >> shift : block->count);
}

INLINE enum compaction_strategy choose_compaction(const struct selection *selection,
                                                  struct column_range column) {
    const struct block *block = &selection->block;
    const struct tuning *tuning = &block->ctx->tuning;
    RETURN_IF_FORCED(block->ctx, supports_compaction, selection, column);
    /* Less than a word has no time to amortize a choice, or a branch on its count. */
    const bool shares_positions = selection->column_count > 1 &&
                                  selection->column_count >= tuning->short_positions_min_columns;
    if (block->n < WORD_BITS && shares_positions)
        return COMPACT_POSITIONS;
    if (block->n < WORD_BITS && supports_compaction(COMPACT_VECTORS, selection, column))
        return COMPACT_VECTORS;
    const bool is_short = block->n <= tuning->set_bits_max_length && !shares_positions;
    /* In halves: a list of positions costs each column less, the more columns share it. */
    const size_t weight =
        is_short ? 2 : 1 + min_size(selection->column_count, tuning->shared_positions_max_columns);
    if (is_short && block->count < tuning->set_bits_max_count)
        return COMPACT_SET_BITS;
    const bool uses_vectors = supports_compaction(COMPACT_VECTORS, selection, column) &&
                              (has_density(2 * block->count, block->n,
                                           weight * get_vector_min_density(block, column.size)) ||
                               !supports_compaction(COMPACT_POSITIONS, selection, column));
    if (UNLIKELY(selection->run_count != SIZE_MAX) &&
        should_copy_runs(selection, column.size, uses_vectors))
        return COMPACT_RUNS;
    if (LIKELY(uses_vectors))
        return COMPACT_VECTORS;
    if (is_short)
        return COMPACT_SET_BITS;
    const size_t lane_size = get_compressed_lane_size(column.size);
    return !get_size_kernels(block->ctx, column.size)->compress &&
                   supports_compaction(COMPACT_LANES, selection, column) &&
                   has_density(2 * block->count, block->n,
                               weight * (column.size >> find_lowest_bit(lane_size)) *
                                   tuning->vector_min_density.by_size[lane_size])
               ? COMPACT_LANES
               : COMPACT_POSITIONS;
}

struct vector_compaction {
    compress_kernel *compress;
    const uint8_t *src, *bits;
    size_t size, capacity, readable;
};

INLINE uint8_t *compress_range(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct vector_compaction *compaction = arguments;
    return compaction->compress(dst, compaction->src + first * compaction->size,
                                compaction->bits + first / 8, end - first, compaction->capacity,
                                compaction->readable - first);
}

/* Compacts `n` elements under `bits`, and writes at most `capacity`. Returns the end of the result.
 */
INLINE uint8_t *compact_vectors(const struct block *block, struct column_range column,
                                const uint8_t *bits, size_t n, size_t capacity) {
    struct vector_compaction compaction = {get_size_kernels(block->ctx, column.size)->compress,
                                           column.src,
                                           bits,
                                           column.size,
                                           capacity,
                                           column.readable};
    return WRITE_OUTPUT(block, column.dst, compress_range, &compaction, n, column.size, WORD_BITS,
                        {{column.src, column.size}});
}

struct position_compaction {
    const struct sparse_kernels *kernels;
    const uint8_t *src;
    const uint16_t *positions;
    size_t size;
};

INLINE uint8_t *copy_position_range(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct position_compaction *compaction = arguments;
    return compaction->kernels->copy_positions(dst, compaction->src, compaction->positions + first,
                                               end - first, compaction->size);
}

INLINE void compact_positions(struct block block, struct position_list *list,
                              struct column_range column) {
    if (!list->is_decoded)
        decode_positions(block.ctx, list->positions, block.bits, block.n, block.count);
    list->is_decoded = true;
    struct position_compaction compaction = {GET_KERNELS(block.ctx, sparse), column.src,
                                             list->positions, column.size};
    /* Staging prefetches every line of the source, so it is only for blocks that read most. */
    block.non_temporal =
        block.non_temporal && block.count * 2 * CACHE_LINE >= block.n * column.size;
    WRITE_OUTPUT(&block, column.dst, copy_position_range, &compaction, block.count, column.size, 1,
                 {{column.src, block.non_temporal ? block.n * column.size / block.count : 0}});
}

/* It overwrites `list`. */
void simdc_compact_runs(const struct block *block, struct position_list *list, uint8_t *dst,
                        const uint8_t *src, size_t size);
void simdc_compact_lanes(const struct block *block, uint8_t *dst, const uint8_t *src, size_t size);

/* Writes exactly the block's selected elements. */
INLINE void compact_column(const struct selection *selection, struct column_range column) {
    const struct block *block = &selection->block;
    const enum compaction_strategy strategy = choose_compaction(selection, column);
    if (LIKELY(strategy == COMPACT_VECTORS))
        compact_vectors(block, column, block->bits, block->n, block->count);
    else if (strategy == COMPACT_POSITIONS)
        compact_positions(*block, selection->list, column);
    else if (strategy == COMPACT_SET_BITS)
        GET_KERNELS(block->ctx, sparse)
            ->copy_set_bits(column.dst, column.src, block->bits, block->n, column.size);
    else if (strategy == COMPACT_RUNS)
        simdc_compact_runs((struct block[]){*block}, selection->list, column.dst, column.src,
                           column.size);
    else
        simdc_compact_lanes((struct block[]){*block}, column.dst, column.src, column.size);
}
