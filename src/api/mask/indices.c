/* Indices and ranks. */
#include "kernels/compaction/indices.h"

#include "api/mask/column.h"
#include "api/mask/strategies.h"
#include "cursor/positions.h"
#include "driver/output.h"
#include "kernels/compaction/rank.h"

struct numbering {
    uint8_t *dst;
    size_t capacity, size;
    uint64_t base;
};

/* Validates the arguments, and describes all of the job but its sparse blocks. */
[[nodiscard]] INLINE int64_t check_numbering(const simdc_context *ctx, struct job *job,
                                             struct mask *mask, struct numbering *numbering,
                                             uint32_t type, size_t n,
                                             const simdc_mask *descriptor) {
    REQUIRE(ctx, type >= SIMDC_U32 && type <= SIMDC_I64, "type", type,
            "a 32- or 64-bit integer type");
    TRY(lower_mask(ctx, mask, n, descriptor));
    numbering->size = type >= SIMDC_U64 ? 8 : 4;
    const uint64_t max_value = get_unsigned_max(numbering->size) >> is_signed(type);
    if (UNLIKELY(numbering->base > max_value || n - 1 > max_value - numbering->base) && n)
        return reject(ctx, SIMDC_EOVERFLOW, "base", numbering->base,
                      "a base + n - 1 that fits type");
    struct array output;
    TRY(check_array(ctx, &output, "dst", numbering->dst, numbering->capacity, numbering->size));
    TRY(check_mask_disjoint(ctx, mask, output));
    *job = (struct job){
        ctx, n, count_array_bytes(output), JOB_PREFIX, .allows_non_temporal = true, .mask = mask};
    return 0;
}

INLINE bool supports_indices(enum indices_strategy strategy) {
    return strategy == INDICES_VECTORS || strategy == INDICES_POSITIONS;
}

INLINE enum indices_strategy choose_indices(const struct block *block, size_t size) {
    RETURN_IF_FORCED(block->ctx, supports_indices);
    const struct tuning *tuning = &block->ctx->tuning;
    return has_density(block->count + tuning->position_list_cost, block->n,
                       tuning->index_vector_min_density.by_size[size])
               ? INDICES_VECTORS
               : INDICES_POSITIONS;
}

struct widening {
    const struct indices_kernels *kernels;
    const uint16_t *positions;
    size_t size;
    uint64_t base;
};

static uint8_t *widen_range(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct widening *widening = arguments;
    return widening->kernels->widen[widening->size](dst, widening->positions + first, end - first,
                                                    widening->base);
}

NOINLINE static void widen_positions(const struct block *block, uint8_t *dst, size_t size,
                                     uint64_t base) {
    uint16_t positions[POSITION_LIST_LENGTH];
    decode_positions(block->ctx, positions, block->bits, block->n, block->count);
    struct widening widening = {GET_KERNELS(block->ctx, indices), positions, size, base};
    /* The output of a sparse block is too short for whole lines. */
    struct block output = *block;
    output.non_temporal &=
        has_density(block->count, block->n, block->ctx->tuning.decode_all_min_density);
    WRITE_OUTPUT(&output, dst, widen_range, &widening, block->count, size, CACHE_LINE / 4);
}

INLINE int64_t list_block(const void *arguments, struct block *block) {
    const struct numbering *numbering = arguments;
    const size_t size = numbering->size;
    if (UNLIKELY(block->rank + block->count > numbering->capacity))
        return SIMDC_ECAPACITY;
    uint8_t *dst = numbering->dst + block->rank * size;
    const uint64_t base = numbering->base + block->first;
    if (choose_indices(block, size) == INDICES_VECTORS)
        GET_KERNELS(block->ctx, indices)
            ->compress[size](dst, block->bits, block->n, block->count, base);
    else
        widen_positions((struct block[]){*block}, dst, size, base);
    return 0;
}

int64_t simdc_indices(const simdc_context *ctx, void *dst, size_t capacity, uint32_t type,
                      uint64_t base, size_t n, const simdc_mask *mask) {
    ctx = resolve_context(ctx);
    struct job job;
    struct mask lowered;
    struct numbering numbering = {dst, min_size(capacity, n), .base = base};
    TRY(check_numbering(ctx, &job, &lowered, &numbering, type, n, mask));
    /* No array bounds `n` here, and threads would allocate a word for each of its tiles. */
    if (UNLIKELY(!lowered.link_count) && capacity < n)
        return reject_capacity(ctx, "capacity", capacity);
    job.extends_sparse_blocks = true;
    const int64_t count = RUN_JOB(job, list_block, numbering);
    return LIKELY(count >= 0) ? count : reject_capacity(ctx, "capacity", capacity);
}

struct ranking {
    const struct rank_kernels *kernels;
    const uint8_t *bits;
    size_t size;
    uint64_t base; /* advances */
};

INLINE uint8_t *rank_range(uint8_t *dst, void *arguments, size_t first, size_t end) {
    struct ranking *ranking = arguments;
    ranking->base = ranking->kernels->rank[ranking->size](dst, ranking->bits + first / 8,
                                                          end - first, ranking->base);
    return dst + (end - first) * ranking->size;
}

INLINE int64_t rank_block(const void *arguments, struct block *block) {
    const struct numbering *numbering = arguments;
    struct ranking ranking = {GET_KERNELS(block->ctx, rank), block->bits, numbering->size,
                              numbering->base + block->rank};
    WRITE_OUTPUT(block, numbering->dst + block->first * ranking.size, rank_range, &ranking,
                 block->n, ranking.size, WORD_BITS);
    return 0;
}

int64_t simdc_rank(const simdc_context *ctx, void *dst, uint32_t type, uint64_t base, size_t n,
                   const simdc_mask *mask) {
    struct job job;
    struct mask lowered;
    struct numbering numbering = {dst, n, .base = base};
    TRY(check_numbering(resolve_context(ctx), &job, &lowered, &numbering, type, n, mask));
    return RUN_JOB(job, rank_block, numbering);
}
