#include "kernels/elementwise/apply.h"

#include "api/mask/elementwise.h"
#include "api/mask/strategies.h"
#include "driver/output.h"

struct application {
    uint8_t *dst;
    struct apply_inputs inputs;
    size_t size;
    const uint8_t *bits; /* for FUSE_BITMAP */
};

struct masked_range {
    const struct apply_kernels *kernels;
    const struct application *application;
    size_t first;
    const uint8_t *bits;
};

INLINE uint8_t *apply_range(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct masked_range *range = arguments;
    const size_t size = range->application->size;
    struct apply_inputs inputs = range->application->inputs;
    inputs.values += (range->first + first) * size;
    inputs.src = advance_operand(inputs.src, range->first + first);
    range->kernels->apply(dst, &inputs, range->bits + first / 8, end - first);
    return dst + (end - first) * size;
}

INLINE void apply_under_bits(const struct application *application, const struct block *block,
                             const uint8_t *bits) {
    struct masked_range range = {GET_KERNELS(block->ctx, apply), application, block->first, bits};
    WRITE_OUTPUT(block, application->dst + block->first * application->size, apply_range, &range,
                 block->n, application->size, WORD_BITS);
}

INLINE bool is_in_place(const struct application *application) {
    return application->dst == application->inputs.values;
}

INLINE int64_t apply_block(const void *arguments, struct block *block) {
    if (LIKELY(block->count) || !is_in_place(arguments))
        apply_under_bits(arguments, block, block->bits);
    return 0;
}

INLINE int64_t apply_bitmap_block(const void *arguments, struct block *block) {
    const struct application *application = arguments;
    apply_under_bits(application, block, application->bits + block->first / 8);
    return 0;
}

INLINE bool supports_fusion(enum fusion_strategy strategy, const struct job *job) {
    return strategy == FUSE_NOTHING || (strategy == FUSE_BITMAP && find_direct_bitmap(job));
}

INLINE enum fusion_strategy choose_fusion(const struct job *job,
                                          const struct application *application) {
    RETURN_IF_FORCED(job->ctx, supports_fusion, job);
    /* In place, a count lets a block with no selected element skip its stores. */
    return supports_fusion(FUSE_BITMAP, job) && (job->n < WORD_BITS || !is_in_place(application))
               ? FUSE_BITMAP
               : FUSE_NOTHING;
}

int64_t simdc_apply(const simdc_context *ctx, void *dst, const void *values, const void *src,
                    size_t n, uint32_t type, uint32_t op, const simdc_mask *mask, uint32_t flags) {
    ctx = resolve_context(ctx);
    REQUIRE(ctx, is_numeric(type), "type", type, "a numeric type");
    REQUIRE(ctx, supports_op(op, type), "op", op, "an operation that type supports");
    TRY(check_flags(ctx, flags, SIMDC_SCALAR_SRC));
    const size_t size = get_type_size(type);
    struct mask lowered;
    struct job job;
    struct array output;
    struct application application = {
        dst, {values, make_operand(src, size, flags), type, op}, size};
    TRY(lower_mask(ctx, &lowered, n, mask));
    TRY(check_elementwise_output(ctx, &job, &output, dst, n, size, &lowered));
    TRY(check_elementwise_input(&job, output, "values", make_operand(values, size, false), size));
    TRY(check_elementwise_input(&job, output, "src", application.inputs.src, size));

    if (choose_fusion(&job, &application) == FUSE_BITMAP) {
        application.bits = find_direct_bitmap(&job);
        remove_mask(&job);
        TRY(RUN_JOB(job, apply_bitmap_block, application));
    } else {
        TRY(RUN_JOB(job, apply_block, application));
    }
    return (int64_t)n;
}
