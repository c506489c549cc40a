/* The checks that compaction and partition share. */
#pragma once

#include "cursor/mask_aliasing.h"

/* The names of a column's arrays and of its capacity. */
struct column_names {
    const char *dst, *src, *capacity;
};

struct column_arrays {
    struct array dst, src;
    bool is_in_place;
};

/* Checks a column of `n` elements, whose `dst` holds `capacity`, at most `n`. */
[[nodiscard]] INLINE int64_t check_column(const simdc_context *ctx, struct column_arrays *arrays,
                                          struct column_names names, struct mask *mask,
                                          const simdc_column *column, size_t n, size_t capacity) {
    TRY(check_array(ctx, &arrays->src, names.src, column->src, n, column->size));
    REQUIRE(ctx, LIKELY(column->dst) || !capacity, names.dst, 0,
            "not NULL, since its length is not 0");
    arrays->dst = make_array(names.dst, column->dst, capacity * column->size);
    arrays->is_in_place = extents_overlap(arrays->dst.extent, arrays->src.extent);
    if (arrays->is_in_place && arrays->dst.extent.start > arrays->src.extent.start)
        return reject_overlap(ctx, arrays->dst, names.src);
    if (arrays->is_in_place && capacity < n)
        return reject(ctx, SIMDC_ECAPACITY, names.capacity, capacity, "at least n, in place");
    return check_mask_in_place(ctx, mask, arrays->dst, arrays->is_in_place ? column->src : nullptr,
                               column->size);
}

[[nodiscard]] INLINE int64_t reject_capacity(const simdc_context *ctx, const char *name,
                                             size_t capacity) {
    return reject(ctx, SIMDC_ECAPACITY, name, capacity, "at least the number of elements it takes");
}

/* Checks that no column's `dst` overlaps another column. Each has passed check_column, and
 * `all_outputs` covers every `dst`. */
[[nodiscard]] int64_t simdc_check_columns_disjoint(const simdc_context *ctx,
                                                   const simdc_column *columns, size_t column_count,
                                                   size_t n, size_t capacity,
                                                   struct extent all_outputs);
