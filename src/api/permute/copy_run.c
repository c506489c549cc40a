#include "api/permute/copy_plan.h"
#include "api/permute/transpose.h"
#include "kernels/memory/fill.h"

struct extraction {
    const struct interleave_kernels *kernels;
    const uint8_t *src;
    size_t ways, size, n;
};

/* The last row may end after its first element, so the kernel must not load it. */
static uint8_t *write_extracted(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct extraction *extraction = arguments;
    const size_t size = extraction->size;
    const size_t stride = extraction->ways * size;
    const uint8_t *src = extraction->src + first * stride;
    size_t done = min_size(end, extraction->n - 1) - first;
    if (done * size >= extraction->kernels->vector_bytes)
        extraction->kernels->extract((uint8_t *)src, (void *[]){dst}, 0, done * size,
                                     extraction->ways, size);
    else
        done = 0;
    if (first + done < end)
        simdc_copy_elements(
            dst + done * size, src + done * stride,
            &(struct matrix){{end - first - done, (ptrdiff_t)size, (ptrdiff_t)stride}, {1}, size});
    return dst + (end - first) * size;
}

NOINLINE static void extract_elements(const struct block *block, uint8_t *dst, const uint8_t *src,
                                      struct axis axis, size_t size) {
    const size_t ways = (size_t)axis.src >> find_lowest_bit(size);
    struct extraction extraction = {get_interleave_kernels(block->ctx, ways), src, ways, size,
                                    axis.length};
    WRITE_OUTPUT(block, dst, write_extracted, &extraction, axis.length, size,
                 .inputs = {{src, (size_t)axis.src}});
}

NOINLINE static void convert_planes(const struct block *block, const struct copy_plan *plan,
                                    uint8_t *dst, uint8_t *src, size_t n) {
    const bool deinterleaves = plan->interleave.deinterleaves;
    void *planes[MAX_COPY_WAYS];
    const ptrdiff_t stride = deinterleaves ? plan->whole->dst : plan->whole->src;
    uintptr_t plane = (uintptr_t)(deinterleaves ? dst : src);
    for (size_t i = 0; i < plan->whole->length; i++, plane += (uintptr_t)stride)
        planes[i] = (void *)plane;
    simdc_run_interleave(block, &plan->interleave, deinterleaves ? src : dst, planes, 0, n);
}

/* Each strip of the long axis stays in L1 while the short axis repeats it. */
static void copy_columns(const simdc_context *ctx, uint8_t *dst, const uint8_t *src,
                         struct matrix matrix) {
    const struct axis axis = matrix.inner;
    for (size_t first = 0; first < axis.length; first += STRIP_LENGTH) {
        matrix.inner.length = min_size(STRIP_LENGTH, axis.length - first);
        copy_matrix(ctx, dst + scale_stride(first, axis.dst), src + scale_stride(first, axis.src),
                    &matrix);
    }
}

/* `n` is the length of the split axis. */
static void copy_leaf(const struct block *block, const struct copy_plan *plan, uint8_t *dst,
                      const uint8_t *src, size_t n) {
    const size_t size = plan->layout->size;
    const struct axis part = {n, plan->split->dst, plan->split->src};
    const struct axis whole = {plan->whole->length, plan->whole->dst, plan->whole->src};
    switch (plan->strategy) {
    case COPY_BYTES: copy_output(block, dst, src, n); break;
    case COPY_FILL: GET_KERNELS(block->ctx, fill)->fill(dst, src, n, size); break;
    case COPY_REVERSE: simdc_reverse_run(block, dst, src + size, n, size); break;
    case COPY_EXTRACT: extract_elements(block, dst, src, part, size); break;
    case COPY_REMAP:
        simdc_run_remap(block, dst, (const uint8_t *[]){src}, &plan->remap, n, 0);
        break;
    case COPY_INTERLEAVE:
    case COPY_DEINTERLEAVE: convert_planes(block, plan, dst, (uint8_t *)src, n); break;
    case COPY_SQUARES:
    case COPY_TRIPLES:
    case COPY_BLOCKS: {
        const bool is_inner = part.dst == (ptrdiff_t)size;
        simdc_transpose(block, dst, src,
                        &(struct matrix){is_inner ? part : whole, is_inner ? whole : part, size},
                        plan->strategy);
        break;
    }
    case COPY_OFFSETS:
        simdc_copy_offsets(dst, src, plan->pairs, &(struct matrix){whole, part, size});
        break;
    case COPY_COLUMNS:
        copy_columns(block->ctx, dst, src, (struct matrix){part, whole, size});
        break;
    case COPY_IN_ORDER:
    case COPY_ROWS: {
        const bool is_inner = whole.length == 1;
        copy_matrix(block->ctx, dst, src,
                    &(struct matrix){is_inner ? part : whole, is_inner ? whole : part, size});
        break;
    }
    }
}

