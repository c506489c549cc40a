/* What simdc_scatter and simdc_scatter_reduce share. Both run in order, so on the calling thread.
 */
#pragma once

#include "api/index/common.h"

struct scatter;

/* Samples and runs a block's loop, whose `n` indices are all selected and in range. */
typedef void sampled_update(const simdc_context *ctx, const struct scatter *scatter,
                            struct index_loop *loop, size_t n, size_t readable_count);

struct scatter {
    struct index_loop loop; /* of the whole call, with the caller's indices */
    struct index index;
    index_kernel *kernel;
    index_kernel *selected_kernel; /* It takes `positions`. */
    sampled_update *update;
    bool plans_blocks; /* A block may need resolving or sampling. */
};

/* Validates the arguments and every index, and sets `index` and `loop`. */
[[nodiscard]] INLINE int64_t check_scatter(const simdc_context *ctx, struct scatter *scatter,
                                           struct mask *mask, void *table, size_t length,
                                           const void *src, size_t n, size_t size,
                                           const simdc_index *descriptor, uint32_t flags) {
    struct index *index = &scatter->index;
    struct array output;
    struct array input;
    TRY(check_flags(ctx, flags, SIMDC_SCALAR_SRC));
    TRY(lower_index(ctx, index, mask, n, length, descriptor));
    TRY(check_table(ctx, &scatter->loop.table, &output, table, length, size,
                    descriptor->table_stride));
    TRY(check_array(ctx, &input, "src", src, UNLIKELY(flags) ? n > 0 : n, size));
    TRY(check_disjoint(ctx, output, input));
    if (LIKELY(n))
        TRY(check_index_disjoint(ctx, index, output));
    scatter->loop.src = make_operand(src, size, flags);
    scatter->loop.dst = nullptr;
    init_direct_loop(ctx, &scatter->loop, index);
    return check_index_range(ctx, index);
}

[[nodiscard]] int64_t simdc_plan_and_update_block(const struct scatter *scatter,
                                                  struct block block);

INLINE int64_t update_block(const void *arguments, struct block *block) {
    const struct scatter *scatter = arguments;
    if (UNLIKELY(scatter->plans_blocks))
        return simdc_plan_and_update_block(scatter, copy_block(block));
    scatter->kernel(&scatter->loop, block->first, block->first + block->n);
    return 0;
}

/* Completes the plan, and runs it. Returns `n`. */
[[nodiscard]] INLINE int64_t run_scatter(const simdc_context *ctx, struct scatter *scatter,
                                         bool should_sample) {
    const struct index *index = &scatter->index;
    const bool is_direct =
        LIKELY(index->is_in_range) && LIKELY(index->rule.width >= 4) && LIKELY(!index->mask);
    scatter->plans_blocks = !is_direct || should_sample;
    const struct job job =
        make_index_job(ctx, index, is_direct ? ACCESS_DIRECT : ACCESS_RESOLVED, JOB_SERIAL);
    TRY(RUN_JOB(job, update_block, *scatter));
    return (int64_t)job.n;
}
