#include "api/mask/elementwise.h"
#include "api/mask/select_block.h"
#include "kernels/elementwise/blend_if.h"

INLINE bool supports_fusion(enum fusion_strategy strategy, const struct job *job, size_t size) {
    switch (strategy) {
    case FUSE_NOTHING: return true;
    case FUSE_PREDICATE:
        return get_only_link(job->mask, LINK_PACKED) && job->mask->links->size == size;
    case FUSE_BITMAP: return is_vector_size(size) && find_direct_bitmap(job);
    }
    return false;
}

INLINE enum fusion_strategy choose_fusion(const struct job *job, const struct select *select) {
    RETURN_IF_FORCED(job->ctx, supports_fusion, job, select->size);
    /* A count lets a block skip the lines that one side does not need. That gains little if a line
     * has many elements, unless the side is `dst` and needs no stores either. */
    if (supports_fusion(FUSE_BITMAP, job, select->size) &&
        (job->n < WORD_BITS || (select->size <= 4 && select->dst != select->if_true.data &&
                                select->dst != select->if_false.data)))
        return FUSE_BITMAP;
    return job->n >= job->ctx->tuning.fusion_min_length &&
                   supports_fusion(FUSE_PREDICATE, job, select->size)
               ? FUSE_PREDICATE
               : FUSE_NOTHING;
}

INLINE int64_t select_bitmap_block(const void *arguments, struct block *block) {
    const struct select *select = arguments;
    select_vectors(block, advance_select(select, block->first), select->bits + block->first / 8,
                   block->n);
    return 0;
}

struct predicate_blending {
    blend_if_kernel *blend_if;
    struct select range;
    const struct link *link;
    size_t first;
};

static uint8_t *blend_passing(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct predicate_blending *blending = arguments;
    const struct link *link = blending->link;
    const struct select range = advance_select(&blending->range, first);
    const struct blend_if_inputs inputs = {
        range.if_true, range.if_false, get_link_element(link, link->data, blending->first + first),
        is_pairwise_shape(link->predicate.shape)
            ? get_link_element(link, link->operand, blending->first + first)
            : nullptr};
    blending->blend_if(dst, &inputs, (end - first) * range.size, &link->predicate);
    return dst + (end - first) * range.size;
}

static int64_t select_by_predicate(const void *arguments, struct block *block) {
    const struct select *select = arguments;
    const struct link *link = select->link;
    const size_t multiple = BLEND_IF_STEP_BYTES >> find_lowest_bit(select->size);
    struct predicate_blending blending = {
        GET_KERNELS(block->ctx, blend_if)->blend_if[link->predicate.shape],
        advance_select(select, block->first), link, block->first};
    block->n &= -multiple;
    WRITE_OUTPUT(block, blending.range.dst, blend_passing, &blending, block->n, select->size,
                 multiple);
    return 0;
}

int64_t simdc_select(const simdc_context *ctx, void *dst, const void *if_true, const void *if_false,
                     size_t n, size_t size, const simdc_mask *mask, uint32_t flags) {
    ctx = resolve_context(ctx);
    struct mask lowered;
    struct job job;
    struct array output;
    struct select select = {dst, make_operand(if_true, size, flags & SIMDC_SCALAR_TRUE),
                            make_operand(if_false, size, flags & SIMDC_SCALAR_FALSE), size};
    TRY(check_flags(ctx, flags, SIMDC_SCALAR_TRUE | SIMDC_SCALAR_FALSE));
    TRY(lower_mask(ctx, &lowered, n, mask));
    TRY(check_elementwise_output(ctx, &job, &output, dst, n, size, &lowered));
    TRY(check_elementwise_input(&job, output, "if_true", select.if_true, size));
    TRY(check_elementwise_input(&job, output, "if_false", select.if_false, size));

    const enum fusion_strategy strategy = choose_fusion(&job, &select);
    if (strategy == FUSE_BITMAP) {
        select.bits = find_direct_bitmap(&job);
        remove_mask(&job);
        TRY(RUN_JOB(job, select_bitmap_block, select));
    } else {
        select.link = lowered.links;
        job.block_length = get_block_length(size);
        job.fused_function = strategy == FUSE_PREDICATE ? select_by_predicate : nullptr;
        TRY(RUN_JOB(job, select_block, select));
    }
    return (int64_t)n;
}
