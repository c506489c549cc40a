/* Compaction of one column or many. */
#include "api/mask/column.h"
#include "api/mask/compact_block.h"
#include "api/mask/compact_fused.h"

INLINE int64_t compact_block(const void *arguments, struct block *block) {
    const struct compaction *compaction = arguments;
    const size_t size = compaction->size;
    if (UNLIKELY(block->rank + block->count > compaction->capacity))
        return SIMDC_ECAPACITY;
    struct position_list list;
    const struct selection selection = analyze_block(block, 1, &list);
    compact_column(&selection,
                   (struct column_range){compaction->dst + block->rank * size,
                                         compaction->src + block->first * size, size, block->n});
    return 0;
}

/* If the mask reads the output, a short `capacity` has to be found before the first store. */
INLINE bool exceeds_capacity(const simdc_context *ctx, struct mask *mask, size_t capacity) {
    return UNLIKELY(mask->reads_output) && capacity < mask->n &&
           simdc_count_selected(ctx, mask) > capacity;
}

INLINE struct job make_compaction_job(const simdc_context *ctx, struct mask *mask, size_t n,
                                      size_t bytes, bool is_in_place) {
    const bool is_serial = is_in_place || mask->reads_output;
    return (struct job){ctx,
                        n,
                        bytes,
                        is_serial ? JOB_SERIAL : JOB_PREFIX,
                        .allows_non_temporal = !is_serial,
                        .extends_sparse_blocks = true,
                        .mask = mask};
}

INLINE void plan_long_compaction(struct job *job, size_t size) {
    const bool is_bitmap = get_only_link(job->mask, LINK_BITMAP);
    /* Counting one block of a bitmap costs less than sampling it. */
    if (job->mask->link_count == 1 && (!is_bitmap || job->n > BLOCK_LENGTH))
        job->fused_function = simdc_compact_fused;
    /* A bitmap leaves no elements in L1 for the kernel, so its blocks may be as long as those of
     * bytes, if any with too many positions for a list would use vectors anyway. */
    const bool prefers_vectors =
        is_lane_size(size) && has_density(MAX_POSITION_COUNT, get_block_length(1),
                                          job->ctx->tuning.vector_min_density.by_size[size]);
    job->block_length = get_block_length(is_bitmap && prefers_vectors ? 1 : size);
}

int64_t simdc_compact(const simdc_context *ctx, void *dst, size_t capacity, const void *src,
                      size_t n, size_t size, const simdc_mask *mask) {
    ctx = resolve_context(ctx);
    capacity = min_size(capacity, n);
    struct mask lowered;
    struct column_arrays arrays;
    TRY(lower_mask(ctx, &lowered, n, mask));
    TRY(check_column(ctx, &arrays, (struct column_names){"dst", "src", "capacity"}, &lowered,
                     &(simdc_column){dst, src, size}, n, capacity));
    if (exceeds_capacity(ctx, &lowered, capacity))
        return reject_capacity(ctx, "capacity", capacity);

    const struct compaction compaction = {dst, src, size, capacity, &lowered};
    struct job job = make_compaction_job(
        ctx, &lowered, n, count_array_bytes(arrays.src) + count_array_bytes(arrays.dst) / 2,
        arrays.is_in_place);
    if (n >= ctx->tuning.fusion_min_length)
        plan_long_compaction(&job, size);
    const int64_t count = RUN_JOB(job, compact_block, compaction);
    return LIKELY(count >= 0) ? count : reject_capacity(ctx, "capacity", capacity);
}

struct table_compaction {
    const simdc_column *columns;
    size_t column_count, capacity;
};

INLINE int64_t compact_table_block(const void *arguments, struct block *block) {
    const struct table_compaction *table = arguments;
    if (UNLIKELY(block->rank + block->count > table->capacity))
        return SIMDC_ECAPACITY;
    struct position_list list;
    const struct selection selection = analyze_block(block, table->column_count, &list);
    for (const simdc_column *column = table->columns; column < table->columns + table->column_count;
         column++)
        compact_column(&selection, (struct column_range){
                                       (uint8_t *)column->dst + block->rank * column->size,
                                       (const uint8_t *)column->src + block->first * column->size,
                                       column->size, block->n});
    return 0;
}

INLINE int64_t check_reserved(const simdc_context *ctx, const simdc_column *column) {
    REQUIRE(ctx, !column->reserved, "columns[].reserved", column->reserved, "0");
    return 0;
}

NOINLINE static int64_t compact_table(const simdc_context *ctx, const simdc_column *columns,
                                      size_t column_count, size_t capacity, size_t n,
                                      const simdc_mask *descriptor) {
    struct mask mask;
    capacity = min_size(capacity, n);
    TRY(lower_mask(ctx, &mask, n, descriptor));
    const struct column_names names = {"columns[].dst", "columns[].src", "capacity"};
    const struct array descriptors = make_array("columns", columns, column_count * sizeof *columns);
    /* Columns in rising or falling order lie outside the extents that cover all earlier ones. */
    struct extent outputs = {UINTPTR_MAX, 0};
    struct extent inputs = outputs;
    bool may_overlap = false;
    bool is_in_place = false;
    size_t bytes = 0;
    for (size_t i = 0; i < column_count; i++) {
        struct column_arrays arrays;
        TRY_AT(ctx, i, check_reserved(ctx, &columns[i]));
        TRY_AT(ctx, i, check_column(ctx, &arrays, names, &mask, &columns[i], n, capacity));
        TRY_AT(ctx, i, check_disjoint(ctx, arrays.dst, descriptors));
        is_in_place |= arrays.is_in_place;
        bytes = add_saturating(bytes, count_array_bytes(arrays.src));
        may_overlap = may_overlap || extents_intersect(arrays.dst.extent, outputs) ||
                      extents_intersect(arrays.dst.extent, inputs) ||
                      extents_intersect(arrays.src.extent, outputs);
        outputs = join_extents(outputs, arrays.dst.extent);
        inputs = join_extents(inputs, arrays.src.extent);
    }
    if (may_overlap)
        TRY(simdc_check_columns_disjoint(ctx, columns, column_count, n, capacity, outputs));
    if (exceeds_capacity(ctx, &mask, capacity))
        return reject_capacity(ctx, "capacity", capacity);

    const struct table_compaction table = {columns, column_count, capacity};
    const struct job job =
        make_compaction_job(ctx, &mask, n, add_saturating(bytes, bytes / 2), is_in_place);
    const int64_t count = column_count ? RUN_JOB(job, compact_table_block, table)
                                       : (int64_t)simdc_count_selected(ctx, &mask);
    return LIKELY((uint64_t)count <= capacity) ? count : reject_capacity(ctx, "capacity", capacity);
}

int64_t simdc_compact_columns(const simdc_context *ctx, const simdc_column *columns,
                              size_t column_count, size_t capacity, size_t n,
                              const simdc_mask *mask) {
    ctx = resolve_context(ctx);
    REQUIRE(ctx, column_count <= SIMDC_MAX_COLUMNS, "column_count", column_count,
            "at most SIMDC_MAX_COLUMNS");
    REQUIRE(ctx, columns || !column_count, "columns", 0, "not NULL, since column_count is not 0");
    if (column_count != 1)
        return compact_table(ctx, columns, column_count, capacity, n, mask);
    TRY(check_reserved(ctx, columns));
    return simdc_compact(ctx, columns->dst, capacity, columns->src, n, columns->size, mask);
}
