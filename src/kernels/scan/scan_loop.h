/* The loop of every vector scan. */
#pragma once

#include "kernels/scan/sklansky.h"

struct scan_carries {
    struct partial group, tile; /* Only a float sum has tiles. */
    vec window_history[3];
};

/* A float sum's groups are fixed. Otherwise two vectors are enough to hide the carry's latency. */
INLINE size_t get_group_bytes(struct typed_op typed_op) {
    return is_float_sum(typed_op.type, typed_op.op)
               ? SUM_GROUP_LENGTH * get_type_size(typed_op.type)
               : min_size(2 * VEC_BYTES, CACHE_LINE);
}

/* Replaces the keys of `count` vectors with those of their inclusive results. */
INLINE void scan_keys(struct partial *vectors, size_t count, struct scan_carries *carries,
                      struct scan_form form) {
    const struct typed_op key_op = form.key_op;
    const bool has_tiles = is_float_sum(key_op.type, key_op.op);
    /* A product's latency is too long for a dependency chain through every vector. */
    const bool uses_windows = get_type_size(key_op.type) == 8 && !form.has_segments &&
                              key_op.op != SIMDC_MUL && !has_tiles;
    if (get_group_bytes(key_op) < VEC_BYTES)
        scan_two_groups(vectors, &carries->group, form);
    else if (!uses_windows)
        scan_group(vectors, count, &carries->group, form);
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        if (uses_windows)
            vectors[i].value = carries->group.value = scan_by_windows(
                vectors[i].value, carries->window_history, carries->group.value, key_op);
        if (has_tiles)
            vectors[i] = combine_partials(carries->tile, vectors[i], form);
    }
}

INLINE bool has_new_extreme(const struct partial *keys, size_t count, vec extreme,
                            struct typed_op key_op) {
    vec_mask is_new = {};
    UNROLLED
    for (size_t i = 0; i < count; i++)
        is_new |= key_op.op == SIMDC_MAX ? vec_less(extreme, keys[i].value, key_op.type)
                                         : vec_less(keys[i].value, extreme, key_op.type);
    return vec_mask_to_bits(is_new, get_type_size(key_op.type));
}

INLINE uint64_t get_last_lane(vec lanes, size_t size) {
    return vec_lane(lanes, VEC_BYTES / size - 1, size);
}

