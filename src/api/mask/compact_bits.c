#include "api/mask/column.h"
#include "api/mask/strategies.h"
#include "cursor/positions.h"
#include "cursor/write_bits.h"
#include "driver/job.h"
#include "kernels/compaction/extract_bits.h"

struct bit_compaction {
    uint8_t *dst;
    size_t dst_offset, capacity;
    const uint8_t *src;
    size_t src_offset;
};

INLINE bool supports_extraction(enum extraction_strategy strategy, const simdc_context *ctx) {
    switch (strategy) {
    case EXTRACT_PEXT: return GET_KERNELS(ctx, extract_bits)->extract_by_pext;
    case EXTRACT_VECTORS:
    case EXTRACT_POSITIONS: return true;
    }
    return false;
}

INLINE enum extraction_strategy choose_extraction(const struct block *block) {
    const struct tuning *tuning = &block->ctx->tuning;
    RETURN_IF_FORCED(block->ctx, supports_extraction, block->ctx);
    const bool uses_pext = supports_extraction(EXTRACT_PEXT, block->ctx) && !tuning->has_slow_pext;
    if (!has_density(block->count, block->n,
                     uses_pext ? tuning->pext_min_density : tuning->extract_min_density))
        return EXTRACT_POSITIONS;
    return uses_pext ? EXTRACT_PEXT : EXTRACT_VECTORS;
}

NOINLINE static void pick_positions(const struct block *block, uint8_t *packed, const uint8_t *src,
                                    size_t offset) {
    uint16_t positions[POSITION_LIST_LENGTH];
    decode_positions(block->ctx, positions, block->bits, block->n, block->count);
    GET_KERNELS(block->ctx, extract_bits)->pick(packed, src, offset, positions, block->count);
}

INLINE int64_t compact_bit_block(const void *arguments, struct block *block) {
    const struct bit_compaction *compaction = arguments;
    if (UNLIKELY(block->rank + block->count > compaction->capacity))
        return SIMDC_ECAPACITY;
    const size_t offset = compaction->src_offset + block->first;
    const enum extraction_strategy strategy = choose_extraction(block);
    uint8_t packed[MAX_POSITION_COUNT / 8 + WORD_BYTES];
    if (strategy == EXTRACT_POSITIONS) {
        pick_positions((struct block[]){*block}, packed, compaction->src, offset);
    } else {
        const struct extract_bits_kernels *kernels = GET_KERNELS(block->ctx, extract_bits);
        uint8_t values[MAX_BLOCK_LENGTH / 8];
        GET_KERNELS(block->ctx, bitmap)->copy(values, compaction->src, offset, block->n, false);
        (strategy == EXTRACT_PEXT ? kernels->extract_by_pext : kernels->extract_in_vectors)(
            packed, values, block->bits, block->n);
    }
    simdc_write_bits(compaction->dst, compaction->dst_offset + block->rank, packed, block->count);
    return 0;
}

int64_t simdc_compact_bits(const simdc_context *ctx, void *dst, size_t dst_offset, size_t capacity,
                           const void *src, size_t src_offset, size_t n, const simdc_mask *mask) {
    ctx = resolve_context(ctx);
    capacity = min_size(capacity, n);
    struct mask lowered;
    struct bit_array output;
    struct bit_array input;
    TRY(lower_mask(ctx, &lowered, n, mask));
    TRY(check_bit_array(ctx, &output, "dst", dst, dst_offset, capacity));
    TRY(check_bit_array(ctx, &input, "src", src, src_offset, n));
    TRY(check_bits_disjoint(ctx, output, input));
    TRY(check_mask_disjoint_bits(ctx, &lowered, output, false));

    const struct bit_compaction compaction = {dst, dst_offset, capacity, src, src_offset};
    /* The outputs of neighbouring blocks share a byte. */
    const struct job job = {ctx, n, .mode = JOB_SERIAL, .extends_sparse_blocks = true,
                            .mask = &lowered};
    const int64_t count = RUN_JOB(job, compact_bit_block, compaction);
    return LIKELY(count >= 0) ? count : reject_capacity(ctx, "capacity", capacity);
}
