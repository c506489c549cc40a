#include "api/mask/column.h"
#include "api/mask/compact_block.h"

struct partition {
    uint8_t *kept, *rest;
    const uint8_t *src;
    size_t size, kept_capacity, rest_capacity;
};

INLINE bool supports_partition(enum partition_strategy strategy, const struct block *block,
                               size_t size) {
    switch (strategy) {
    case PARTITION_VECTORS:
        return !block->non_temporal && get_size_kernels(block->ctx, size)->partition;
    case PARTITION_TWO_PASSES: return true;
    }
    return false;
}

INLINE enum partition_strategy choose_partition(const struct block *block, size_t size) {
    RETURN_IF_FORCED(block->ctx, supports_partition, block, size);
    /* The sides share their loads, so the sparser one needs only half the usual density. */
    const size_t minority = min_size(block->count, block->n - block->count);
    return supports_partition(PARTITION_VECTORS, block, size) &&
                   (block->n < WORD_BITS ||
                    has_density(2 * minority, block->n, get_vector_min_density(block, size)))
               ? PARTITION_VECTORS
               : PARTITION_TWO_PASSES;
}

/* `kept` may overwrite the source, so `rest` is first. */
NOINLINE static void partition_in_two_passes(const struct block *block, uint8_t *kept,
                                             uint8_t *rest, const uint8_t *src, size_t size) {
    uint8_t inverse_bits[MAX_BLOCK_LENGTH / 8];
    struct block inverse = *block;
    inverse.bits = inverse_bits;
    inverse.count =
        GET_KERNELS(block->ctx, bitmap)->copy(inverse.bits, block->bits, 0, block->n, true);
    for (size_t i = 0; i < 2; i++) {
        struct position_list list;
        const struct selection selection = analyze_block(i ? block : &inverse, 1, &list);
        compact_column(&selection, (struct column_range){i ? kept : rest, src, size, block->n});
    }
}

INLINE int64_t partition_block(const void *arguments, struct block *block) {
    const struct partition *partition = arguments;
    const size_t size = partition->size;
    const size_t kept_end = block->rank + block->count;
    if (UNLIKELY(kept_end > partition->kept_capacity))
        return SIMDC_ECAPACITY;
    /* Another code than the first, which tells the caller which capacity to name. */
    if (UNLIKELY(block->first + block->n - kept_end > partition->rest_capacity))
        return SIMDC_ERANGE;
    uint8_t *kept = partition->kept + block->rank * size;
    uint8_t *rest = partition->rest + (block->first - block->rank) * size;
    const uint8_t *src = partition->src + block->first * size;
    if (LIKELY(choose_partition(block, size) == PARTITION_VECTORS))
        get_size_kernels(block->ctx, size)
            ->partition(kept, rest, src, block->bits, block->n, block->count);
    else
        partition_in_two_passes((struct block[]){*block}, kept, rest, src, size);
    return 0;
}

int64_t simdc_partition(const simdc_context *ctx, void *kept, size_t kept_capacity, void *rest,
                        size_t rest_capacity, const void *src, size_t n, size_t size,
                        const simdc_mask *mask) {
    ctx = resolve_context(ctx);
    kept_capacity = min_size(kept_capacity, n);
    rest_capacity = min_size(rest_capacity, n);
    struct mask lowered;
    struct column_arrays arrays;
    struct array rest_array;
    TRY(lower_mask(ctx, &lowered, n, mask));
    TRY(check_column(ctx, &arrays, (struct column_names){"kept", "src", "kept_capacity"}, &lowered,
                     &(simdc_column){kept, src, size}, n, kept_capacity));
    if (arrays.is_in_place && kept != src)
        return reject_overlap(ctx, arrays.dst, "src");
    TRY(check_array(ctx, &rest_array, "rest", rest, rest_capacity, size));
    TRY(check_disjoint(ctx, rest_array, arrays.src));
    TRY(check_disjoint(ctx, rest_array, arrays.dst));
    TRY(check_mask_in_place(ctx, &lowered, rest_array, nullptr, size));

    const bool is_serial = arrays.is_in_place || lowered.reads_output;
    int64_t result = 0;
    /* The call updates existing data, so a short capacity has to be found before the first store.
     */
    if (UNLIKELY(is_serial) && min_size(kept_capacity, rest_capacity) < n) {
        const size_t count = simdc_count_selected(ctx, &lowered);
        result = count > kept_capacity       ? SIMDC_ECAPACITY
                 : n - count > rest_capacity ? SIMDC_ERANGE
                                             : 0;
    }
    const struct partition partition = {kept, rest, src, size, kept_capacity, rest_capacity};
    const struct job job = {ctx,
                            n,
                            2 * count_array_bytes(arrays.src),
                            is_serial ? JOB_SERIAL : JOB_PREFIX,
                            .allows_non_temporal = !is_serial,
                            .mask = &lowered,
                            .block_length = get_block_length(size)};
    if (LIKELY(!result))
        result = RUN_JOB(job, partition_block, partition);
    if (UNLIKELY(result < 0))
        return result == SIMDC_ERANGE ? reject_capacity(ctx, "rest_capacity", rest_capacity)
                                      : reject_capacity(ctx, "kept_capacity", kept_capacity);
    return result;
}
