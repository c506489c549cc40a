/* What select, apply and bitselect share: inputs that are arrays or scalars, and an output that may
 * be one of the arrays. */
#pragma once

#include "common/operand.h"
#include "cursor/mask_aliasing.h"
#include "driver/job.h"

/* The items before the first cache line of `dst`, if it pays to run those by themselves. */
INLINE size_t choose_head_length(const simdc_context *ctx, struct array output, size_t size) {
    if (LIKELY(count_array_bytes(output) < ctx->tuning.aligned_stores_min_bytes) ||
        !is_vector_size(size))
        return 0;
    return -output.extent.start % CACHE_LINE >> find_lowest_bit(size);
}

/* Returns the caller's own bits, if they are the job's whole mask and every block starts at a byte
 * of them, or else nullptr. */
INLINE const uint8_t *find_direct_bitmap(const struct job *job) {
    return job->head_length % 8 ? nullptr : get_byte_aligned_bitmap(job->mask, 0);
}

/* For a job whose block function reads those bits by itself. */
INLINE void remove_mask(struct job *job) {
    job->mask = nullptr;
    job->block_length = 0;
    job->tile_multiple = LINE_BITS;
}

/* Checks an output of `n` elements, and describes its job. `mask` is optional. */
[[nodiscard]] INLINE int64_t check_elementwise_output(const simdc_context *ctx, struct job *job,
                                                      struct array *output, void *dst, size_t n,
                                                      size_t size, struct mask *mask) {
    TRY(check_array(ctx, output, "dst", dst, n, size));
    if (mask)
        TRY(check_mask_in_place(ctx, mask, *output, nullptr, size));
    *job = (struct job){ctx,
                        n,
                        count_array_bytes(*output),
                        .allows_non_temporal = !mask || !mask->reads_output,
                        .mask = mask,
                        .head_length = choose_head_length(ctx, *output, size)};
    return 0;
}

/* Checks one input of that job, and adds it to the job. */
[[nodiscard]] INLINE int64_t check_elementwise_input(struct job *job, struct array output,
                                                     const char *name, struct operand operand,
                                                     size_t size) {
    const size_t bytes = operand.stride ? count_array_bytes(output) : job->n ? size : 0;
    REQUIRE(job->ctx, LIKELY(operand.data) || !job->n, name, 0, "not NULL, since n is not 0");
    TRY(check_disjoint_or_same(job->ctx, output, make_array(name, operand.data, bytes)));
    job->allows_non_temporal &= (uintptr_t)operand.data != output.extent.start;
    job->bytes = add_saturating(job->bytes, bytes);
    return 0;
}
