#include "kernels/index/histogram.h"

#include "common/block_limits.h"
#include "kernels/index/lanes.h"

#if LOOKUP_BYTES
/* An addend of 0 stores nothing, since no index may refer to that element. */
INLINE void add_to_element(const struct table *table, size_t index, uint64_t addend, size_t size) {
    uint8_t *element = table->data + index * table->stride;
    if (addend)
        store_lane(element, load_lane(element, size) + addend, size);
}

/* Adds the elements that do not fill a vector. */
NOINLINE static bool add_tail(const struct index_loop *loop, size_t first, size_t end) {
    const size_t size = loop->table.size;
    for (size_t i = first; i < end; i++)
        add_to_element(&loop->table, load_index(loop->indices.data, i, loop->indices.width),
                       load_lane(advance_operand(loop->src, i).data, size), size);
    return true;
}

static bool count_indices(const struct index_loop *loop, size_t first, size_t end) {
    const size_t size = loop->table.size;
    const size_t width = loop->indices.width;
    const size_t vector_count = (end - first) / VEC_BYTES;
    const uint8_t *indices = loop->indices.data + first * width;
    vec bytes[BLOCK_LENGTH / VEC_BYTES];
    for (size_t i = 0; i < vector_count; i++, indices += VEC_BYTES * width)
        bytes[i] = WITH_WIDTH(width, load_as_bytes, indices);
    for (size_t index = 0; index < loop->table.length; index++) {
        size_t count = 0;
        UNROLL(4)
        for (size_t i = 0; i < vector_count; i++)
            count += count_word_bits(
                vec_mask_to_bits(vec_equal(bytes[i], vec_splat(index, 1), SIMDC_I8), 1));
        add_to_element(&loop->table, index, count * load_lane(loop->src.data, size), size);
    }
    return add_tail(loop, first + vector_count * VEC_BYTES, end);
}
#endif

#if LANE_LOOKUP_BYTES
/* Each pass keeps the sums of SUM_COUNT table elements in registers. */
INLINE bool sum_lanes(const struct index_loop *loop, size_t first, size_t end, size_t size,
                      size_t width) {
    constexpr size_t SUM_COUNT = 4;
    const size_t tail = end - (end - first) % (VEC_BYTES / size);
    const uint8_t *indices = loop->indices.data;
    const uint8_t *src = loop->src.data;
    for (size_t base = 0; base < loop->table.length; base += SUM_COUNT) {
        vec sums[SUM_COUNT] = {};
        for (size_t i = first; i < tail; i += VEC_BYTES / size) {
            const vec lanes = load_as_lanes(indices + i * width, width, size);
            const vec values = vec_load_once(src + i * size);
            UNROLLED
            for (size_t j = 0; j < SUM_COUNT; j++)
                sums[j] =
                    add_selected(vec_equal(lanes, vec_splat(base + j, size), get_signed_type(size)),
                                 sums[j], values, size);
        }
        UNROLLED
        for (size_t j = 0; j < SUM_COUNT; j++) {
            const vec_u64 words = (vec_u64)sums[j];
            const uint64_t sum = vec_sum_words(size == 4 ? words + (words >> 32) : words);
            if (base + j < loop->table.length)
                add_to_element(&loop->table, base + j, sum, size);
        }
    }
    return add_tail(loop, tail, end);
}

static bool sum_values(const struct index_loop *loop, size_t first, size_t end) {
    return loop->table.size == 4 ? WITH_WIDTH(loop->indices.width, sum_lanes, loop, first, end, 4)
                                 : WITH_WIDTH(loop->indices.width, sum_lanes, loop, first, end, 8);
}
#endif

DEFINE_KERNELS(histogram) = {
#if LOOKUP_BYTES
    .count = count_indices,
    .max_count_length = VEC_BYTES / 2,
#endif
#if LANE_LOOKUP_BYTES
    .sum = sum_values,
    .max_sum_bytes = VEC_BYTES,
#endif
};
