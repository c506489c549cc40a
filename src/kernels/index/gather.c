#include "kernels/index/gather.h"

#include "kernels/index/lanes.h"

enum variant : uint8_t { LOADS, LOADS_AND_NON_TEMPORAL_STORES, GATHER_INSTRUCTIONS };

/* Small elements are joined in registers: with fewer stores to track, more loads are in flight. */
INLINE void load_elements(uint8_t *dst, const uint8_t *table, const uint8_t *indices,
                          [[maybe_unused]] enum variant variant, size_t width, size_t size) {
    const bool joins_elements = HAS_BYTE_SHUFFLE && size < 16;
    vec128 chunks[8] = {};
    size_t pair[2];
    UNROLLED
    for (size_t i = 0; i < UNROLL_COUNT; i++) {
        if (i % 2 == 0)
            load_index_pair(pair, indices + i * width, width);
        const uint8_t *element = table + pair[i % 2] * size;
        const size_t chunk = i * size / 16;
        if (joins_elements)
            chunks[chunk] =
                insert_lane(chunks[chunk], i % (16 / size), load_lane(element, size), size);
        else
            memcpy(dst + i * size, element, size);
    }
    UNROLLED
    for (size_t i = 0; i < (joins_elements ? size : 0); i++) {
#if HAS_STREAMING
        if (variant == LOADS_AND_NON_TEMPORAL_STORES) {
            stream16(dst + 16 * i, chunks[i]);
            continue;
        }
#endif
        *(vec128 *)(dst + 16 * i) = chunks[i];
    }
}

INLINE bool gather_packed(const struct index_loop *loop, size_t first, size_t end,
                          enum variant variant, size_t size, size_t width) {
    const uint8_t *table = loop->table.data;
    const uint8_t *indices = loop->indices.data + first * width;
    uint8_t *dst = loop->dst + first * size;
    const vec last = vec_splat(get_last_index(loop->table.length, width), width);
    const size_t prefetch_end = loop->prefetch_end;
    for (; first + UNROLL_COUNT <= end;
         first += UNROLL_COUNT, indices += UNROLL_COUNT * width, dst += UNROLL_COUNT * size) {
        if (!are_in_range(indices, last, width))
            return false;
        prefetch_array(indices, width);
        if (UNLIKELY(first < prefetch_end))
            prefetch_table(table, indices, size, 0, width);
        if (variant != GATHER_INSTRUCTIONS)
            load_elements(dst, table, indices, variant, width, size);
#if LANE_LOOKUP_BYTES
        UNROLLED
        for (size_t i = 0; i < (variant == GATHER_INSTRUCTIONS ? UNROLL_COUNT : 0);
             i += VEC_BYTES / max_size(width, size))
            gather_lanes(dst + i * size, table, indices + i * width, width, size);
#endif
    }
    return first == end ||
           gather_singly(loop, first, end, nullptr, size, width, make_copy_widths(size, size));
}

#define DEFINE_PACKED(size, width)                                                                 \
    NOINLINE static bool gather_##size##_by_##width(const struct index_loop *loop, size_t first,   \
                                                    size_t end) {                                  \
        return gather_packed(loop, first, end, LOADS, size, width);                                \
    }
#define DEFINE_BOTH_WIDTHS(size) DEFINE_PACKED(size, 4) DEFINE_PACKED(size, 8)
#define LIST_BOTH_WIDTHS(size) {gather_##size##_by_4, gather_##size##_by_8},
#define EACH_VECTOR_SIZE(X) X(1) X(2) X(4) X(8) X(16)

EACH_VECTOR_SIZE(DEFINE_BOTH_WIDTHS)

/* For size 4 or 8. */
[[maybe_unused]] INLINE bool gather_words(const struct index_loop *loop, size_t first, size_t end,
                                          enum variant variant) {
    return loop->table.size == 4
               ? WITH_WIDTH(loop->indices.width, gather_packed, loop, first, end, variant, 4)
               : WITH_WIDTH(loop->indices.width, gather_packed, loop, first, end, variant, 8);
}

