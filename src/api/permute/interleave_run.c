#include "api/permute/interleave_plan.h"

#include "api/permute/transpose.h"
#include "common/prefetch.h"
#include "kernels/permute/band.h"

/* Several passes over this many bytes of rows stay in L1. */
static constexpr size_t ROW_CHUNK_BYTES = 16 << 10;
static constexpr size_t L1_WAY_BYTES = 4096;
/* Limits of the staging for non-temporal stores. */
static constexpr size_t MAX_STAGED_INPUTS = STAGING_CHUNK_BYTES / CACHE_LINE;
static constexpr size_t MAX_STAGED_OUTPUTS = 64;
static constexpr size_t STAGED_PLANE_BYTES = 256;

/* `n` rows at `rows`, and at byte `offset` of the planes. `padding` more rows of the block follow.
 */
struct row_range {
    const simdc_context *ctx;
    const struct interleave_plan *plan;
    uint8_t *rows;
    void *const *planes;
    size_t offset, n, padding;
};

INLINE void skip_rows(struct row_range *range, size_t n) {
    range->n -= n;
    range->offset += n * range->plan->size;
    if (range->n)
        range->rows += scale_stride(n, range->plan->row_stride);
}

/* The last chunk is the longer one, so that none is shorter than a vector. */
INLINE size_t choose_chunk_length(const struct interleave_plan *plan, size_t n) {
    const size_t length =
        max_size(ROW_CHUNK_BYTES >> find_highest_bit(plan->ways * plan->size), CACHE_LINE);
    return n < 2 * length ? n : length;
}

/* Rows that are shorter than a band are padded with the start of the next rows, so the few last
 * rows may remain in `range`. Otherwise the last band overlaps the one before. */
NOINLINE static void convert_bands(struct row_range *range) {
    const struct interleave_plan *plan = range->plan;
    const struct band_kernels *kernels = GET_KERNELS(range->ctx, band);
    const size_t size = plan->size;
    const size_t band_ways = BAND_BYTES >> find_lowest_bit(size);
    const size_t ways = max_size(plan->ways, band_ways);
    const size_t margin = plan->ways < ways ? (ways - 1) / plan->ways : 0;
    const size_t remainder = margin - min_size(margin, range->padding);
    const size_t min_bytes =
        plan->deinterleaves ? GET_KERNELS(range->ctx, interleave)->vector_bytes : BAND_BYTES;
    if (range->n * size < min_bytes + remainder * size)
        return;
    void *padded[BAND_BYTES];
    for (size_t i = 0; margin && i < ways; i++)
        padded[i] = i < plan->ways        ? range->planes[i]
                    : plan->deinterleaves ? nullptr
                                          : (uint8_t *)padded[i - plan->ways] + size;
    while (range->n > remainder) {
        const size_t n = choose_chunk_length(plan, range->n - remainder);
        for (size_t next = 0; next < ways; next += band_ways) {
            const size_t way = min_size(next, ways - band_ways);
            (plan->deinterleaves ? kernels->deinterleave : kernels->interleave)(
                range->rows + way * size, plan->row_stride, (margin ? padded : range->planes) + way,
                range->offset, n * size, size);
        }
        skip_rows(range, n);
    }
}

NOINLINE static void convert_each_plane(struct row_range *range) {
    const struct interleave_plan *plan = range->plan;
    const struct block block = {range->ctx};
    const ptrdiff_t size = (ptrdiff_t)plan->size;
    for (size_t n = 0; range->n; skip_rows(range, n)) {
        n = choose_chunk_length(plan, range->n);
        const struct matrix matrix = {plan->deinterleaves
                                          ? (struct axis){n, size, plan->row_stride}
                                          : (struct axis){n, plan->row_stride, size},
                                      {1},
                                      plan->size};
        for (size_t i = 0; i < plan->ways; i++) {
            if (!range->planes[i])
                continue;
            uint8_t *plane = (uint8_t *)range->planes[i] + range->offset;
            uint8_t *column = range->rows + i * plan->size;
            if (plan->strategy == INTERLEAVE_REMAP)
                simdc_run_remap(&block, plane, (const uint8_t *[]){column}, &plan->remap, n,
                                range->n - n + range->padding);
            else if (plan->deinterleaves)
                copy_matrix(range->ctx, plane, column, &matrix);
            else
                copy_matrix(range->ctx, column, plane, &matrix);
        }
    }
}

