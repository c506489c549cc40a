/* The loops of a strided copy. */
#pragma once

#include "dispatch/context.h"
#include "kernels/permute/matrix.h"

struct layout {
    uint8_t *dst;
    const uint8_t *src;
    size_t size, rank;
    /* The elements may be copied in any order, and the axes are sorted by `dst`, all positive. */
    bool is_normalized;
    struct axis axes[SIMDC_MAX_RANK]; /* the innermost first; each is longer than 1 */
};

INLINE void init_layout(struct layout *layout, uint8_t *dst, const uint8_t *src, size_t size) {
    layout->dst = dst;
    layout->src = src;
    layout->size = size;
    layout->rank = 0;
    layout->is_normalized = false;
}

/* Adds a loop around the others. */
INLINE void add_axis(struct layout *layout, struct axis axis) {
    if (axis.length > 1)
        layout->axes[layout->rank++] = axis;
}

/* Reverses the direction of an axis, over the same pairs of elements. */
INLINE void flip_axis(struct layout *layout, struct axis *axis) {
    layout->dst += scale_stride(axis->length - 1, axis->dst);
    layout->src += scale_stride(axis->length - 1, axis->src);
    axis->dst = -axis->dst;
    axis->src = -axis->src;
}

/* Sorts the axes by ascending `get_key`. */
INLINE void sort_axes(struct axis *sorted, const struct axis *axes, size_t rank,
                      size_t get_key(struct axis axis)) {
    for (size_t i = 0; i < rank; i++) {
        const struct axis axis = axes[i];
        size_t index = i;
        for (; index && get_key(sorted[index - 1]) > get_key(axis); index--)
            sorted[index] = sorted[index - 1];
        sorted[index] = axis;
    }
}

/* Also merges what is contiguous in both arrays. It changes nothing if elements of the output may
 * overlap each other. */
void simdc_normalize_layout(struct layout *layout);

/* Copies the layout's elements, `bytes` in all, and consumes it. The arrays are disjoint, unless
 * the layout is not normalized and their strides are equal. A copy that `is_nested` in a block of
 * another job uses neither threads nor non-temporal stores. */
void simdc_copy_layout(const simdc_context *ctx, struct layout *layout, size_t bytes,
                       bool is_nested);
