/* Gathering from tables that fit in a few registers. A shuffle cannot read outside its table, so
 * the indices are checked as they are used.
 *
 * Most tables are split into planes, one for each byte of an element. Byte indices look up every
 * plane, a chunk at a time, and the results are zipped back into elements. */
#include "kernels/index/lookup.h"

#include "kernels/index/lanes.h"

#include <permute.h>

#if LOOKUP_BYTES

/* Whether one instruction looks up whole elements, so that the table needs no planes. */
INLINE bool fits_lanes(size_t length, size_t size) {
    return LANE_LOOKUP_BYTES && size >= 4 && length * size <= LANE_LOOKUP_BYTES;
}

INLINE void split_planes_of_size(struct lookup_table *table, size_t length, size_t size) {
    if (size == 1 || fits_lanes(length, size))
        return;
    for (size_t first = 0; first < length; first += VEC_BYTES) {
        for (size_t plane = 0; plane < size; plane++) {
            vec vectors[8];
            UNROLLED
            for (size_t i = 0; i < size; i++)
                vectors[i] = vec_load(table->elements + first * size + i * VEC_BYTES + plane) &
                             vec_splat(0xFF, size);
            vec_store(table->planes[plane] + first,
                      reorder_packed_bytes(narrow_vectors(vectors, size), size, 1));
        }
    }
}

static void split_planes(struct lookup_table *table, size_t length, size_t size) {
    WITH_LANE_SIZE(size, split_planes_of_size, table, length);
}

/* The vectors of byte indices in one iteration. A short one would be mostly loop overhead. */
INLINE size_t count_iteration_vectors(size_t width, size_t size) {
    return width * size == 1 ? 4 : width * size == 2 ? 2 : 1;
}

INLINE void store_zipped(uint8_t *dst, vec *planes, size_t size) {
    UNROLLED
    for (size_t round = 0; round < find_lowest_bit(size); round++) {
        /* Each two neighbouring groups of `lane` vectors become one with lanes twice as wide. */
        const size_t lane = (size_t)1 << round;
        vec zipped[8];
        UNROLLED
        for (size_t i = 0; i < size; i++) {
            size_t from = i - i % (2 * lane) + i % (2 * lane) / 2;
            zipped[i] = vec_zip(planes[from], planes[from + lane], i % 2, lane, LANE128_BYTES);
        }
        UNROLLED
        for (size_t i = 0; i < size; i++)
            planes[i] = zipped[i];
    }
    UNROLLED
    for (size_t i = 0; i < size; i++)
        vec_store(dst + i * VEC_BYTES, planes[i]);
}

INLINE void look_up_planes(uint8_t *dst, const struct lookup_table *table, size_t length,
                           const uint8_t *indices, size_t width, size_t size) {
    const size_t vector_count = count_iteration_vectors(width, size);
    const uint8_t *planes = size == 1 ? table->elements : (const uint8_t *)table->planes;
    vec offsets[4];
    vec found[4][8];
    UNROLLED
    for (size_t i = 0; i < vector_count; i++) {
        offsets[i] = reorder_packed_bytes(load_as_bytes(indices + i * width * VEC_BYTES, width),
                                          width, size);
        UNROLLED
        for (size_t plane = 0; plane < size; plane++)
            found[i][plane] = look_up_first_chunk(planes + plane * MAX_LOOKUP_LENGTH, offsets[i]);
    }
    for (size_t first = LOOKUP_CHUNK_BYTES; first < length; first += LOOKUP_CHUNK_BYTES) {
        UNROLLED
        for (size_t i = 0; i < vector_count; i++) {
            offsets[i] -= LOOKUP_CHUNK_BYTES;
            UNROLLED
            for (size_t plane = 0; plane < size; plane++)
                found[i][plane] = look_up_chunk(
                    found[i][plane], planes + plane * MAX_LOOKUP_LENGTH + first, offsets[i]);
        }
    }
    UNROLLED
    for (size_t i = 0; i < vector_count; i++)
        store_zipped(dst + i * size * VEC_BYTES, found[i], size);
}

