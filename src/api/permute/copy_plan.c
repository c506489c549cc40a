#include "api/permute/copy_plan.h"

#include "kernels/permute/tile.h"

/* What the choice of a strategy reads. In a transpose, `rows` is the innermost axis, along which
 * `dst` is dense, and `columns` is the axis with the shortest source stride. */
struct copy_shape {
    const struct layout *layout;
    size_t column_axis; /* 0 if the copy is no transpose */
    const struct axis *rows, *columns;
};

INLINE size_t find_column_axis(const struct layout *layout) {
    size_t closest = 0;
    for (size_t i = 1; i < layout->rank; i++)
        if (layout->axes[i].src &&
            get_magnitude(layout->axes[i].src) < get_magnitude(layout->axes[closest].src))
            closest = i;
    return closest && layout->axes[0].dst == (ptrdiff_t)layout->size ? closest : 0;
}

INLINE bool has_dense_columns(const struct copy_shape *shape) {
    return shape->column_axis && get_magnitude(shape->columns->src) == shape->layout->size;
}

INLINE bool supports_copy(uint16_t strategy, const simdc_context *ctx,
                          const struct copy_shape *shape) {
    const size_t size = shape->layout->size;
    const struct axis rows = *shape->rows;
    const bool is_dense = rows.dst == (ptrdiff_t)size;

    switch (strategy) {
    case COPY_FILL: return is_dense && !rows.src;
    case COPY_REVERSE: return is_dense && rows.src == -rows.dst && is_vector_size(size);
    case COPY_EXTRACT: {
        const size_t ways = (size_t)rows.src >> find_lowest_bit(size);
        return is_dense && is_lane_size(size) && ways <= MAX_EXTRACT_WAYS &&
               ways * size == (size_t)rows.src && supports_ways(ctx, ways);
    }
    case COPY_REMAP:
        return (size_t)rows.dst <= MAX_RECORD_BYTES &&
               get_magnitude(rows.src) <= MAX_RECORD_BYTES && supports_remap(ctx, size);
    case COPY_INTERLEAVE: return has_dense_columns(shape) && rows.length <= MAX_COPY_WAYS;
    case COPY_DEINTERLEAVE:
        return has_dense_columns(shape) && shape->columns->length <= MAX_COPY_WAYS;
    case COPY_SQUARES:
        return has_dense_columns(shape) && is_vector_size(size) &&
               min_size(rows.length, shape->columns->length) * size >= CACHE_LINE;
    case COPY_TRIPLES:
        return has_dense_columns(shape) && (size == 3 || size == 6) &&
               GET_KERNELS(ctx, tile)->transpose_triples;
    case COPY_BLOCKS: return shape->column_axis;
    default:
        return strategy == COPY_IN_ORDER || strategy == COPY_BYTES || strategy == COPY_OFFSETS ||
               strategy == COPY_COLUMNS || strategy == COPY_ROWS;
    }
}

/* Whether `ways` planes, against dense `rows`, suit the interleaving kernels. */
INLINE bool should_interleave(const simdc_context *ctx, size_t ways, size_t row_count,
                              ptrdiff_t row_stride, size_t size) {
    return ways <= MAX_REGISTER_WAYS && row_stride == (ptrdiff_t)(ways * size) &&
           row_count >= ctx->tuning.copy_interleave_min_rows;
}

/* Whether a matrix of up to MAX_COPY_WAYS is covered by squares of at most 4/3 its area. */
INLINE bool has_efficient_squares(size_t row_count, size_t column_count, size_t size) {
    const size_t height = divide_round_up(row_count * size, CACHE_LINE) * CACHE_LINE;
    const size_t width = divide_round_up(column_count * size, CACHE_LINE) * CACHE_LINE;
    return max_size(row_count, column_count) > MAX_COPY_WAYS ||
           3 * height * width <= 4 * row_count * size * column_count * size;
}

/* For what is neither a run nor a remap. */
static enum copy_strategy choose_matrix_strategy(const simdc_context *ctx,
                                                 const struct copy_shape *shape) {
    const size_t size = shape->layout->size;
    const size_t row_count = shape->rows->length;
    const size_t column_count = shape->columns->length;
    if (shape->layout->rank > 2 && row_count * column_count < ctx->tuning.copy_leaf_min_elements)
        return COPY_OFFSETS;
    if (!shape->column_axis)
        return row_count < min_size(ctx->tuning.copy_row_min_elements, column_count) ? COPY_COLUMNS
                                                                                     : COPY_ROWS;
    if (supports_copy(COPY_SQUARES, ctx, shape) &&
        has_efficient_squares(row_count, column_count, size))
        return COPY_SQUARES;
    if (is_vector_size(size) && row_count * size >= CACHE_LINE &&
        supports_copy(COPY_DEINTERLEAVE, ctx, shape))
        return COPY_DEINTERLEAVE;
    if (is_vector_size(size) && supports_copy(COPY_INTERLEAVE, ctx, shape))
        return COPY_INTERLEAVE;
    return supports_copy(COPY_TRIPLES, ctx, shape) ? COPY_TRIPLES : COPY_BLOCKS;
}