/* A strategy leaves the rows that do not fill its vectors to the element loop. */
INLINE void convert_rows(struct row_range range) {
    const struct interleave_plan *plan = range.plan;
    const struct interleave_kernels *kernels = get_interleave_kernels(range.ctx, plan->ways);
    if (plan->strategy == INTERLEAVE_REGISTERS && range.n * plan->size >= kernels->vector_bytes) {
        (plan->deinterleaves ? kernels->deinterleave : kernels->interleave)(
            range.rows, range.planes, range.offset, range.n * plan->size, plan->ways, plan->size);
        return;
    }
    struct row_range remaining = range;
    if (plan->strategy == INTERLEAVE_BANDS)
        convert_bands(&remaining);
    if (remaining.n)
        convert_each_plane(&remaining);
}

static uint8_t *write_rows(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct row_range *range = arguments;
    const size_t size = range->plan->size;
    const size_t offset = range->offset + first * size;
    for (size_t i = 0; i < range->plan->ways; i++)
        for (size_t done = 0; done < (end - first) * size; done += CACHE_LINE)
            prefetch(range->planes[i], offset + done + PREFETCH_DISTANCE_CACHED);
    convert_rows((struct row_range){range->ctx, range->plan, dst, range->planes, offset,
                                    end - first, range->n - end});
    return dst + scale_stride(end - first, range->plan->row_stride);
}

/* The bytes of planes[0] before its first whole cache line, in whole elements. */
INLINE size_t count_head_bytes(const struct row_range *range) {
    return -((uintptr_t)range->planes[0] + range->offset) % CACHE_LINE & -range->plan->size;
}

/* Whether a cache line starts there in every plane. */
INLINE bool has_aligned_planes(const struct row_range *range) {
    uintptr_t addresses = 0;
    for (size_t i = 0; i < range->plan->ways; i++)
        addresses |= (uintptr_t)range->planes[i] + range->offset + count_head_bytes(range);
    return addresses % CACHE_LINE == 0;
}

NOINLINE static void stream_planes(struct row_range range) {
    const size_t size = range.plan->size;
    struct row_range head = range;
    head.n = min_size(count_head_bytes(&range) / size, range.n);
    skip_rows(&range, head.n);
    convert_each_plane(&head);
    const size_t bytes = range.n * size / CACHE_LINE * CACHE_LINE;
    get_interleave_kernels(range.ctx, range.plan->ways)
        ->deinterleave_non_temporal(range.rows, range.planes, range.offset, bytes, range.plan->ways,
                                    size);
    skip_rows(&range, bytes / size);
    convert_each_plane(&range);
}

/* Chunks end at the cache lines of planes[0]. If another plane has a different alignment, they have
 * one more line of padding, so that it can be cut at its own lines. */
NOINLINE static void stage_planes(const struct block *block, struct row_range range) {
    const struct interleave_plan *plan = range.plan;
    const size_t size = plan->size;
    alignas(CACHE_LINE) uint8_t buffer[MAX_STAGED_OUTPUTS][STAGED_PLANE_BYTES + CACHE_LINE];
    void *staged[MAX_STAGED_OUTPUTS];
    for (size_t i = 0; i < plan->ways; i++)
        staged[i] = buffer[i];
    const size_t head = count_head_bytes(&range);
    const size_t padding = has_aligned_planes(&range) ? 0 : CACHE_LINE;
    const size_t shift = find_lowest_bit(size);
    const size_t bytes = range.n * size;
    for (size_t first = 0, end = 0; first < bytes; first = end) {
        end = first < head ? head : first + STAGED_PLANE_BYTES;
        uint8_t *rows = range.rows + scale_stride(first >> shift, plan->row_stride);
        const size_t staged_end = min_size(end + padding, bytes);
        if (block->non_temporal)
            prefetch_stream(rows, STAGED_PLANE_BYTES * plan->ways);
        convert_rows((struct row_range){range.ctx, plan, rows, staged, 0,
                                        (staged_end - first) >> shift,
                                        (bytes - staged_end) >> shift});
        for (size_t i = 0; i < plan->ways; i++)
            write_staged_chunk(block, (uint8_t *)range.planes[i] + range.offset, bytes, buffer[i],
                               first, end);
    }
}

