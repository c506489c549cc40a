#include "api/strings/transfer.h"

#include "common/vec128.h"

/* In slices and in bytes: enough to cover the latency of memory. */
static constexpr size_t SLICE_PREFETCH_DISTANCE = 2 * SLICE_GROUP_LENGTH;
static constexpr size_t DATA_PREFETCH_DISTANCE = 4096;

int64_t simdc_measure_slices(const simdc_context *ctx, struct slices *slices) {
    const size_t size = slices->size;
    if (LIKELY(GET_KERNELS(ctx, slices)->measure[size / 8](slices)))
        return 0;
    for (size_t i = 0; i < slices->count; i++)
        TRY(measure_slice(slices, i, load_lane(slices->starts + i * size, size),
                          load_lane(slices->ends + i * size, size), size));
    return 0;
}

INLINE void prefetch_slices(const struct slice_copy *copy, size_t first, size_t end,
                            size_t access_bytes, size_t size) {
    for (size_t i = first; i < end; i++) {
        const size_t start = load_offset(copy->starts, i, size);
        const size_t length =
            load_offset(copy->offsets, i + 1, size) - load_offset(copy->offsets, i, size);
        prefetch(copy->src, start);
        prefetch(copy->src, start + max_size(length, access_bytes) - 1);
    }
}

INLINE void prefetch_span(const struct slice_copy *copy, size_t first, size_t size) {
    const size_t start = load_offset(copy->starts, first, size);
    const size_t end = load_offset(copy->starts, first + SLICE_GROUP_LENGTH - 1, size);
    for (size_t i = start; i < min_size(end, start + DATA_PREFETCH_DISTANCE); i += CACHE_LINE)
        prefetch(copy->src, i + DATA_PREFETCH_DISTANCE);
}

/* Whether each slice of a group starts where the previous one ends. */
INLINE bool is_contiguous(const struct slice_copy *copy, size_t first, size_t size) {
    const uint8_t *starts = copy->starts + first * size;
    const uint8_t *offsets = copy->offsets + first * size;
    const size_t shift = load_offset(starts, 0, size) - load_offset(offsets, 0, size);
    if (LIKELY(load_offset(starts, SLICE_GROUP_LENGTH - 1, size) -
                   load_offset(offsets, SLICE_GROUP_LENGTH - 1, size) !=
               shift))
        return false;
    vec128_u64 differences = {};
    UNROLLED
    for (size_t i = 0; i < SLICE_GROUP_LENGTH * size; i += sizeof(vec128)) {
        const vec128 offset = *(const vec128 *)(offsets + i);
        differences |= (vec128_u64) * (const vec128 *)(starts + i) ^
                       (size == 4 ? (vec128_u64)((vec128_u32)offset + (uint32_t)shift)
                                  : (vec128_u64)offset + (uint64_t)(ptrdiff_t)shift);
    }
    return !(differences[0] | differences[1]);
}

INLINE size_t copy_groups(const struct slice_copy *copy, copy_slices_kernel *kernel, size_t count,
                          enum slice_prefetch prefetch, size_t access_bytes, size_t size) {
    size_t done = 0;
    if (prefetch == SLICE_PREFETCH_EACH)
        prefetch_slices(copy, 0, min_size(SLICE_PREFETCH_DISTANCE, count), access_bytes, size);
    for (size_t first = 0, end = SLICE_GROUP_LENGTH; end <= count;
         first = end, end += SLICE_GROUP_LENGTH) {
        if (prefetch == SLICE_PREFETCH_EACH)
            prefetch_slices(copy, first + SLICE_PREFETCH_DISTANCE,
                            min_size(end + SLICE_PREFETCH_DISTANCE, count), access_bytes, size);
        else if (prefetch == SLICE_PREFETCH_STREAM)
            prefetch_span(copy, first, size);
        if (is_contiguous(copy, first, size)) {
            if (done < first)
                kernel(copy, done, first);
            const size_t offset = load_offset(copy->offsets, first, size);
            memcpy(copy->dst + offset, copy->src + load_offset(copy->starts, first, size),
                   load_offset(copy->offsets, end, size) - offset);
            done = end;
        } else if (prefetch != SLICE_PREFETCH_NONE) {
            kernel(copy, done, end);
            done = end;
        }
    }
    return done;
}

size_t simdc_copy_slice_groups(const struct slice_copy *copy, copy_slices_kernel *kernel,
                               size_t count, size_t size, enum slice_prefetch prefetch,
                               size_t access_bytes) {
    return WITH_OFFSET_SIZE(size, copy_groups, copy, kernel, count, prefetch, access_bytes);
}