struct copy {
    const struct copy_plan *plan;
    size_t grain_count; /* The last grain includes the remainder of the split axis. */
};

/* An item is one grain of the split axis, at one index of the outer loops. */
INLINE int64_t copy_block(const void *arguments, struct block *block) {
    const struct copy *copy = arguments;
    const struct copy_plan *plan = copy->plan;
    const struct layout *layout = plan->layout;
    size_t indices[SIMDC_MAX_RANK];
    size_t grain = block->first % copy->grain_count;
    ptrdiff_t dst_offset = 0;
    ptrdiff_t src_offset = 0;
    for (size_t i = plan->leaf_rank, position = block->first / copy->grain_count; i < layout->rank;
         i++) {
        indices[i] = position % layout->axes[i].length;
        position /= layout->axes[i].length;
        dst_offset += scale_stride(indices[i], layout->axes[i].dst);
        src_offset += scale_stride(indices[i], layout->axes[i].src);
    }
    for (size_t remaining = block->n; remaining; grain = 0) {
        const size_t count = min_size(remaining, copy->grain_count - grain);
        const size_t first = grain << plan->grain_shift;
        copy_leaf(block, plan, layout->dst + (dst_offset + scale_stride(first, plan->split->dst)),
                  layout->src + (src_offset + scale_stride(first, plan->split->src)),
                  grain + count == copy->grain_count ? plan->split->length - first
                                                     : count << plan->grain_shift);
        remaining -= count;
        for (size_t i = plan->leaf_rank; i < layout->rank; i++) {
            const struct axis axis = layout->axes[i];
            const bool wraps = ++indices[i] == axis.length;
            dst_offset += wraps ? -scale_stride(axis.length - 1, axis.dst) : axis.dst;
            src_offset += wraps ? -scale_stride(axis.length - 1, axis.src) : axis.src;
            if (!wraps)
                break;
            indices[i] = 0;
        }
    }
    return 0;
}

void simdc_copy_layout(const simdc_context *ctx, struct layout *layout, size_t bytes,
                       bool is_nested) {
    struct copy_plan plan;
    init_copy_plan(&plan, layout);
    if (layout->is_normalized)
        simdc_plan_copy(ctx, &plan, layout, bytes);
    const struct copy copy = {&plan, max_size(plan.split->length >> plan.grain_shift, 1)};
    size_t leaf_count = 1;
    for (size_t i = plan.leaf_rank; i < layout->rank; i++)
        leaf_count *= layout->axes[i].length;
    const bool is_serial = is_nested || plan.strategy == COPY_IN_ORDER;
    /* A transpose gains less from the cache, so it counts twice. */
    const bool is_transpose = plan.strategy >= COPY_SQUARES && plan.strategy <= COPY_BLOCKS;
    const struct job job = {
        .ctx = ctx,
        .n = leaf_count * copy.grain_count,
        .bytes = add_saturating(2 * bytes, is_transpose ? 2 * bytes : 0),
        .mode = is_serial ? JOB_SERIAL : JOB_INDEPENDENT,
        /* Short leaves would write cache lines partially. */
        .allows_non_temporal =
            !is_serial &&
            (leaf_count == 1 || bytes / leaf_count >= ctx->tuning.copy_memcpy_min_bytes),
    };
    (void)RUN_JOB(job, copy_block, copy);
}
