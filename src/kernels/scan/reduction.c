#include "kernels/scan/reduction.h"

#include "kernels/scan/source.h"

/* The last lane of a Sklansky scan is a balanced tree of pairs. Each iteration sums one group for
 * each lane, and adds those sums to the group carry in order. */
INLINE void sum_floats(const uint8_t *src, size_t n, struct scan *scan, uint32_t src_type,
                       struct typed_op sum) {
    const size_t size = get_type_size(sum.type);
    const size_t src_stride = SUM_GROUP_LENGTH * VEC_BYTES / size * get_source_size(src_type, size);
    const uint8_t *end = src + n * get_source_size(src_type, size);
    float f32 = make_lane(scan->group_carry, SIMDC_F32).f32;
    double f64 = make_lane(scan->group_carry, SIMDC_F64).f64;
    for (; src < end; src += src_stride) {
        prefetch_stream(src, src_stride);
        vec sums[SUM_GROUP_LENGTH];
        UNROLLED
        for (size_t i = 0; i < SUM_GROUP_LENGTH; i++)
            sums[i] = load_source(src, i, src_type, size);
        UNROLLED
        for (size_t level = 1; level <= find_lowest_bit(SUM_GROUP_LENGTH); level++) {
            UNROLLED
            for (size_t i = 0; i < SUM_GROUP_LENGTH / 2; i++)
                if (i < SUM_GROUP_LENGTH >> level)
                    sums[i] = vec_add_pairs(sums[2 * i], sums[2 * i + 1], size, level);
        }
        UNROLLED
        for (size_t i = 0; i < VEC_BYTES / size; i++) {
            if (size == 4)
                f32 += ((vec_f32)sums[0])[i];
            else
                f64 += ((vec_f64)sums[0])[i];
        }
    }
    scan->group_carry = size == 4 ? (union lane){.f32 = f32}.u32 : (union lane){.f64 = f64}.u64;
    scan->last = combine_scalars(scan->tile_carry, scan->group_carry, sum);
}

/* Returns a vector whose first word has the result of all lanes in its low bits. */
INLINE vec reduce_lanes(vec keys, struct typed_op key_op) {
    const size_t size = get_type_size(key_op.type);
    UNROLLED
    for (size_t level = find_lowest_bit(VEC_BYTES); level > find_lowest_bit(size); level--) {
        const size_t half = (size_t)1 << (level - 1);
        keys = vec_combine(keys,
                           half < WORD_BYTES ? (vec)((vec_u64)keys >> 8 * half)
                                             : vec_shift_in(keys, keys, half),
                           key_op);
    }
    return keys;
}

/* For an op that is associative and commutative. It is canonical unless it widens. */
INLINE void reduce_in_any_order(const uint8_t *src, size_t n, struct scan *scan, uint32_t src_type,
                                struct typed_op typed_op) {
    constexpr size_t ACCUMULATOR_COUNT = 4;
    const struct typed_op key_op = get_key_op(typed_op);
    const size_t size = get_type_size(typed_op.type);
    const size_t src_stride =
        ACCUMULATOR_COUNT * VEC_BYTES / size * get_source_size(src_type, size);
    const uint8_t *end = src + n * get_source_size(src_type, size);
    const vec flip = vec_splat(get_canonical_xor(typed_op, scan->type, scan->op), size);
    const vec identity = vec_splat_identity(key_op);
    vec keys[ACCUMULATOR_COUNT] = {identity, identity, identity, identity};
    do {
        prefetch(src, PREFETCH_DISTANCE_STREAMING);
        UNROLLED
        for (size_t i = 0; i < ACCUMULATOR_COUNT; i++) {
            const vec values = load_source(src, i, src_type, size) ^ flip;
            keys[i] = vec_combine(keys[i], vec_encode_keys(values, typed_op), key_op);
        }
    } while ((src += src_stride) < end);
    UNROLLED
    for (size_t i = 1; i < ACCUMULATOR_COUNT; i++)
        keys[0] = vec_combine(keys[0], keys[i], key_op);
    const vec carry = vec_encode_keys(vec_splat(scan->last, size) ^ flip, typed_op);
    const vec total = vec_combine(carry, reduce_lanes(keys[0], key_op), key_op);
    scan->last = ((vec_u64)(vec_decode_keys(total, typed_op) ^ flip))[0] & get_unsigned_max(size);
}

INLINE void reduce_as(const uint8_t *src, size_t n, struct scan *scan, uint32_t src_type,
                      struct typed_op typed_op) {
    if (!has_reduction_loop((struct scan_traits)SCAN_TRAITS, typed_op.op, src_type != SAME_TYPE) ||
        typed_op.op == SIMDC_SUB)
        unreachable();
    if (is_float_sum(typed_op.type, typed_op.op))
        sum_floats(src, n, scan, src_type, typed_op);
    else
        reduce_in_any_order(src, n, scan, src_type, typed_op);
}

static void reduce(const uint8_t *src, size_t n, struct scan *scan) {
    if (scan->src_type == scan->type)
        WITH_CANONICAL_OP(scan->type, scan->op, reduce_as, src, n, scan, SAME_TYPE);
    else
        WITH_WIDENING_SUM(scan, reduce_as, src, n, scan);
}

DEFINE_KERNELS(reduction) = {reduce};
