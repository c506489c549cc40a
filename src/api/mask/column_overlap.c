#include "api/mask/column.h"
#include "api/range_set.h"

static_assert(SIMDC_MAX_COLUMNS <= RANGE_SET_CAPACITY);

int64_t simdc_check_columns_disjoint(const simdc_context *ctx, const simdc_column *columns,
                                     size_t column_count, size_t n, size_t capacity,
                                     struct extent all_outputs) {
    size_t max_element_size = 0;
    for (size_t i = 0; i < column_count; i++)
        max_element_size = max_size(max_element_size, columns[i].size);
    struct range_set outputs;
    simdc_init_range_set(&outputs, column_count, n * max_element_size);
    for (size_t i = 0; i < column_count; i++) {
        const struct array dst =
            make_array("columns[].dst", columns[i].dst, capacity * columns[i].size);
        if (UNLIKELY(find_overlap(&outputs, dst.extent, NO_RANGE) != NO_RANGE))
            TRY_AT(ctx, i, reject_overlap(ctx, dst, "the dst of another column"));
        add_range(&outputs, dst.extent);
    }
    for (size_t i = 0; i < column_count; i++) {
        const struct extent src = make_extent(columns[i].src, n * columns[i].size);
        const size_t other =
            extents_intersect(src, all_outputs) ? find_overlap(&outputs, src, i) : NO_RANGE;
        if (UNLIKELY(other != NO_RANGE))
            TRY_AT(ctx, other,
                   reject_overlap(ctx, (struct array){"columns[].dst", outputs.extents[other]},
                                  "the src of another column"));
    }
    return 0;
}
