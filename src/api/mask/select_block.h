/* Planning and running the select of a block. */
#pragma once

#include "api/mask/strategies.h"
#include "common/operand.h"
#include "cursor/positions.h"
#include "driver/output.h"
#include "kernels/elementwise/blend.h"
#include "kernels/scalar/repeat_bits.h"

struct select {
    uint8_t *dst;
    struct operand if_true, if_false;
    size_t size;
    const uint8_t *bits;     /* for FUSE_BITMAP */
    const struct link *link; /* for FUSE_PREDICATE */
};

INLINE struct select advance_select(const struct select *select, size_t count) {
    return (struct select){select->dst + count * select->size,
                           advance_operand(select->if_true, count),
                           advance_operand(select->if_false, count), select->size};
}

/* One side is copied whole and patched from the other, which the copy must not overwrite. */
INLINE bool patches_false_side(const struct block *block, const struct select *select) {
    return select->dst == select->if_true.data ||
           (select->dst != select->if_false.data && 2 * block->count > block->n);
}

INLINE size_t count_patches(const struct block *block, const struct select *select) {
    return patches_false_side(block, select) ? block->n - block->count : block->count;
}

INLINE bool supports_selection(enum selection_strategy strategy, const struct block *block,
                               const struct select *select) {
    const size_t lane_size = get_vector_lane_size(select->size);
    switch (strategy) {
    case SELECT_VECTORS: return select->size == lane_size;
    /* A scalar does not repeat as its lanes do. */
    case SELECT_LANES:
        return select->size != lane_size && select->size <= MAX_ELEMENT_LANES * lane_size &&
               select->if_true.stride && select->if_false.stride;
    case SELECT_PATCHES: return count_patches(block, select) <= MAX_POSITION_COUNT;
    }
    return false;
}

INLINE enum selection_strategy choose_selection(const struct block *block,
                                                const struct select *select) {
    RETURN_IF_FORCED(block->ctx, supports_selection, block, select);
    const bool has_vectors = supports_selection(SELECT_VECTORS, block, select);
    /* A short block has no time to amortize a list of positions. */
    if (has_vectors && block->n < WORD_BITS)
        return SELECT_VECTORS;
    const size_t patch_count = count_patches(block, select);
    if (!patch_count ||
        (!block->non_temporal &&
         patch_count * block->ctx->tuning.select_patch_min_bytes < block->n * select->size))
        return SELECT_PATCHES;
    return has_vectors ? SELECT_VECTORS
           : supports_selection(SELECT_LANES, block, select) &&
                   GET_KERNELS(block->ctx, blend)->has_fast_lane_masks
               ? SELECT_LANES
               : SELECT_PATCHES;
}

struct blending {
    blend_kernel *blend;
    struct operand if_true, if_false;
    const uint8_t *bits;
    size_t size;
};

INLINE uint8_t *blend_range(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct blending *blending = arguments;
    blending->blend(dst, advance_operand(blending->if_true, first),
                    (struct operand[]){advance_operand(blending->if_false, first)},
                    blending->bits + first / 8, end - first);
    return dst + (end - first) * blending->size;
}

/* Blends `n` elements of a vector size. */
INLINE void select_vectors(const struct block *block, struct select range, const uint8_t *bits,
                           size_t n) {
    struct blending blending = {GET_KERNELS(block->ctx, blend)->blend[range.size], range.if_true,
                                range.if_false, bits, range.size};
    WRITE_OUTPUT(block, range.dst, blend_range, &blending, n, range.size, WORD_BITS);
}

void simdc_select_lanes(const struct block *block, const struct select *range);
void simdc_select_patches(const struct block *block, const struct select *range);

INLINE int64_t select_block(const void *arguments, struct block *block) {
    const struct select range = advance_select(arguments, block->first);
    const enum selection_strategy strategy = choose_selection(block, &range);
    if (LIKELY(strategy == SELECT_VECTORS))
        select_vectors(block, range, block->bits, block->n);
    else
        (strategy == SELECT_LANES ? simdc_select_lanes : simdc_select_patches)(
            (struct block[]){*block}, (struct select[]){range});
    return 0;
}
