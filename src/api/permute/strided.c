#include "api/permute/layout.h"
#include "cursor/validate.h"

#include <stdlib.h>

/* Extends the extent of the inner axes by one more axis. */
[[nodiscard]] INLINE int64_t extend_extent(const simdc_context *ctx, struct extent *extent,
                                           const char *name, size_t length, ptrdiff_t stride) {
    size_t distance = 0;
    if (UNLIKELY(ckd_mul(&distance, length - 1, get_magnitude(stride)) ||
                 distance > PTRDIFF_MAX - count_extent_bytes(*extent)))
        return reject(ctx, SIMDC_EOVERFLOW, name, (uint64_t)stride,
                      "strides that span at most PTRDIFF_MAX bytes");
    extent->start -= stride < 0 ? distance : 0;
    extent->end += stride < 0 ? 0 : distance;
    return 0;
}

/* Returns the number of elements. */
[[nodiscard]] INLINE int64_t check_shape(const simdc_context *ctx, const size_t *shape,
                                         const ptrdiff_t *dst_strides, size_t rank) {
    size_t count = 1;
    bool is_empty = false;
    bool overflows = false;
    for (size_t i = 0; i < rank; i++) {
        TRY_AT(ctx, i, check_length(ctx, "shape", shape[i]));
        is_empty |= !shape[i];
        overflows |= ckd_mul(&count, count, shape[i]);
    }
    /* NumPy gives every axis of an empty array a stride of 0. */
    if (is_empty)
        return 0;
    for (size_t i = 0; i < rank; i++)
        if (UNLIKELY(!dst_strides[i] && shape[i] > 1))
            TRY_AT(ctx, i,
                   reject(ctx, SIMDC_EINVAL, "dst_strides", 0, "not 0 on an axis longer than 1"));
    if (UNLIKELY(overflows || (uint64_t)count > INT64_MAX))
        return reject(ctx, SIMDC_EOVERFLOW, "shape", count, "a product of at most INT64_MAX");
    return (int64_t)count;
}

/* The temporary is packed in the order of the output, and holds a broadcast element once. */
[[nodiscard]] NOINLINE static int64_t copy_through_temporary(const simdc_context *ctx,
                                                             struct layout *layout, size_t bytes) {
    struct layout packing;
    init_layout(&packing, nullptr, layout->src, layout->size);
    size_t packed_bytes = layout->size;
    for (struct axis *axis = layout->axes; axis < layout->axes + layout->rank; axis++) {
        if (axis->src) {
            add_axis(&packing, (struct axis){axis->length, (ptrdiff_t)packed_bytes, axis->src});
            axis->src = (ptrdiff_t)packed_bytes;
            packed_bytes *= axis->length;
        }
    }
    uint8_t *temporary = malloc(packed_bytes);
    if (!temporary)
        return reject(ctx, SIMDC_ENOMEM, "src", packed_bytes,
                      "memory for a temporary of this many bytes, since `dst` overlaps it");
    layout->src = packing.dst = temporary;
    simdc_normalize_layout(&packing);
    simdc_copy_layout(ctx, &packing, packed_bytes, false);
    simdc_normalize_layout(layout);
    simdc_copy_layout(ctx, layout, bytes, false);
    free(temporary);
    return 0;
}

/* With equal strides, as in a blit inside one image, the copy runs like memmove: away from `dst`,
 * so that it loads each element before a store can reach it. */
[[nodiscard]] static int64_t copy_overlapping(const simdc_context *ctx, struct layout *layout,
                                              size_t bytes) {
    simdc_normalize_layout(layout);
    bool has_equal_strides = layout->is_normalized;
    for (size_t i = 0; i < layout->rank; i++)
        has_equal_strides &= layout->axes[i].dst == layout->axes[i].src;
    if (!has_equal_strides)
        return copy_through_temporary(ctx, layout, bytes);
    for (size_t i = 0; layout->dst > layout->src && i < layout->rank; i++)
        flip_axis(layout, &layout->axes[i]);
    layout->is_normalized = false;
    if (layout->dst != layout->src)
        simdc_copy_layout(ctx, layout, bytes, false);
    return 0;
}

int64_t simdc_copy_strided(const simdc_context *ctx, void *dst, const ptrdiff_t *dst_strides,
                           const void *src, const ptrdiff_t *src_strides, const size_t *shape,
                           size_t rank, size_t size) {
    ctx = resolve_context(ctx);
    REQUIRE(ctx, size, "size", size, "at least 1");
    REQUIRE(ctx, rank <= SIMDC_MAX_RANK, "rank", rank, "at most SIMDC_MAX_RANK");
    REQUIRE(ctx, !rank || (dst_strides && src_strides && shape),
            !shape         ? "shape"
            : !dst_strides ? "dst_strides"
                           : "src_strides",
            0, "not NULL, since rank is not 0");
    const int64_t count = check_shape(ctx, shape, dst_strides, rank);
    if (count <= 0)
        return count;
    struct array output, input;
    TRY(check_array(ctx, &output, "dst", dst, (size_t)count, size));
    TRY(check_array(ctx, &input, "src", src, 1, size));
    const size_t bytes = count_array_bytes(output);
    output.extent = make_extent(dst, size);
    struct layout layout;
    init_layout(&layout, dst, src, size);
    for (size_t i = rank; i--;) {
        TRY_AT(ctx, i, extend_extent(ctx, &output.extent, "dst_strides", shape[i], dst_strides[i]));
        TRY_AT(ctx, i, extend_extent(ctx, &input.extent, "src_strides", shape[i], src_strides[i]));
        add_axis(&layout, (struct axis){shape[i], dst_strides[i], src_strides[i]});
    }

    if (extents_overlap(output.extent, input.extent)) {
        TRY(copy_overlapping(ctx, &layout, bytes));
        return count;
    }
    if ((size_t)count >= ctx->tuning.copy_normalize_min_elements || size > CACHE_LINE)
        simdc_normalize_layout(&layout);
    simdc_copy_layout(ctx, &layout, bytes, false);
    return count;
}