/* `n` is at least the length of one iteration. The last iteration may overlap the one before. */
INLINE bool look_up(uint8_t *dst, const struct table *table, const uint8_t *indices, size_t n,
                    bool uses_lanes, size_t width, size_t size) {
    const size_t iteration_length = count_iteration_vectors(width, size) * VEC_BYTES;
    const struct lookup_table *copy = (const void *)table->data;
    const size_t length = table->length;
    const vec last = vec_splat(length - 1, width);
    [[maybe_unused]] const vec elements[] = {vec_load(copy->elements),
                                             vec_load(copy->elements + VEC_BYTES)};
    vec summary = {};
    for (size_t count = n / iteration_length, remainder = n % iteration_length; count;) {
        for (; count;
             count--, indices += iteration_length * width, dst += iteration_length * size) {
            summary = merge_summaries(
                summary, summarize_indices(indices, iteration_length, last, width), width);
            /* With a variable length, GCC spills the eight planes of the two possible chunks. */
            if (!uses_lanes && size * 2 * LOOKUP_CHUNK_BYTES == LOOKUP_BYTES && size == 8)
                length <= LOOKUP_CHUNK_BYTES
                    ? look_up_planes(dst, copy, LOOKUP_CHUNK_BYTES, indices, width, size)
                    : look_up_planes(dst, copy, 2 * LOOKUP_CHUNK_BYTES, indices, width, size);
            else if (!uses_lanes)
                look_up_planes(dst, copy, length, indices, width, size);
#if LANE_LOOKUP_BYTES
            UNROLLED
            for (size_t i = 0; i < uses_lanes * size; i++) {
                vec offsets = load_as_lanes(indices + i * VEC_BYTES / size * width, width, size);
                vec_store(dst + i * VEC_BYTES, look_up_lanes(elements, offsets, size));
            }
#endif
        }
        if (remainder) {
            indices -= (iteration_length - remainder) * width;
            dst -= (iteration_length - remainder) * size;
            count = 1;
            remainder = 0;
        }
    }
    return is_summary_in_range(summary, last, width);
}

INLINE bool look_up_size(uint8_t *dst, const struct table *table, const uint8_t *indices, size_t n,
                         size_t width, size_t size) {
    return fits_lanes(table->length, size) ? look_up(dst, table, indices, n, true, width, size)
                                           : look_up(dst, table, indices, n, false, width, size);
}

INLINE bool look_up_width(uint8_t *dst, const struct table *table, const uint8_t *indices, size_t n,
                          size_t width) {
    return WITH_LANE_SIZE(table->size, look_up_size, dst, table, indices, n, width);
}

NOINLINE static bool look_up_any(uint8_t *dst, const struct table *table, const uint8_t *indices,
                                 size_t n, size_t width) {
    return width == 1 ? look_up_width(dst, table, indices, n, 1)
                      : WITH_WIDTH(width, look_up_width, dst, table, indices, n);
}

/* Pads fewer indices than one iteration takes with zeros. */
NOINLINE static bool look_up_padded(uint8_t *dst, const struct table *table, const uint8_t *indices,
                                    size_t n, size_t width) {
    uint8_t padded[8 * VEC_BYTES] = {};
    uint8_t found[8 * VEC_BYTES];
    memcpy(padded, indices, n * width);
    const bool is_in_range = look_up_any(
        found, table, padded, count_iteration_vectors(width, table->size) * VEC_BYTES, width);
    memcpy(dst, found, n * table->size);
    return is_in_range;
}

static bool gather(const struct index_loop *loop, size_t first, size_t end) {
    const size_t size = loop->table.size;
    const size_t width = loop->indices.width;
    const bool is_short = end - first < count_iteration_vectors(width, size) * VEC_BYTES;
    return (is_short ? look_up_padded : look_up_any)(loop->dst + first * size, &loop->table,
                                                     loop->indices.data + first * width,
                                                     end - first, width);
}

DEFINE_KERNELS(lookup) = {
    .split_planes = split_planes,
    .gather = gather,
    .max_bytes = LOOKUP_BYTES,
    .chunk_length = LOOKUP_CHUNK_BYTES,
    .max_length_for_wide_indices = VEC_BYTES / 3 * LOOKUP_CHUNK_BYTES,
};

#else

DEFINE_KERNELS(lookup) = {.chunk_length = 1};

#endif
