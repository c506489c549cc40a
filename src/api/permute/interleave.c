#include "api/permute/interleave_plan.h"
#include "api/range_set.h"
#include "cursor/validate.h"

/* The first `longer_count` planes have one element more than `row_count`. */
struct plane_list {
    void *const *planes;
    size_t count; /* of the planes that have an element */
    size_t size, row_count, longer_count;
};

INLINE struct extent get_plane_extent(struct plane_list list, size_t i) {
    const size_t length = list.planes[i] ? list.row_count + (i < list.longer_count) : 0;
    return make_extent(list.planes[i], length * list.size);
}

/* Hashes a batch of planes at a time, and looks up each later plane in it. */
NOINLINE static size_t find_overlap_by_hashing(struct plane_list list, size_t max_bytes) {
    struct range_set set;

    for (size_t first = 0; first < list.count; first += RANGE_SET_CAPACITY) {
        simdc_init_range_set(&set, min_size(list.count - first, RANGE_SET_CAPACITY), max_bytes);
        for (size_t i = first; i < list.count; i++) {
            const struct extent extent = get_plane_extent(list, i);
            if (find_overlap(&set, extent, NO_RANGE) != NO_RANGE)
                return i;
            if (i - first < RANGE_SET_CAPACITY)
                add_range(&set, extent);
        }
    }
    return NO_RANGE;
}

/* Returns the index of a plane that overlaps an earlier one, or NO_RANGE. */
static size_t find_overlapping_plane(const simdc_context *ctx, struct plane_list list) {
    const size_t max_bytes = (list.row_count + (list.longer_count > 0)) * list.size;
    if (list.count >= ctx->tuning.overlap_hash_min_planes)
        return find_overlap_by_hashing(list, max_bytes);
    for (size_t i = 1; i < list.count; i++)
        for (size_t j = 0; j < i; j++)
            if (UNLIKELY((uintptr_t)list.planes[i] + max_bytes - 1 - (uintptr_t)list.planes[j] <
                         2 * max_bytes - 1) &&
                extents_overlap(get_plane_extent(list, i), get_plane_extent(list, j)))
                return i;
    return NO_RANGE;
}

[[nodiscard]] INLINE int64_t check_input_planes(const simdc_context *ctx, struct plane_list list,
                                                struct array rows) {
    struct array pointers;
    TRY(check_array(ctx, &pointers, "src", list.planes, list.count, sizeof *list.planes));
    for (size_t i = 0; i < list.count; i++) {
        struct array plane;
        TRY_AT(ctx, i, check_array(ctx, &plane, "src[]", list.planes[i], 1, 1));
        plane.extent = get_plane_extent(list, i);
        TRY_AT(ctx, i, check_disjoint(ctx, rows, plane));
    }
    return check_disjoint(ctx, rows, pointers);
}

/* Returns whether a plane is NULL. Planes in the order of their addresses need no search. */
[[nodiscard]] INLINE int64_t check_output_planes(const simdc_context *ctx, struct plane_list list,
                                                 struct array rows) {
    struct array pointers;
    TRY(check_array(ctx, &pointers, "dst", list.planes, list.count, sizeof *list.planes));
    bool has_null = false;
    bool ascends = true;
    bool descends = true;
    struct extent previous = {UINTPTR_MAX, 0};
    for (size_t i = 0; i < list.count; i++) {
        if (!list.planes[i]) {
            has_null = true;
            continue;
        }
        const struct array plane = {"dst[]", get_plane_extent(list, i)};
        TRY_AT(ctx, i, check_disjoint(ctx, plane, rows));
        TRY_AT(ctx, i, check_disjoint(ctx, plane, pointers));
        ascends &= previous.end <= plane.extent.start;
        descends &= plane.extent.end <= previous.start;
        previous = plane.extent;
    }
    const size_t i = ascends || descends ? NO_RANGE : find_overlapping_plane(ctx, list);
    if (i != NO_RANGE)
        TRY_AT(ctx, i,
               reject_overlap(ctx, (struct array){"dst[]", get_plane_extent(list, i)}, "dst[]"));
    return has_null;
}

struct interleave {
    const struct interleave_plan *plan;
    uint8_t *rows;
    void *const *planes;
};

INLINE int64_t interleave_block(const void *arguments, struct block *block) {
    const struct interleave *interleave = arguments;
    const size_t offset = block->first * interleave->plan->size;
    simdc_run_interleave(block, interleave->plan,
                         interleave->rows + offset * interleave->plan->ways, interleave->planes,
                         offset, block->n);
    return 0;
}

static void copy_partial_row(struct plane_list list, uint8_t *row, bool deinterleaves) {
    for (size_t i = 0; i < list.longer_count; i++, row += list.size) {
        if (!list.planes[i])
            continue;
        uint8_t *element = (uint8_t *)list.planes[i] + list.row_count * list.size;
        memcpy(deinterleaves ? element : row, deinterleaves ? row : element, list.size);
    }
}

INLINE int64_t convert_planes(const simdc_context *ctx, uint8_t *rows, size_t total,
                              void *const *planes, size_t ways, size_t size, bool deinterleaves) {
    struct array array;
    TRY(check_array(ctx, &array, deinterleaves ? "src" : "dst", rows, total, size));
    REQUIRE(ctx, ways, "ways", ways, "at least 1");
    const struct plane_list list = {planes, min_size(ways, total), size, total / ways,
                                    total % ways};
    const int64_t has_null_planes = deinterleaves ? check_output_planes(ctx, list, array)
                                                  : check_input_planes(ctx, list, array);
    TRY(has_null_planes);

    if (list.row_count) {
        struct interleave_plan plan;
        plan.ways = ways;
        plan.size = size;
        plan.row_stride = (ptrdiff_t)(ways * size);
        plan.deinterleaves = deinterleaves;
        plan.has_null_planes = has_null_planes;
        simdc_plan_interleave(ctx, &plan, list.row_count);
        const struct interleave interleave = {&plan, rows, planes};
        const struct job job = {ctx, list.row_count, 2 * total * size, .allows_non_temporal = true};
        TRY(RUN_JOB(job, interleave_block, interleave));
    }
    if (list.longer_count)
        copy_partial_row(list, rows + list.row_count * ways * size, deinterleaves);
    return (int64_t)total;
}

int64_t simdc_interleave(const simdc_context *ctx, void *dst, size_t total, const void *const *src,
                         size_t ways, size_t size) {
    return convert_planes(resolve_context(ctx), dst, total, (void *const *)src, ways, size, false);
}

int64_t simdc_deinterleave(const simdc_context *ctx, void *const *dst, size_t ways, const void *src,
                           size_t total, size_t size) {
    return convert_planes(resolve_context(ctx), (uint8_t *)src, total, dst, ways, size, true);
}
