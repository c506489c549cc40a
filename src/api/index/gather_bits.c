#include "kernels/index/gather_bits.h"

#include "api/index/common.h"
#include "cursor/write_bits.h"

struct bit_gather {
    uint8_t *dst;
    size_t dst_offset;
    const uint8_t *table;
    size_t shift; /* of the table's first bit in its first byte */
    struct index index;
    enum index_access access;
};

/* Writes a padded bitmap. Returns false if an index is out of range. */
INLINE bool gather_all_bits(const struct bit_gather *gather, const struct block *block,
                            uint8_t *bits, struct indices indices, size_t readable_count) {
    const struct table bytes = {.length = gather->index.rule.length / 8, .size = 1, .stride = 1};
    const struct bit_gather_loop loop = {
        .table = gather->table,
        .shift = gather->shift,
        .length = gather->index.rule.length,
        .prefetch_end = choose_prefetch_end(block->ctx, &bytes, ORDER_SCATTERED, readable_count),
    };
    return GET_KERNELS(block->ctx, gather_bits)
        ->gather[indices.width / 8](bits, &loop, indices.data, block->n);
}

NOINLINE static int64_t resolve_and_gather_bits(const struct bit_gather *gather, struct block block,
                                                uint8_t *bits) {
    struct index_block resolved;
    TRY(resolve_block(&gather->index, &block, &resolved));
    if (!resolved.count) {
        memset(bits, 0, count_bitmap_words(block.n) * WORD_BYTES);
        return 0;
    }
    gather_all_bits(gather, &block, bits, resolved.indices, resolved.readable_count);
    if (resolved.count < block.n)
        GET_KERNELS(block.ctx, bitmap)->intersect(bits, resolved.bits, 0, block.n, false);
    return 0;
}

INLINE int64_t gather_bit_block(const void *arguments, struct block *block) {
    const struct bit_gather *gather = arguments;
    const struct index *index = &gather->index;
    uint8_t bits[BLOCK_BITMAP_BYTES];
    if (UNLIKELY(gather->access == ACCESS_RESOLVED) ||
        UNLIKELY(!gather_all_bits(gather, block, bits, get_direct_indices(index, block->first),
                                  index->n - block->first)))
        TRY(gather->access == ACCESS_DIRECT
                ? SIMDC_ERANGE
                : resolve_and_gather_bits(gather, copy_block(block), bits));
    simdc_write_bits(gather->dst, gather->dst_offset + block->first, bits, block->n);
    return 0;
}

int64_t simdc_gather_bits(const simdc_context *ctx, void *dst, size_t dst_offset, size_t n,
                          const void *table, size_t table_offset, size_t length,
                          const simdc_index *index) {
    ctx = resolve_context(ctx);
    struct bit_gather gather;
    gather.dst = dst;
    gather.dst_offset = dst_offset;
    struct mask mask;
    struct bit_array input;
    struct bit_array output;
    TRY(lower_index(ctx, &gather.index, &mask, n, length, index));
    REQUIRE(ctx, !index->table_stride, "index.table_stride", index->table_stride, "0 for a bitmap");
    TRY(check_bit_array(ctx, &input, "table", table, table_offset, length));
    TRY(check_bit_array(ctx, &output, "dst", dst, dst_offset, n));
    TRY(check_bits_disjoint(ctx, output, input));
    TRY(check_disjoint(ctx, get_bit_array_bytes(output), get_index_array(&gather.index)));
    if (UNLIKELY(gather.index.mask))
        TRY(check_mask_disjoint_bits(ctx, &mask, output, false));

    gather.table = (const uint8_t *)input.extent.bytes.start;
    gather.shift = input.extent.shift;
    gather.access = UNLIKELY(gather.index.rule.width < 4) ? ACCESS_RESOLVED
                                                          : choose_checked_access(&gather.index);
    /* Unless `dst` starts at a byte boundary, neighbouring tiles would share a byte. */
    struct job job = make_index_job(ctx, &gather.index, gather.access,
                                    output.extent.shift ? JOB_SERIAL : JOB_INDEPENDENT);
    job.bytes = n * gather.index.rule.width;
    job.tile_multiple = LINE_BITS;
    const int64_t result = RUN_JOB(job, gather_bit_block, gather);
    if (UNLIKELY(result < 0))
        return simdc_reject_index(ctx, &gather.index);
    return (int64_t)n;
}
