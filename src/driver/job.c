#include "driver/job.h"

#include <stdatomic.h>

/* Even as a bitmap, this much of a mask is over 1000 times the size of a tile's look-back state. */
static constexpr size_t MIN_RANKED_TILE_LENGTH = 16 * BLOCK_LENGTH;
/* A tile of a job with a carry moves at least this much for its 24 bytes of state. */
static constexpr size_t MIN_CARRIED_TILE_BYTES = 64 << 10;
/* A ranked tile keeps the bits of a computed mask on the stack between its two passes. */
static constexpr size_t MAX_SAVED_BITS = 32 * BLOCK_LENGTH;

/* Relaxed order suffices for the atomics. The caller reads them after all threads have returned,
 * and a tile sees an earlier tile's error through the release and acquire of the look-back. */
struct execution {
    const struct job *job;
    block_function *function;
    const void *arguments;
    bool non_temporal;
    atomic_size_t count;
    atomic_int error;
};

/* A range of items that one thread runs in order. */
struct range {
    size_t first, end;
    const uint8_t *saved_bits; /* optional: the mask's bits from `first` */
};

/* Evaluates `n` more elements, at most MAX_BLOCK_LENGTH, into the block. */
INLINE void extend_block(const struct job *job, const struct range *range, struct block *block,
                         size_t n) {
    const size_t first = block->first + block->n;
    uint8_t *bits = block->bits + block->n / 8;
    if (range->saved_bits)
        block->count += GET_KERNELS(job->ctx, bitmap)
                            ->copy(bits, range->saved_bits, first - range->first, n, false);
    else if (get_only_link(job->mask, LINK_BITMAP))
        block->count += evaluate_bitmap_link(job->ctx, job->mask->links, first, n, bits);
    else if (get_only_link(job->mask, LINK_PACKED))
        block->count +=
            evaluate_packed_link(job->ctx, job->mask->links, first, n, bits, simdc_all_ones);
    else
        for (size_t i = 0; i < n; i += BLOCK_LENGTH)
            block->count += evaluate_bits(job->ctx, job->mask, first + i,
                                          min_size(n - i, BLOCK_LENGTH), bits + i / 8);
    block->n += n;
}

INLINE void evaluate_block(const struct job *job, const struct range *range, struct block *block,
                           size_t length) {
    const size_t remaining = range->end - block->first;
    block->n = block->count = 0;
    extend_block(job, range, block, min_size(remaining, length));
    if (!job->extends_sparse_blocks)
        return;
    const size_t max_length = min_size(remaining, MAX_BLOCK_LENGTH);
    while (block->count < MIN_BLOCK_COUNT && block->n < max_length)
        extend_block(job, range, block,
                     min_size(max_length - block->n, min_size(length, BLOCK_LENGTH)));
}

/* Runs the blocks of a range, from the `rank` and `carry` in `block`, and advances both. */
[[nodiscard]] static int64_t run_blocks(const struct execution *execution,
                                        const struct range *range, struct block *block) {
    const struct job *job = execution->job;
    const size_t block_length = job->block_length ? job->block_length
                                : job->mask       ? BLOCK_LENGTH
                                                  : SIZE_MAX;
    alignas(CACHE_LINE) uint8_t bits[MAX_BLOCK_LENGTH / 8];
    for (block->first = range->first; block->first < range->end; block->first += block->n) {
        const bool is_head = job->head_length && block->first == range->first;
        const size_t length = is_head ? job->head_length : block_length;
        block->n = block->count = 0;
        if (job->fused_function && !range->saved_bits && !is_head) {
            block->n = range->end - block->first;
            TRY(job->fused_function(execution->arguments, block));
        }
        if (!block->n) {
            block->bits = job->mask ? bits : nullptr;
            if (job->mask)
                evaluate_block(job, range, block, length);
            else
                block->n = min_size(range->end - block->first, length);
            TRY(execution->function(execution->arguments, block));
            block->bits = nullptr;
        }
        block->rank += block->count;
    }
    return 0;
}

/* `prefix` and the result are the carry if the job has one, or else the rank. Once the job has
 * failed they mean nothing, and no range is run. */
