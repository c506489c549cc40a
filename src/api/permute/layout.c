#include "api/permute/layout.h"

static size_t get_dst_distance(struct axis axis) {
    return get_magnitude(axis.dst);
}

static bool can_merge_axes(struct axis inner, struct axis outer) {
    ptrdiff_t dst = 0;
    ptrdiff_t src = 0;
    return !ckd_mul(&dst, inner.length, inner.dst) && dst == outer.dst &&
           !ckd_mul(&src, inner.length, inner.src) && src == outer.src;
}

void simdc_normalize_layout(struct layout *layout) {
    struct axis sorted[SIMDC_MAX_RANK];
    const size_t rank = layout->rank;
    sort_axes(sorted, layout->axes, rank, get_dst_distance);
    /* The elements are disjoint if each axis steps past the extent of the inner ones. */
    for (size_t i = 0, extent = layout->size; i < rank; i++) {
        if (get_dst_distance(sorted[i]) < extent)
            return;
        extent += (sorted[i].length - 1) * get_dst_distance(sorted[i]);
    }
    layout->is_normalized = true;
    layout->rank = 0;
    for (size_t i = 0; i < rank; i++) {
        struct axis axis = sorted[i];
        if (axis.dst < 0)
            flip_axis(layout, &axis);
        if (!layout->rank && axis.dst == (ptrdiff_t)layout->size && axis.src == axis.dst)
            layout->size *= axis.length;
        else if (layout->rank && can_merge_axes(layout->axes[layout->rank - 1], axis))
            layout->axes[layout->rank - 1].length *= axis.length;
        else
            add_axis(layout, axis);
    }
}
