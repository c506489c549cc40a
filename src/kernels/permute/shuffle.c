#include "kernels/permute/shuffle.h"

#include "kernels/permute/control.h"

#include <partial.h>

struct control {
    vec indices, fill;
    vec_mask is_loaded;
};

/* Repeats up to 8 bytes, `stride` apart, in each 64-bit lane. The backends are little-endian. */
INLINE vec pack_bytes(const void *src, size_t count, size_t stride) {
    uint64_t word = 0;
    UNROLL(1)
    do
        word = word << 8 | ((const uint8_t *)src)[--count * stride];
    while (count);
    return vec_splat(word, 8);
}

/* Each 128-bit lane gets the pattern as bytes. */
INLINE vec load_pattern(const int32_t *pattern, size_t count) {
    if (LIKELY(count <= 8))
        return pack_bytes(pattern, count, sizeof *pattern);
    return vec_zip(pack_bytes(pattern, 8, sizeof *pattern),
                   pack_bytes(pattern + 8, count - 8, sizeof *pattern), false, 8, LANE128_BYTES);
}

/* Bytes past the last whole group of `width` are unspecified. */
INLINE struct control make_control(const struct group *group, size_t width) {
    const size_t size = group->size;
    const vec group_index = divide_positions(width, group->dst_lanes * size);
    const vec element_index = divide_positions(width, size);
    const vec byte_index = get_positions(width) - multiply_bytes(element_index, size);
    const vec lane = vec_lookup(load_pattern(group->pattern, group->dst_lanes),
                                element_index - multiply_bytes(group_index, group->dst_lanes));
    struct control control = {.is_loaded = vec_less(vec_splat(UINT8_MAX, 1), lane, SIMDC_I8)};
    const vec src_element = vec_blend(control.is_loaded, lane, (vec){}, 1) +
                            multiply_bytes(group_index, group->src_lanes);
    control.indices = multiply_bytes(src_element, size) + byte_index;
    if (group->fill) {
        const vec element = pack_bytes(group->fill, size, 1);
        control.fill = vec_blend(control.is_loaded, (vec){}, vec_lookup(element, byte_index), 1);
    }
    return control;
}

INLINE vec apply_control(struct control control, vec value, bool by_words) {
    return vec_permute_into(control.fill, control.is_loaded, value, control.indices, by_words);
}

struct shuffle_loop {
    uint8_t *dst;
    const uint8_t *src;
    size_t dst_stride, src_stride; /* of an iteration */
    struct control control;
    bool by_words;
};

INLINE void run_vector(struct shuffle_loop *loop, bool splits_loads, bool splits_stores) {
    const size_t unroll_count = VEC_BYTES / get_shuffle_width(loop->by_words);
    const vec value = splits_loads ? vec_load_lanes128(loop->src, (ptrdiff_t)loop->src_stride)
                                   : vec_load(loop->src);
    const vec result = apply_control(loop->control, value, loop->by_words);
    if (splits_stores)
        vec_store_lanes128(loop->dst, (ptrdiff_t)loop->dst_stride, result);
    else
        vec_store(loop->dst, result);
    loop->src += unroll_count * loop->src_stride;
    loop->dst += unroll_count * loop->dst_stride;
}

/* Runs the vectors that start before `limit`. */
INLINE void run_vectors(struct shuffle_loop *loop, const uint8_t *limit, bool splits_loads,
                        bool splits_stores) {
    const size_t vector_stride = VEC_BYTES / get_shuffle_width(loop->by_words) * loop->src_stride;
    while (!splits_stores && limit - loop->src > (ptrdiff_t)(3 * vector_stride)) {
        UNROLLED
        for (size_t i = 0; i < 4; i++)
            run_vector(loop, splits_loads, false);
    }
    while (loop->src < limit)
        run_vector(loop, splits_loads, splits_stores);
}

/* An iteration is as many groups as fit `width`, and each `width` bytes of a vector do one. Loads
 * and stores are unmasked while they stay inside the arrays. */
INLINE void shuffle_groups(uint8_t *dst, const uint8_t *src, size_t group_count,
                           const struct group *group, bool by_words) {
    const size_t width = get_shuffle_width(by_words);
    const size_t unroll_count = VEC_BYTES / width;
    const struct control control = make_control(group, width);
    const size_t dst_bytes = group->dst_lanes * group->size;
    const size_t src_bytes = group->src_lanes * group->size;
    const size_t iteration_groups = simdc_tables.quotients[max_size(dst_bytes, src_bytes)][width];
    const size_t dst_stride = iteration_groups * dst_bytes;
    const size_t src_stride = iteration_groups * src_bytes;
    const size_t tail_groups = (unroll_count - 1) * iteration_groups +
                               simdc_tables.quotients[min_size(dst_bytes, src_bytes)][width - 1];
    const uint8_t *const end = src + group_count * src_bytes;
    const uint8_t *const limit = end - min_size(tail_groups, group_count) * src_bytes;
    uint8_t *const dst_end = dst + group_count * dst_bytes;
    struct shuffle_loop loop = {dst, src, dst_stride, src_stride, control, by_words};
    if (unroll_count == 1 || (dst_stride == width && src_stride == width))
        run_vectors(&loop, limit, false, false);
    else if (dst_stride == width)
        run_vectors(&loop, limit, true, false);
    else
        run_vectors(&loop, limit, true, true);
    for (ptrdiff_t src_left = end - loop.src, dst_left = dst_end - loop.dst; src_left > 0;
         src_left -= (ptrdiff_t)src_stride, dst_left -= (ptrdiff_t)dst_stride) {
        const vec value = (size_t)src_left >= width
                              ? load_repeated_table(end - src_left, width)
                              : vec_load_partial(end - src_left, (size_t)src_left);
        const vec result = apply_control(control, value, by_words);
        if ((size_t)dst_left >= width)
            memcpy(dst_end - dst_left, &result, width);
        else
            vec_store_partial(dst_end - dst_left, result, (size_t)dst_left);
    }
}

static void shuffle_bytes(uint8_t *dst, const uint8_t *src, size_t group_count,
                          const struct group *group) {
    shuffle_groups(dst, src, group_count, group, false);
}

static void shuffle_words(uint8_t *dst, const uint8_t *src, size_t group_count,
                          const struct group *group) {
    shuffle_groups(dst, src, group_count, group, true);
}

static constexpr bool HAS_WIDER_WORD_SHUFFLE = BYTE_SHUFFLE_WIDTH < VEC_BYTES;

DEFINE_KERNELS(shuffle) = {{
    {HAS_BYTE_SHUFFLE ? BYTE_SHUFFLE_WIDTH : 0, HAS_BYTE_SHUFFLE ? shuffle_bytes : nullptr},
    {HAS_WIDER_WORD_SHUFFLE ? VEC_BYTES : 0, HAS_WIDER_WORD_SHUFFLE ? shuffle_words : nullptr},
}};