static uint64_t run_range(struct execution *execution, const struct range *range, uint64_t prefix) {
    const struct job *job = execution->job;
    if (atomic_load_explicit(&execution->error, memory_order_relaxed))
        return prefix;
    const size_t rank = job->carry ? 0 : (size_t)prefix;
    struct block block = {job->ctx, .rank = rank, .carry = prefix,
                          .non_temporal = execution->non_temporal};
    const int64_t error = run_blocks(execution, range, &block);
    if (error)
        atomic_store_explicit(&execution->error, (int)error, memory_order_relaxed);
    atomic_fetch_add_explicit(&execution->count, block.rank - rank, memory_order_relaxed);
    return job->carry ? block.carry : block.rank;
}

static void run_independent_tile(void *execution, size_t first, size_t end, bool) {
    run_range(execution, &(struct range){first, end}, 0);
}

static uint64_t run_tile_from_prefix(void *execution, size_t first, size_t end, uint64_t prefix) {
    return run_range(execution, &(struct range){first, end}, prefix);
}

static uint64_t add_counts(const void *, uint64_t rank, uint64_t count) {
    return rank + count;
}

static void count_and_run_tile(void *argument, struct look_back *look_back, size_t first,
                               size_t end) {
    struct execution *execution = argument;
    const struct job *job = execution->job;
    const struct aggregate count = {
        {count_bitmap_link(job->ctx, job->mask->links, first, end - first)}};
    run_tile_from_prefix(execution, first, end, simdc_look_back(look_back, first, &count));
}

static void evaluate_and_run_tile(void *argument, struct look_back *look_back, size_t first,
                                  size_t end) {
    struct execution *execution = argument;
    const struct job *job = execution->job;
    alignas(CACHE_LINE) uint8_t bits[MAX_SAVED_BITS / 8];
    struct aggregate count = {};
    for (size_t i = first; i < end; i += BLOCK_LENGTH)
        count.parts[0] += evaluate_bits(job->ctx, job->mask, i, min_size(end - i, BLOCK_LENGTH),
                                        bits + (i - first) / 8);
    run_range(execution, &(struct range){first, end, bits},
              simdc_look_back(look_back, first, &count));
}

static uint64_t fold_carry(const void *argument, uint64_t carry, uint64_t part) {
    const struct execution *execution = argument;
    return execution->job->carry_operator->fold(execution->job->ctx, execution->arguments, carry,
                                                part);
}

static void aggregate_and_run_tile(void *argument, struct look_back *look_back, size_t first,
                                   size_t end) {
    struct execution *execution = argument;
    const struct carry_operator *carry_operator = execution->job->carry_operator;
    struct aggregate aggregate;
    carry_operator->aggregate(execution->job->ctx, execution->arguments, first, end, &aggregate);
    const uint64_t carry = simdc_look_back(look_back, first, &aggregate);
    if (!carry_operator->only_aggregates)
        run_tile_from_prefix(execution, first, end, carry);
}

static void run_ranked_tiles(struct execution *execution, struct tiling tiling, size_t multiple) {
    const bool is_bitmap = get_only_link(execution->job->mask, LINK_BITMAP);
    tiling.length = min_size(choose_prefix_tile_length(&tiling, multiple, MIN_RANKED_TILE_LENGTH),
                             is_bitmap ? SIZE_MAX : MAX_SAVED_BITS);
    const struct prefix_job prefix_job = {
        .tiling = tiling,
        .argument = execution,
        .run_one_pass = run_tile_from_prefix,
        .run_two_passes = is_bitmap ? count_and_run_tile : evaluate_and_run_tile,
        .fold = add_counts,
        .part_count = 1,
        .needs_64_bits = (uint64_t)tiling.n >> PACKED_VALUE_BITS,
        .has_cheap_aggregate = is_bitmap,
    };
    simdc_run_prefix_job(&prefix_job, 0);
}

