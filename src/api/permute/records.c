#include "api/permute/records.h"

#include "common/prefetch.h"
#include "driver/output.h"

/* A record with several stores is copied store by store, in chunks that stay in L1. */
static constexpr size_t CHUNK_BYTES = 4096;

struct remap_loop {
    const struct remap_kernels *kernels;
    const struct remap *plan;
    const uint8_t *const *sources;
    size_t first_record, chunk_length;
    bool prefetches;
};

static void prefetch_records(const struct remap_loop *loop, const uint8_t *dst, size_t first,
                             size_t n) {
    const struct remap *plan = loop->plan;
    const size_t bytes = n * get_magnitude(plan->src_stride);
    const size_t start = (size_t)scale_stride(first, plan->src_stride);
    const size_t direction = plan->src_stride < 0 ? SIZE_MAX : 1;
    for (size_t i = 0; i < plan->source_count; i++)
        for (size_t done = 0; done < bytes; done += CACHE_LINE)
            prefetch(loop->sources[i], start + direction * (done + PREFETCH_DISTANCE_STREAMING));
    if (plan->has_gaps)
        prefetch_stream(dst, n * plan->dst_stride);
}

/* The items are vectors. */
static uint8_t *write_vectors(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct remap_loop *loop = arguments;
    const struct remap *plan = loop->plan;
    for (size_t count = 0; first < end; first += count) {
        const size_t record = loop->first_record + first * plan->vector_records;
        count = min_size(loop->chunk_length, end - first);
        if (loop->prefetches)
            prefetch_records(loop, dst, record, count * plan->vector_records);
        for (size_t i = 0; i < plan->store_count; i++)
            loop->kernels->run_store(dst, loop->sources, plan, &plan->stores[i], record, count);
        dst += count * plan->vector_records * plan->dst_stride;
    }
    return dst;
}

static size_t choose_chunk_length(const struct remap *plan, bool prefetches) {
    if (!prefetches && plan->store_count == 1)
        return SIZE_MAX;
    const size_t stride = max_size(plan->dst_stride, get_magnitude(plan->src_stride));
    return (prefetches ? STAGING_CHUNK_BYTES : CHUNK_BYTES) / (plan->vector_records * stride) + 1;
}

INLINE bool loads_in_bounds(const struct remap *plan, size_t record, struct bounds bounds) {
    const ptrdiff_t offset = scale_stride(record, plan->src_stride);
    return offset + plan->loads.start >= bounds.start && offset + plan->loads.end <= bounds.end;
}

/* Iterations run unmasked while they stay inside the arrays. The few at both ends are clipped. */
void simdc_run_remap(const struct block *block, uint8_t *dst, const uint8_t *const *sources,
                     const struct remap *plan, size_t n, size_t padding) {
    const struct remap_kernels *kernels = GET_KERNELS(block->ctx, remap);
    const ptrdiff_t last = scale_stride(n + padding - 1, plan->src_stride);
    const struct bounds bounds = {last < 0 ? last : 0,
                                  (last > 0 ? last : 0) + (ptrdiff_t)plan->src_bytes};
    const size_t vector_bytes = plan->vector_records * plan->dst_stride;
    size_t first = 0;
    /* Exact records have a size that is a power of two. */
    if (plan->is_exact && n >= block->ctx->tuning.remap_aligned_min_records)
        first = min_size(
            (-(uintptr_t)dst & (vector_bytes - 1)) >> find_lowest_bit(plan->dst_stride), n);
    while (first < n && !loads_in_bounds(plan, first, bounds))
        first = min_size(first + plan->iteration_records, n);
    size_t vector_count = (n - first) / plan->vector_records;
    for (; vector_count; vector_count--) {
        const size_t record = first + vector_count * plan->vector_records - plan->iteration_records;
        if (loads_in_bounds(plan, record, bounds) && (n - record) * plan->dst_stride >= plan->width)
            break;
    }
    if (first)
        kernels->run_clipped(dst, sources, plan, 0, first, &bounds);
    struct remap_loop loop = {kernels,
                              plan,
                              sources,
                              first,
                              choose_chunk_length(plan, block->non_temporal),
                              block->non_temporal};
    uint8_t *output = dst + first * plan->dst_stride;
    if (plan->has_gaps)
        write_vectors(output, &loop, 0, vector_count);
    else
        WRITE_OUTPUT(block, output, write_vectors, &loop, vector_count, vector_bytes);
    const size_t done = first + vector_count * plan->vector_records;
    if (done < n)
        kernels->run_clipped(dst, sources, plan, done, n, &bounds);
}
