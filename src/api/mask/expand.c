#include "kernels/compaction/expand.h"
#include "api/mask/column.h"
#include "api/mask/strategies.h"
#include "cursor/positions.h"
#include "driver/output.h"
#include "kernels/memory/fill.h"
#include "kernels/scalar/patch.h"
#include "kernels/scalar/repeat_bits.h"

struct expansion {
    uint8_t *dst;
    const uint8_t *src;
    size_t src_length, size;
    const uint8_t *fill; /* If it is nullptr, only selected elements may be stored to. */
};

/* `size` is a vector size. */
INLINE expand_kernel *get_expand_kernel(const simdc_context *ctx, size_t size,
                                        const uint8_t *fill) {
    const struct expand_kernels *kernels = GET_KERNELS(ctx, expand);
    return (fill ? kernels->fill : kernels->keep)[size];
}

INLINE bool supports_expansion(enum expansion_strategy strategy, const struct block *block,
                               size_t size, const uint8_t *fill) {
    const size_t lane_size = get_vector_lane_size(size);
    switch (strategy) {
    case EXPAND_VECTORS: return size == lane_size && get_expand_kernel(block->ctx, size, fill);
    case EXPAND_LANES:
        return size != lane_size && size <= MAX_ELEMENT_LANES * lane_size &&
               block->n <= BLOCK_LENGTH && get_expand_kernel(block->ctx, lane_size, fill) &&
               (!fill || has_equal_lanes(fill, size));
    case EXPAND_COPY: return block->count == block->n;
    case EXPAND_POSITIONS: return block->count <= MAX_POSITION_COUNT;
    }
    return false;
}

INLINE enum expansion_strategy choose_expansion(const struct block *block, size_t size,
                                                const uint8_t *fill) {
    RETURN_IF_FORCED(block->ctx, supports_expansion, block, size, fill);
    if (UNLIKELY(supports_expansion(EXPAND_COPY, block, size, fill)))
        return EXPAND_COPY;
    const size_t lane_size = get_vector_lane_size(size);
    const enum expansion_strategy dense = LIKELY(size == lane_size) ? EXPAND_VECTORS : EXPAND_LANES;
    const size_t min_density = (size >> find_lowest_bit(lane_size)) *
                               block->ctx->tuning.vector_min_density.by_size[lane_size];
    /* Vectors of 16 bytes and up outrun memory at any density, and a short block has no time to
     * amortize a list of positions. */
    const bool prefers_dense =
        block->n < WORD_BITS || has_density(block->count, block->n, min_density) ||
        (block->non_temporal && GET_KERNELS(block->ctx, expand)->vector_bytes[lane_size] >= 16) ||
        !supports_expansion(EXPAND_POSITIONS, block, size, fill);
    return LIKELY(prefers_dense && supports_expansion(dense, block, size, fill)) ? dense
                                                                                 : EXPAND_POSITIONS;
}

struct vector_expansion {
    expand_kernel *expand;
    const uint8_t *src; /* advances */
    const uint8_t *src_end, *bits, *fill;
    size_t size;
};

INLINE uint8_t *expand_range(uint8_t *dst, void *arguments, size_t first, size_t end) {
    struct vector_expansion *expansion = arguments;
    expansion->src = expansion->expand(dst, expansion->src, expansion->src_end,
                                       expansion->bits + first / 8, end - first, expansion->fill);
    return dst + (end - first) * expansion->size;
}

/* Expands `n` lanes of `lane_size` under `bits`. `range` starts at the block. */
INLINE void expand_vectors(const struct block *block, struct expansion range, const uint8_t *bits,
                           size_t n, size_t lane_size) {
    struct vector_expansion expansion = {get_expand_kernel(block->ctx, lane_size, range.fill),
                                         range.src,
                                         range.src + range.src_length * range.size,
                                         bits,
                                         range.fill,
                                         lane_size};
    WRITE_OUTPUT(block, range.dst, expand_range, &expansion, n, lane_size, WORD_BITS,
                 {{range.src, divide_round_up(lane_size * block->count, block->n)}});
}

NOINLINE static void expand_lanes(const struct block *block, const struct expansion *range) {
    const size_t lane_size = get_vector_lane_size(range->size);
    const size_t lane_count = range->size >> find_lowest_bit(lane_size);
    uint8_t repeated[REPEATED_BITMAP_BYTES];
    simdc_repeat_bits(repeated, block->bits, block->n, lane_count);
    expand_vectors(block, *range, repeated, block->n * lane_count, lane_size);
}

NOINLINE static void expand_positions(const struct block *block, const struct expansion *range) {
    uint16_t positions[POSITION_LIST_LENGTH];
    decode_positions(block->ctx, positions, block->bits, block->n, block->count);
    if (range->fill)
        GET_KERNELS(block->ctx, fill)->fill(range->dst, range->fill, block->n, range->size);
    simdc_patch_from_packed(range->dst, range->src, positions, block->count, range->size);
}

INLINE int64_t expand_block(const void *arguments, struct block *block) {
    const struct expansion *expansion = arguments;
    const size_t size = expansion->size;
    if (UNLIKELY(block->rank + block->count > expansion->src_length))
        return SIMDC_ECAPACITY;
    const struct expansion range = {expansion->dst + block->first * size,
                                    expansion->src + block->rank * size,
                                    expansion->src_length - block->rank, size, expansion->fill};
    const enum expansion_strategy strategy = choose_expansion(block, size, range.fill);
    if (LIKELY(strategy == EXPAND_VECTORS))
        expand_vectors(block, range, block->bits, block->n, size);
    else if (strategy == EXPAND_COPY)
        copy_output(block, range.dst, range.src, block->n * size);
    else
        (strategy == EXPAND_LANES ? expand_lanes : expand_positions)((struct block[]){*block},
                                                                     (struct expansion[]){range});
    return 0;
}

int64_t simdc_expand(const simdc_context *ctx, void *dst, size_t n, const void *src,
                     size_t src_length, size_t size, const simdc_mask *mask, const void *fill) {
    ctx = resolve_context(ctx);
    src_length = min_size(src_length, n);
    struct mask lowered;
    struct array output;
    struct array input;
    TRY(lower_mask(ctx, &lowered, n, mask));
    TRY(check_array(ctx, &output, "dst", dst, n, size));
    TRY(check_array(ctx, &input, "src", src, src_length, size));
    TRY(check_disjoint(ctx, output, input));
    TRY(check_disjoint(ctx, output, make_array("fill", fill, fill ? size : 0)));
    TRY(check_mask_in_place(ctx, &lowered, output, nullptr, size));
    /* A call that updates existing data has to find a short source before its first store. */
    const bool updates = !fill || lowered.reads_output;
    if (UNLIKELY(updates) && src_length < n && simdc_count_selected(ctx, &lowered) > src_length)
        return reject_capacity(ctx, "src_length", src_length);

    /* An empty source still needs an address for the kernels to count from. */
    const struct expansion expansion = {dst, src_length ? src : dst, src_length, size, fill};
    /* A longer fill would leave L1 before its selected elements are stored. */
    const struct job job = {ctx,
                            n,
                            count_array_bytes(output) + count_array_bytes(input) / 2,
                            lowered.reads_output ? JOB_SERIAL : JOB_PREFIX,
                            .allows_non_temporal = !updates,
                            .extends_sparse_blocks = !fill,
                            .mask = &lowered,
                            .block_length = fill ? get_block_length(size) : BLOCK_LENGTH};
    const int64_t count = RUN_JOB(job, expand_block, expansion);
    return LIKELY(count >= 0) ? count : reject_capacity(ctx, "src_length", src_length);
}