/* A scan_kernel, whose last three arguments are literals. With segments, the op is canonical. */
INLINE void scan_lines(uint8_t *dst, const uint8_t *src, const uint8_t *starts, size_t n,
                       struct scan *scan, bool has_segments, uint32_t src_type,
                       struct typed_op typed_op) {
    if (!has_vector_scan((struct scan_traits)SCAN_TRAITS, typed_op.type, typed_op.op) ||
        (has_segments && !has_segmented_loop(typed_op.op)) || typed_op.op == SIMDC_SUB)
        unreachable();
    const struct scan_form form = {get_key_op(typed_op), has_segments};
    const size_t size = get_type_size(typed_op.type);
    const size_t count = divide_round_up(get_group_bytes(typed_op), VEC_BYTES);
    const size_t stride = count * VEC_BYTES / size;
    const bool has_tiles = is_float_sum(typed_op.type, typed_op.op);
    /* A running extreme rarely changes. Testing for that costs less than decoding float keys. */
    const bool tests_extreme = is_float(typed_op.type) && is_extreme(typed_op.op) && !has_segments;
    const bool is_exclusive = scan->is_exclusive;
    const size_t prefetch_distance = scan->prefetch_distance;
    const vec segment_first = has_tiles ? (vec){} : vec_splat_identity(typed_op);
    const vec identity = vec_splat_identity(form.key_op);
    const vec flip =
        vec_splat(has_segments ? get_canonical_xor(typed_op, scan->type, scan->op) : 0, size);
    vec previous = vec_splat(scan->last, size) ^ flip;
    vec extreme = vec_encode_keys(previous, typed_op);
    struct scan_carries carries = {{has_tiles ? vec_splat(scan->group_carry, size) : extreme},
                                   {vec_splat(scan->tile_carry, size)},
                                   {identity, identity, identity}};

    size_t first = 0;
    do {
        const uint8_t *values = src + first * get_source_size(src_type, size);
        prefetch(values, prefetch_distance);
        const uint64_t bits = has_segments ? load_bit_field(starts, first / stride, stride) : 0;
        struct partial vectors[LINE_VECTORS] = {};
        vec is_start[LINE_VECTORS] = {};
        UNROLLED
        for (size_t i = 0; i < count; i++) {
            if (has_segments)
                is_start[i] =
                    expand_mask(vec_mask_from_bits(bits, i * VEC_BYTES / size, size), size);
            vectors[i] = (struct partial){
                vec_encode_keys(load_source(values, i, src_type, size) ^ flip, typed_op),
                is_start[i]};
        }
        if (tests_extreme && !has_new_extreme(vectors, count, extreme, form.key_op)) {
            UNROLLED
            for (size_t i = 0; i < count; i++)
                vec_store(dst + first * size + i * VEC_BYTES, previous);
            continue;
        }
        scan_keys(vectors, count, &carries, form);
        UNROLLED
        for (size_t i = 0; i < count; i++) {
            const vec inclusive = vec_decode_keys(vectors[i].value, typed_op);
            vec results = inclusive;
            if (is_exclusive) {
                results = vec_shift_in(previous, inclusive, size);
                results =
                    has_segments ? select_lanes(is_start[i], segment_first, results) : results;
            }
            previous = inclusive;
            vec_store(dst + first * size + i * VEC_BYTES, results ^ flip);
        }
        if (tests_extreme) {
            extreme = vec_broadcast_lane(vectors[count - 1].value, VEC_BYTES, size);
            previous = vec_broadcast_lane(previous, VEC_BYTES, size);
        }
    } while ((first += stride) < n);

    scan->last = get_last_lane(previous ^ flip, size);
    if (has_tiles) {
        scan->group_carry = get_last_lane(carries.group.value, size);
        if (get_last_lane(carries.group.has_start, size))
            scan->tile_carry = get_identity(typed_op.type, typed_op.op);
    }
}

#define DEFINE_SUM(name, type, has_segments)                                                       \
    static void name(uint8_t *dst, const uint8_t *src, const uint8_t *starts, size_t n,            \
                     struct scan *scan) {                                                          \
        scan_lines(dst, src, starts, n, scan, has_segments, SAME_TYPE, TYPED_OP(type, SIMDC_ADD)); \
    }

/* Defines the functions of SCAN_KERNEL_SET. */
#define DEFINE_SCAN_KERNEL_SET(WITH_OP, has_segments)                                              \
    DEFINE_SUM(sum_8, SIMDC_U8, has_segments)                                                      \
    DEFINE_SUM(sum_16, SIMDC_U16, has_segments)                                                    \
    DEFINE_SUM(sum_32, SIMDC_U32, has_segments)                                                    \
    DEFINE_SUM(sum_64, SIMDC_U64, has_segments)                                                    \
    DEFINE_SUM(sum_f32, SIMDC_F32, has_segments)                                                   \
    DEFINE_SUM(sum_f64, SIMDC_F64, has_segments)                                                   \
    static void scan_other_op(uint8_t *dst, const uint8_t *src, const uint8_t *starts, size_t n,   \
                              struct scan *scan) {                                                 \
        if (scan->op != SIMDC_ADD)                                                                 \
            WITH_OP(scan->type, scan->op, scan_lines, dst, src, starts, n, scan, has_segments,     \
                    SAME_TYPE);                                                                    \
    }

#define SCAN_KERNEL_SET                                                                            \
    {{sum_8, sum_8, sum_16, sum_16, sum_32, sum_32, sum_64, sum_64, sum_f32, sum_f64},             \
     scan_other_op}
