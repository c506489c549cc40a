#include "api/index/common.h"
#include "api/strings/transfer.h"

static_assert(BLOCK_OFFSET_BYTES / sizeof(uint32_t) <= INDEX_BLOCK_LENGTH);

/* A table with up to this many bytes of data is copied and padded, so that even its last strings
 * can be loaded in whole chunks. */
static constexpr size_t MAX_PADDED_BYTES = 1024;

struct string_gather {
    struct transfer transfer;
    const struct index *index;
    bool needs_resolution; /* Otherwise only a block with an index outside the table does. */
};

/* Calls an INLINE function with the width of indices and the size of offsets as literals. */
#define WITH_WIDTH_AND_SIZE(width, size, function, ...)                                            \
    (LIKELY((width) == 4) ? WITH_OFFSET_SIZE(size, function, __VA_ARGS__, 4)                       \
                          : WITH_OFFSET_SIZE(size, function, __VA_ARGS__, 8))

static bool list_unmasked(const struct slices *slices, const uint8_t *offsets, size_t length,
                          struct indices indices) {
    return WITH_WIDTH_AND_SIZE(indices.width, slices->size, list_indexed, *slices, offsets, length,
                               indices.data, nullptr);
}

/* Lists and measures a block's slices. */
NOINLINE static int64_t measure_any_block(struct slices *slices, const uint8_t *offsets,
                                          const struct index *index, bool needs_resolution,
                                          const struct block *block) {
    if (needs_resolution || !list_unmasked(slices, offsets, index->rule.length,
                                           get_direct_indices(index, block->first))) {
        struct index_block resolved;
        TRY(resolve_block(index, block, &resolved));
        if (!resolved.count)
            memset(slices->ends = slices->starts, 0, block->n * slices->size);
        else if (resolved.count == block->n)
            list_unmasked(slices, offsets, SIZE_MAX, resolved.indices);
        else
            WITH_WIDTH_AND_SIZE(resolved.indices.width, slices->size, list_indexed, *slices,
                                offsets, SIZE_MAX, resolved.indices.data, resolved.bits);
    }
    return simdc_measure_slices(block->ctx, slices);
}

INLINE int64_t gather_block(const void *arguments, struct block *block) {
    const struct string_gather *gather = arguments;
    const struct transfer *transfer = &gather->transfer;
    const struct indices indices = get_direct_indices(gather->index, block->first);
    alignas(CACHE_LINE) uint8_t buffer[2][SLICE_LIST_BYTES];
    struct slices slices = begin_slices(transfer, block, buffer, block->first, block->n);
    if (gather->needs_resolution || choose_listing(block, slices.size, false) != LIST_SINGLY ||
        WITH_WIDTH_AND_SIZE(indices.width, slices.size, measure_indexed, &slices, transfer->offsets,
                            transfer->length, indices.data)) {
        /* Only copies escape, so that the short loop keeps its list in registers. */
        struct slices result = begin_slices(transfer, block, buffer, block->first, block->n);
        TRY(measure_any_block(&result, transfer->offsets, gather->index, gather->needs_resolution,
                              (struct block[]){*block}));
        slices.total = result.total;
        slices.max_length = result.max_length;
    }
    return finish_slices(transfer, block, &slices);
}

/* Returns `n`, or without `dst` the bytes of the result. */
INLINE int64_t run_gather(const simdc_context *ctx, const struct strings_output *dst, size_t n,
                          const simdc_strings *table, size_t length,
                          const simdc_index *descriptor) {
    struct transfer transfer;
    struct index index;
    struct mask mask;
    TRY(lower_index(ctx, &index, &mask, n, length, descriptor));
    REQUIRE(ctx, !descriptor->table_stride, "index.table_stride", descriptor->table_stride,
            "0 for strings");
    TRY(begin_transfer(ctx, &transfer, dst, STRINGS_NAMES("table"), table, length, index.mask,
                       get_index_array(&index)));

    uint8_t padded[MAX_PADDED_BYTES + MAX_SLICE_ACCESS];
    if (dst && n >= ctx->tuning.strings_padding_min_length &&
        transfer.data_size - 1 < MAX_PADDED_BYTES) {
        transfer.data = memcpy(padded, transfer.data, transfer.data_size);
        memset(padded + transfer.data_size, 0, MAX_SLICE_ACCESS);
        transfer.readable_bytes += MAX_SLICE_ACCESS;
    }
    uint64_t bytes = 0;
    const struct job job = {ctx,
                            n,
                            .mode = JOB_SERIAL,
                            .mask = index.mask,
                            .block_length = get_string_block_length(&transfer),
                            .carry = &bytes};
    const struct string_gather gather = {
        transfer, &index, index.rule.width < 4 || choose_checked_access(&index) == ACCESS_RESOLVED};
    const int64_t result = RUN_JOB(job, gather_block, gather);
    if (UNLIKELY(result < 0))
        return result == SIMDC_ERANGE
                   ? simdc_reject_index(ctx, (struct index[]){index})
                   : reject_transfer(ctx, &transfer, STRINGS_NAMES("table"), result);
    return (int64_t)(dst ? n : bytes);
}

int64_t simdc_gather_strings(const simdc_context *ctx, void *dst_offsets, size_t n, void *dst_data,
                             size_t data_capacity, const simdc_strings *table, size_t length,
                             const simdc_index *index) {
    const struct strings_output dst = {dst_offsets, dst_data, n, data_capacity};
    return run_gather(resolve_context(ctx), &dst, n, table, length, index);
}

int64_t simdc_gather_strings_size(const simdc_context *ctx, size_t n, const simdc_strings *table,
                                  size_t length, const simdc_index *index) {
    return run_gather(resolve_context(ctx), nullptr, n, table, length, index);
}