/* For a normalized layout. */
INLINE enum copy_strategy choose_copy_strategy(const simdc_context *ctx,
                                               const struct copy_shape *shape) {
    RETURN_IF_FORCED(ctx, supports_copy, ctx, shape);
    const size_t size = shape->layout->size;
    const struct axis *rows = shape->rows;
    const struct axis *columns = shape->columns;
    if (!shape->layout->rank || size >= ctx->tuning.copy_memcpy_min_bytes)
        return COPY_BYTES;
    if (supports_copy(COPY_INTERLEAVE, ctx, shape) &&
        should_interleave(ctx, rows->length, columns->length, columns->dst, size))
        return COPY_INTERLEAVE;
    if (supports_copy(COPY_DEINTERLEAVE, ctx, shape) &&
        should_interleave(ctx, columns->length, rows->length, rows->src, size))
        return COPY_DEINTERLEAVE;
    if (shape->layout->rank == 1 || rows->length * size >= ctx->tuning.copy_run_min_bytes) {
        if (supports_copy(COPY_FILL, ctx, shape))
            return COPY_FILL;
        if (supports_copy(COPY_REVERSE, ctx, shape))
            return COPY_REVERSE;
        if (supports_copy(COPY_EXTRACT, ctx, shape))
            return COPY_EXTRACT;
    }
    /* A remap would copy a larger transpose one column at a time. */
    const bool is_vector_transpose = has_dense_columns(shape) && is_vector_size(size) &&
                                     rows->length * columns->length * size > MAX_RECORD_BYTES;
    return !is_vector_transpose && supports_copy(COPY_REMAP, ctx, shape)
               ? COPY_REMAP
               : choose_matrix_strategy(ctx, shape);
}

static void add_elements(struct record *record, const struct axis *axes, size_t rank, size_t size,
                         ptrdiff_t dst_offset, ptrdiff_t src_offset) {
    struct axis axis = rank ? axes[rank - 1] : (struct axis){1};
    record->alignment |= (size_t)(axis.dst | axis.src);
    for (; axis.length; axis.length--, dst_offset += axis.dst, src_offset += axis.src) {
        if (rank > 1)
            add_elements(record, axes, rank - 1, size, dst_offset, src_offset);
        else
            add_element(record, (size_t)dst_offset, 0, (size_t)src_offset, size);
    }
}

/* The record is the `rank` innermost axes, and the next axis iterates over the records. */
static bool plan_record(const simdc_context *ctx, struct copy_plan *plan, struct layout *layout,
                        size_t rank) {
    const struct axis records = layout->axes[rank];
    if ((size_t)records.dst > MAX_RECORD_BYTES || get_magnitude(records.src) > MAX_RECORD_BYTES)
        return false;
    size_t element_count = 1;
    size_t src_bytes = layout->size;
    size_t first_offset = 0;
    for (const struct axis *axis = layout->axes; axis < layout->axes + rank; axis++) {
        const size_t extent = (axis->length - 1) * get_magnitude(axis->src);
        element_count *= axis->length;
        src_bytes += extent;
        first_offset += axis->src < 0 ? extent : 0;
    }
    if (src_bytes > MAX_RECORD_BYTES || !should_plan_remap(ctx, records.length, element_count))
        return false;
    struct record record;
    init_record(&record, (size_t)records.dst, records.src, src_bytes, 1, element_count,
                layout->size);
    add_elements(&record, layout->axes, rank, layout->size, 0, (ptrdiff_t)first_offset);
    if (!GET_KERNELS(ctx, remap)->plan(&plan->remap, &record))
        return false;
    layout->src -= first_offset;
    set_leaf(plan, rank + 1);
    return true;
}

/* Takes the largest record that has a plan. */
NOINLINE static bool plan_remap(const simdc_context *ctx, struct copy_plan *plan,
                                struct layout *layout) {
    for (size_t rank = layout->rank; rank--;)
        if (plan_record(ctx, plan, layout, rank))
            return true;
    return false;
}