#if HAS_STREAMING
static bool gather_non_temporal(const struct index_loop *loop, size_t first, size_t end) {
    const size_t size = loop->table.size;
    const size_t head_bytes = -(uintptr_t)(loop->dst + first * size) % CACHE_LINE;
    const size_t aligned = min_size(first + head_bytes / size, end);
    const size_t width = loop->indices.width;
    return gather_singly(loop, first, aligned, nullptr, size, width, make_copy_widths(size, 4)) &&
           gather_words(loop, aligned, end, LOADS_AND_NON_TEMPORAL_STORES);
}
#endif

#if LANE_LOOKUP_BYTES
static bool gather_by_instruction(const struct index_loop *loop, size_t first, size_t end) {
    return gather_words(loop, first, end, GATHER_INSTRUCTIONS);
}

/* A window of fewer than eight elements for each vector is slower than loading them. */
static constexpr size_t MAX_WINDOW_SIZE = VEC_BYTES / 8;

/* The elements that two vectors hold, once they are widened to 4 bytes or more. */
INLINE size_t get_window_length(size_t size) {
    return 2 * VEC_BYTES / max_size(size, 4);
}

/* Looks up each vector of UNROLL_COUNT indices in the window of the table that starts at its first
 * index. Returns false if an index is outside its window. */
INLINE bool look_up_in_windows(uint8_t *dst, const uint8_t *table, size_t last_start,
                               const uint8_t *indices, size_t width, size_t size) {
    const size_t lane_size = max_size(size, 4);
    const size_t lane_count = VEC_BYTES / lane_size;
    vec all_offsets = {};
    UNROLLED
    for (size_t i = 0; i < UNROLL_COUNT; i += lane_count) {
        const size_t start = load_index(indices, i, width);
        if (UNLIKELY(start > last_start))
            return false;
        const vec offsets = subtract_lanes(load_as_lanes(indices + i * width, width, lane_size),
                                           vec_splat(start, lane_size), lane_size);
        all_offsets |= offsets;
        const uint8_t *low = table + start * size;
        const uint8_t *high = low + lane_count * size;
        if (size >= 4)
            vec_store(dst + i * size,
                      look_up_in_pair(vec_load(low), vec_load(high), offsets, size));
        else
            store_narrowed(dst + i * size,
                           look_up_in_pair(vec_load_widened(low, size, 4),
                                           vec_load_widened(high, size, 4), offsets, 4),
                           size);
    }
    return is_zero(all_offsets & ~vec_splat(get_window_length(size) - 1, lane_size));
}

INLINE bool gather_windows(const struct index_loop *loop, size_t first, size_t end, size_t size,
                           size_t width) {
    static index_kernel *const packed[][2] = {EACH_VECTOR_SIZE(LIST_BOTH_WIDTHS)};
    index_kernel *fallback = packed[find_lowest_bit(size)][width / 8];
    const uint8_t *table = loop->table.data;
    const size_t last_start = loop->table.length - get_window_length(size);
    const vec last = vec_splat(loop->table.length - 1, width);
    uint8_t *dst = loop->dst + first * size;
    for (const uint8_t *indices = loop->indices.data + first * width; first + UNROLL_COUNT <= end;
         first += UNROLL_COUNT, indices += UNROLL_COUNT * width, dst += UNROLL_COUNT * size) {
        /* Offsets in narrower lanes have lost the high half of the indices. */
        if (width > max_size(size, 4) && !are_in_range(indices, last, width))
            return false;
        if (UNLIKELY(!look_up_in_windows(dst, table, last_start, indices, width, size)) &&
            !fallback(loop, first, first + UNROLL_COUNT))
            return false;
    }
    return fallback(loop, first, end);
}

INLINE bool gather_windows_of_size(const struct index_loop *loop, size_t first, size_t end,
                                   size_t size) {
    if (size > MAX_WINDOW_SIZE)
        unreachable();
    return WITH_WIDTH(loop->indices.width, gather_windows, loop, first, end, size);
}

static bool gather_by_window(const struct index_loop *loop, size_t first, size_t end) {
    return WITH_LANE_SIZE(loop->table.size, gather_windows_of_size, loop, first, end);
}
#endif

DEFINE_KERNELS(gather) = {
    .packed = {EACH_VECTOR_SIZE(LIST_BOTH_WIDTHS)},
#if HAS_STREAMING
    .non_temporal = gather_non_temporal,
#endif
#if LANE_LOOKUP_BYTES
    .instruction = gather_by_instruction,
    .window = gather_by_window,
    .max_window_size = MAX_WINDOW_SIZE,
#endif
};