INLINE bool supports_planes(uint16_t strategy, const struct block *block,
                            const struct row_range *range) {
    const struct interleave_plan *plan = range->plan;
    switch (strategy) {
    case PLANES_STAGED:
        return is_vector_size(plan->size) && plan->ways <= MAX_STAGED_OUTPUTS &&
               !plan->has_null_planes;
    case PLANES_NON_TEMPORAL:
        return block->non_temporal && plan->strategy == INTERLEAVE_REGISTERS &&
               is_lane_size(plan->size) &&
               GET_KERNELS(block->ctx, interleave)->deinterleave_non_temporal &&
               has_aligned_planes(range);
    default: return strategy == PLANES_DIRECT;
    }
}

INLINE enum planes_strategy choose_planes_strategy(const struct block *block,
                                                   const struct row_range *range) {
    RETURN_IF_FORCED(block->ctx, supports_planes, block, range);
    const struct interleave_plan *plan = range->plan;
    if (supports_planes(PLANES_NON_TEMPORAL, block, range))
        return PLANES_NON_TEMPORAL;
    /* Planes that fill one set of L1 evict each other's partly written lines. */
    const bool has_conflicts =
        plan->ways == MAX_REGISTER_WAYS && plan->strategy == INTERLEAVE_REGISTERS &&
        ((uintptr_t)range->planes[1] - (uintptr_t)range->planes[0]) % L1_WAY_BYTES == 0 &&
        GET_KERNELS(block->ctx, interleave)->vector_bytes < CACHE_LINE;
    return has_conflicts || (block->non_temporal && plan->strategy != INTERLEAVE_REMAP &&
                             supports_planes(PLANES_STAGED, block, range))
               ? PLANES_STAGED
               : PLANES_DIRECT;
}

INLINE void write_planes(const struct block *block, struct row_range range) {
    switch (choose_planes_strategy(block, &range)) {
    case PLANES_DIRECT: convert_rows(range); break;
    case PLANES_STAGED: stage_planes(block, range); break;
    case PLANES_NON_TEMPORAL: stream_planes(range); break;
    }
}

void simdc_run_interleave(const struct block *block, const struct interleave_plan *plan,
                          uint8_t *rows, void *const *planes, size_t offset, size_t n) {
    const struct row_range range = {block->ctx, plan, rows, planes, offset, n};
    if (plan->strategy == INTERLEAVE_COPY) {
        uint8_t *plane = (uint8_t *)planes[0] + offset;
        copy_output(block, plan->deinterleaves ? plane : rows, plan->deinterleaves ? rows : plane,
                    n * plan->size);
    } else if (plan->deinterleaves) {
        write_planes(block, range);
    } else if (plan->strategy == INTERLEAVE_REMAP) {
        const uint8_t *sources[MAX_RECORD_SOURCES];
        for (size_t i = 0; i < plan->ways; i++)
            sources[i] = (const uint8_t *)planes[i] + offset;
        simdc_run_remap(block, rows, sources, &plan->remap, n, 0);
    } else if (block->non_temporal && is_vector_size(plan->size) &&
               plan->ways <= MAX_STAGED_INPUTS && has_dense_rows(plan)) {
        WRITE_OUTPUT(block, rows, write_rows, (struct row_range[]){range}, n,
                     plan->ways * plan->size, CACHE_LINE / plan->size);
    } else {
        convert_rows(range);
    }
}