static size_t get_shorter_distance(struct axis axis) {
    return min_size((size_t)axis.dst, axis.src ? get_magnitude(axis.src) : SIZE_MAX);
}

/* Sorting the axes by their shorter stride gives both arrays locality at every scale. The table
 * covers the innermost axes, and is used at least 8 times. */
NOINLINE static void plan_offsets(struct copy_plan *plan, struct layout *layout, size_t bytes) {
    constexpr size_t MAX_EXTENT = INT32_MAX / SIMDC_MAX_RANK;
    const size_t max_count = min_size(bytes / layout->size / 8, MAX_OFFSET_PAIRS);
    sort_axes(layout->axes, layout->axes, layout->rank, get_shorter_distance);
    plan->pairs[0] = (struct offset_pair){};
    size_t count = 1;
    for (size_t rank = 0;; rank++) {
        set_leaf(plan, rank + 1);
        const struct axis axis = *plan->split;
        const size_t stride = max_size((size_t)axis.dst, get_magnitude(axis.src));
        if (count * axis.length > max_count || (axis.length - 1) * stride > MAX_EXTENT)
            break;
        for (size_t i = count; i < count * axis.length; i++)
            plan->pairs[i] = (struct offset_pair){plan->pairs[i - count].dst + (int32_t)axis.dst,
                                                  plan->pairs[i - count].src + (int32_t)axis.src};
        count *= axis.length;
    }
    plan->virtual_axis = (struct axis){count};
    plan->whole = &plan->virtual_axis;
}

static void plan_transpose(const simdc_context *ctx, struct copy_plan *plan, struct layout *layout,
                           size_t column_axis) {
    struct axis *rows = &layout->axes[0];
    struct axis *columns = &layout->axes[1];
    for (size_t i = column_axis; i > 1; i--) {
        const struct axis axis = layout->axes[i];
        layout->axes[i] = layout->axes[i - 1];
        layout->axes[i - 1] = axis;
    }
    if (columns->src < 0)
        flip_axis(layout, columns);
    const bool interleaves = plan->strategy == COPY_INTERLEAVE;
    const bool deinterleaves = plan->strategy == COPY_DEINTERLEAVE;
    set_leaf(plan, 2);
    if (deinterleaves ||
        (!interleaves && columns->length < 8 * STRIP_LENGTH && rows->length > columns->length)) {
        plan->split = rows;
        plan->whole = columns;
    }
    if (!interleaves && !deinterleaves) {
        plan->grain_shift = find_lowest_bit(STRIP_LENGTH);
        return;
    }
    plan->interleave.ways = plan->whole->length;
    plan->interleave.size = layout->size;
    plan->interleave.row_stride = deinterleaves ? rows->src : columns->dst;
    plan->interleave.deinterleaves = deinterleaves;
    plan->interleave.has_null_planes = false;
    simdc_plan_interleave(ctx, &plan->interleave, plan->split->length);
}

void simdc_plan_copy(const simdc_context *ctx, struct copy_plan *plan, struct layout *layout,
                     size_t bytes) {
    const size_t column_axis = find_column_axis(layout);
    const struct copy_shape shape = {layout, column_axis, get_axis(layout, 0),
                                     get_axis(layout, column_axis ? column_axis : 1)};
    plan->strategy = choose_copy_strategy(ctx, &shape);
    if (plan->strategy == COPY_REMAP && !plan_remap(ctx, plan, layout))
        plan->strategy = choose_matrix_strategy(ctx, &shape);
    switch (plan->strategy) {
    case COPY_IN_ORDER:
    case COPY_REMAP:
    case COPY_COLUMNS: break;
    case COPY_BYTES:
        plan->leaf_rank = 0;
        plan->virtual_axis = (struct axis){layout->size, 1, 1};
        plan->split = &plan->virtual_axis;
        plan->grain_shift = find_lowest_bit(CACHE_LINE);
        break;
    case COPY_FILL:
    case COPY_REVERSE:
    case COPY_EXTRACT: set_leaf(plan, 1); break;
    case COPY_INTERLEAVE:
    case COPY_DEINTERLEAVE:
    case COPY_SQUARES:
    case COPY_TRIPLES:
    case COPY_BLOCKS: plan_transpose(ctx, plan, layout, column_axis); break;
    case COPY_OFFSETS: plan_offsets(plan, layout, bytes); break;
    case COPY_ROWS:
        /* Threads can share a long inner axis. */
        if (shape.rows->length >= STRIP_LENGTH)
            set_leaf(plan, 1);
        break;
    }
}
