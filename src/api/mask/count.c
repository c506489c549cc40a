/* Counting and finding selected elements. */
#include "driver/job.h"
#include "platform/float_mode.h"

int64_t simdc_count(const simdc_context *ctx, size_t n, const simdc_mask *mask) {
    ctx = resolve_context(ctx);
    struct mask lowered;
    TRY(lower_mask(ctx, &lowered, n, mask));
    return (int64_t)simdc_count_selected(ctx, &lowered);
}

/* Like an error, it ends a job. */
static constexpr int64_t FOUND = INT32_MIN;

struct search {
    size_t k;
    size_t *position;
    const struct link *bitmap; /* if that is the whole mask */
};

/* A bitmap is counted without a copy, up to the block that has the answer. */
static int64_t skip_bitmap(const void *arguments, struct block *block) {
    const struct search *search = arguments;
    const size_t available = block->n;
    for (block->n = 0; available - block->n > BLOCK_LENGTH; block->n += BLOCK_LENGTH) {
        const size_t count =
            count_bitmap_link(block->ctx, search->bitmap, block->first + block->n, BLOCK_LENGTH);
        if (block->rank + block->count + count > search->k)
            break;
        block->count += count;
    }
    return 0;
}

INLINE int64_t search_block(const void *arguments, struct block *block) {
    const struct search *search = arguments;
    if (search->k - block->rank >= block->count)
        return 0;
    *search->position =
        block->first + GET_KERNELS(block->ctx, bitmap)->find(block->bits, search->k - block->rank);
    return FOUND;
}

int64_t simdc_find(const simdc_context *ctx, size_t k, size_t n, const simdc_mask *mask) {
    ctx = resolve_context(ctx);
    struct mask lowered;
    TRY(lower_mask(ctx, &lowered, n, mask));
    if (!mask || k >= n)
        return (int64_t)min_size(k, n);
    size_t position = 0;
    const struct search search = {k, &position, get_only_link(&lowered, LINK_BITMAP)};
    /* A predicate begins with a short block, so that an early answer is cheap. */
    const bool starts_short = !search.bitmap && k < LINE_BITS && n > LINE_BITS;
    const struct job job = {ctx,
                            n,
                            .mode = JOB_SERIAL,
                            .mask = &lowered,
                            .head_length = starts_short ? LINE_BITS : 0,
                            .fused_function =
                                search.bitmap && n > BLOCK_LENGTH ? skip_bitmap : nullptr};
    /* A block goes on past the answer, where the plain loop would compare nothing. */
    float_mode mode;
    const bool compares_floats = is_float(mask->type);
    if (compares_floats)
        hold_float_exceptions(&mode);
    const bool is_found = RUN_JOB(job, search_block, search) == FOUND;
    if (compares_floats)
        discard_float_exceptions(&mode);
    return (int64_t)(is_found ? position : n);
}
