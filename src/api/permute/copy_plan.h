/* A strided copy gives its innermost axes, the leaf, to a kernel, and loops over the others. */
#pragma once

#include "api/permute/interleave_plan.h"
#include "api/permute/layout.h"
#include "kernels/scalar/permute.h"

/* Threads share a transpose in strips of this many rows or columns. */
static constexpr size_t STRIP_LENGTH = 128;
static constexpr size_t MAX_COPY_WAYS = 128;
static constexpr size_t MAX_OFFSET_PAIRS = 512;

struct copy_plan {
    enum copy_strategy strategy;
    const struct layout *layout;
    size_t leaf_rank; /* The layout's other axes are the loops around the leaf. */
    /* The leaf covers `whole`, and any part of `split` that starts at a multiple of the grain. */
    const struct axis *whole, *split;
    struct axis virtual_axis; /* the bytes of an element, or the entries of `pairs` */
    size_t grain_shift;
    union {
        struct remap remap;
        struct interleave_plan interleave;
        struct offset_pair pairs[MAX_OFFSET_PAIRS];
    };
};

/* Past the last axis, there are axes of length 1. */
INLINE const struct axis *get_axis(const struct layout *layout, size_t i) {
    static const struct axis unit_axis = {1};
    return i < layout->rank ? &layout->axes[i] : &unit_axis;
}

/* The leaf takes `rank` axes, of which the outermost is split. */
INLINE void set_leaf(struct copy_plan *plan, size_t rank) {
    plan->leaf_rank = rank;
    plan->whole = get_axis(plan->layout, rank > 1 ? 0 : SIMDC_MAX_RANK);
    plan->split = get_axis(plan->layout, rank - 1);
}

/* The plan for any layout: its two innermost loops, in their order. */
INLINE void init_copy_plan(struct copy_plan *plan, const struct layout *layout) {
    plan->strategy = COPY_IN_ORDER;
    plan->layout = layout;
    plan->grain_shift = 0;
    set_leaf(plan, layout->rank > 1 ? 2 : 1);
}

/* Improves that plan for a normalized layout of `bytes` in all, which it may rearrange. */
void simdc_plan_copy(const simdc_context *ctx, struct copy_plan *plan, struct layout *layout,
                     size_t bytes);

/* dst[i] = end[-1 - i], for `n` elements of a vector size. */
void simdc_reverse_run(const struct block *block, uint8_t *dst, const uint8_t *end, size_t n,
                       size_t size);