static void run_carried_tiles(struct execution *execution, struct tiling tiling, size_t multiple) {
    const struct job *job = execution->job;
    const size_t part_length = job->carry_operator->part_length;
    const size_t item_bytes = max_size(job->bytes / job->n, 1);
    tiling.length = choose_prefix_tile_length(&tiling, part_length ? part_length : multiple,
                                              MIN_CARRIED_TILE_BYTES / item_bytes);
    if (part_length)
        tiling.length = min_size(tiling.length, MAX_PARTS * part_length);
    const struct prefix_job prefix_job = {
        .tiling = tiling,
        .argument = execution,
        .run_one_pass = run_tile_from_prefix,
        .run_two_passes = aggregate_and_run_tile,
        .fold = fold_carry,
        .part_count = part_length ? tiling.length / part_length : 1,
        .needs_64_bits = job->carry_operator->needs_64_bits,
        /* A mask restarts the carry, so the aggregate is mostly that of the tile's last items. */
        .has_cheap_aggregate = job->mask,
    };
    *job->carry = simdc_run_prefix_job(&prefix_job, *job->carry);
}

static void run_in_tiles(struct execution *execution, size_t bytes) {
    const struct job *job = execution->job;
    struct tiling tiling = {job->ctx, job->n, .bytes = bytes,
                            .needs_fence = execution->non_temporal};
    const size_t multiple = job->tile_multiple        ? job->tile_multiple
                            : job->mask || job->carry ? LINE_BITS
                                                      : 1;
    if (job->mode == JOB_PREFIX) {
        (job->carry ? run_carried_tiles : run_ranked_tiles)(execution, tiling, multiple);
        return;
    }
    tiling.length = simdc_choose_tile_length(&tiling, multiple);
    /* Small items then fill whole vectors and lines. */
    if (multiple == 1 && tiling.length > CACHE_LINE)
        tiling.length -= tiling.length % CACHE_LINE;
    simdc_run_tiles(&tiling, run_independent_tile, execution);
}

/* A LINK_ANY_OF reads its elements once for each member. */
static size_t count_mask_bytes(const struct mask *mask) {
    size_t total = 0;
    for (const struct link *link = mask->links; link < mask->links + mask->link_count; link++) {
        size_t bytes = link->kind == LINK_BITMAP ? mask->n / 8 : mask->n * link->size;
        if (link->kind == LINK_ANY_OF && ckd_mul(&bytes, bytes, link->member_count))
            return SIZE_MAX;
        total = add_saturating(total, bytes);
    }
    return total;
}

int64_t simdc_run_job(const struct job *job, block_function *function, const void *arguments) {
    const simdc_context *ctx = job->ctx;
    struct execution execution = {job, function, arguments,
                                  job->allows_non_temporal &&
                                      job->bytes >= ctx->tuning.non_temporal_min_bytes};
    if (ctx->threads > 1 && job->n > 1 && job->mode != JOB_SERIAL &&
        !(job->mask && job->mask->saves_previous)) {
        const size_t bytes =
            add_saturating(job->bytes, job->mask ? count_mask_bytes(job->mask) : 0);
        if (bytes >= ctx->tuning.parallel_min_bytes) {
            run_in_tiles(&execution, bytes);
            return execution.error ? execution.error : (int64_t)execution.count;
        }
    }
    struct block block = {ctx, .carry = job->carry ? *job->carry : 0,
                          .non_temporal = execution.non_temporal};
    const int64_t error = run_blocks(&execution, &(struct range){0, job->n}, &block);
    if (execution.non_temporal)
        simdc_fence(ctx);
    if (job->carry)
        *job->carry = block.carry;
    return error ? error : (int64_t)block.rank;
}

/* A bitmap is counted without a copy, and any other mask as the driver evaluates it. */
INLINE int64_t count_block(const void *arguments, struct block *block) {
    const struct link *const *bitmap = arguments;
    if (*bitmap)
        block->count = count_bitmap_link(block->ctx, *bitmap, block->first, block->n);
    return 0;
}

size_t simdc_count_selected(const simdc_context *ctx, struct mask *mask) {
    if (!mask->link_count)
        return mask->n;
    const struct link *bitmap = get_only_link(mask, LINK_BITMAP);
    const struct job job = {ctx, mask->n, bitmap ? mask->n / 8 : 0, .mask = bitmap ? nullptr : mask,
                            .tile_multiple = LINE_BITS};
    return (size_t)RUN_JOB(job, count_block, bitmap);
}
