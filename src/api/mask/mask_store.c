#include "api/mask/elementwise.h"
#include "api/mask/select_block.h"
#include "cursor/write_bits.h"

struct bit_store {
    uint8_t *dst;
    size_t dst_offset;
};

INLINE int64_t store_bit_block(const void *arguments, struct block *block) {
    const struct bit_store *store = arguments;
    simdc_write_bits(store->dst, store->dst_offset + block->first, block->bits, block->n);
    return 0;
}

INLINE int64_t store_bits(const simdc_context *ctx, uint8_t *dst, size_t dst_offset, size_t n,
                          struct mask *mask) {
    struct bit_array output;
    TRY(check_bit_array(ctx, &output, "dst", dst, dst_offset, n));
    TRY(check_mask_disjoint_bits(ctx, mask, output, true));
    const struct bit_store store = {dst, dst_offset};
    /* Unless the output starts at a byte, neighbouring tiles share one. */
    const struct job job = {ctx,          n,
                            n / 8,        dst_offset % 8 ? JOB_SERIAL : JOB_INDEPENDENT,
                            .mask = mask, .block_length = MAX_BLOCK_LENGTH};
    return RUN_JOB(job, store_bit_block, store);
}

/* A select between two scalars. */
INLINE int64_t store_bytes(const simdc_context *ctx, uint8_t *dst, size_t dst_offset, size_t n,
                           struct mask *mask) {
    static const uint8_t one = 1;
    static const uint8_t zero = 0;
    struct job job;
    struct array output;
    TRY(check_array(ctx, &output, "dst", dst, n ? add_saturating(dst_offset, n) : 0, 1));
    const struct select select = {n ? dst + dst_offset : dst, {&one, 0}, {&zero, 0}, 1};
    TRY(check_elementwise_output(ctx, &job, &output, select.dst, n, 1, mask));
    job.block_length = get_block_length(1);
    return RUN_JOB(job, select_block, select);
}

int64_t simdc_mask_store(const simdc_context *ctx, void *dst, size_t dst_offset, uint32_t type,
                         size_t n, const simdc_mask *mask) {
    ctx = resolve_context(ctx);
    struct mask lowered;
    REQUIRE(ctx, type == SIMDC_BIT || type == SIMDC_U8, "type", type, "SIMDC_BIT or SIMDC_U8");
    TRY(lower_mask(ctx, &lowered, n, mask));
    return type == SIMDC_BIT ? store_bits(ctx, dst, dst_offset, n, &lowered)
                             : store_bytes(ctx, dst, dst_offset, n, &lowered);
}
