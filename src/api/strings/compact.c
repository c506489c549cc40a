#include "api/strings/transfer.h"

/* Lists and measures a block's slices. `offsets` has `readable_count` from the block's first. */
NOINLINE static int64_t measure_long_block(struct slices *slices, const uint8_t *offsets,
                                           size_t readable_count, const struct block *block,
                                           enum listing_strategy strategy) {
    const size_t size = slices->size;
    if (strategy == LIST_VECTORS) {
        compress_kernel *compress = GET_KERNELS(block->ctx, compress)->by_size[size].compress;
        const size_t capacity = SLICE_LIST_BYTES >> find_lowest_bit(size);
        compress(slices->starts, offsets, block->bits, block->n, capacity, readable_count);
        compress(slices->ends, offsets + size, block->bits, block->n, capacity, readable_count - 1);
    } else {
        uint16_t positions[MAX_SLICE_COUNT + POSITION_LIST_PADDING];
        decode_positions(block->ctx, positions, block->bits, block->n, block->count);
        WITH_OFFSET_SIZE(size, list_indexed, *slices, offsets, SIZE_MAX, (const uint8_t *)positions,
                         nullptr, sizeof *positions);
    }
    return simdc_measure_slices(block->ctx, slices);
}

INLINE int64_t compact_block(const void *arguments, struct block *block) {
    const struct transfer *transfer = arguments;
    if (transfer->dst.offsets && UNLIKELY(block->count > transfer->dst.capacity - block->rank))
        return TOO_MANY_STRINGS;
    alignas(CACHE_LINE) uint8_t buffer[2][SLICE_LIST_BYTES];
    struct slices slices = begin_slices(transfer, block, buffer, block->rank, block->count);
    const uint8_t *offsets = transfer->offsets + block->first * transfer->size;
    const enum listing_strategy strategy = choose_listing(block, transfer->size, true);
    if (strategy == LIST_SINGLY) {
        TRY(WITH_OFFSET_SIZE(transfer->size, measure_set_bits, &slices, offsets, block->bits));
    } else {
        /* Only copies escape, so that the short loop keeps its list in registers. */
        struct slices result = slices;
        TRY(measure_long_block(&result, offsets, transfer->length + 1 - block->first,
                               (struct block[]){*block}, strategy));
        slices.total = result.total;
        slices.max_length = result.max_length;
    }
    return finish_slices(transfer, block, &slices);
}

/* Returns the number of selected strings, or without `dst` their bytes. */
INLINE int64_t run_compaction(const simdc_context *ctx, const struct strings_output *dst,
                              const simdc_strings *src, size_t n, const simdc_mask *descriptor) {
    struct mask mask;
    struct transfer transfer;
    TRY(lower_mask(ctx, &mask, n, descriptor));
    TRY(begin_transfer(ctx, &transfer, dst, STRINGS_NAMES("src"), src, n, &mask, (struct array){}));
    uint64_t bytes = 0;
    const struct job job = {ctx,
                            n,
                            .mode = JOB_SERIAL,
                            .extends_sparse_blocks = true,
                            .mask = &mask,
                            .block_length = get_string_block_length(&transfer),
                            .carry = &bytes};
    const int64_t count = RUN_JOB(job, compact_block, transfer);
    if (UNLIKELY(count < 0))
        return reject_transfer(ctx, &transfer, STRINGS_NAMES("src"), count);
    return dst ? count : (int64_t)bytes;
}

int64_t simdc_compact_strings(const simdc_context *ctx, void *dst_offsets, size_t capacity,
                              void *dst_data, size_t data_capacity, const simdc_strings *src,
                              size_t n, const simdc_mask *mask) {
    const struct strings_output dst = {dst_offsets, dst_data, min_size(capacity, n), data_capacity};
    return run_compaction(resolve_context(ctx), &dst, src, n, mask);
}

int64_t simdc_compact_strings_size(const simdc_context *ctx, const simdc_strings *src, size_t n,
                                   const simdc_mask *mask) {
    return run_compaction(resolve_context(ctx), nullptr, src, n, mask);
}
