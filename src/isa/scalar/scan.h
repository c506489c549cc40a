/* The comments state what each primitive does on every ISA. Without a byte shuffle only float sums
 * shuffle lanes, to keep their association. */
#pragma once

#include "isa/generic/scan_lookups.h"

/* In every 2 * `half` bytes, the lanes of the upper half take the last lane of the lower one. */
INLINE vec vec_spread_to_upper_half(vec lanes, size_t half, size_t size,
                                    struct lower_half lower_half) {
    vec result = lower_half.keeps_lanes ? lanes : lower_half.value;
    UNROLLED
    for (size_t i = 0; i < VEC_BYTES / size; i++)
        if (i * size & half)
            result = insert_lane(result, i, vec_lane(lanes, (i & -(half / size)) - 1, size), size);
    return result;
}

/* Every lane takes the one that ends at byte `end`, a multiple of 16. */
INLINE vec vec_broadcast_lane(vec lanes, size_t end, size_t size) {
    return vec_splat(vec_lane(lanes, end / size - 1, size), size);
}

/* Shifts `lanes` up by `bytes`, a power of two, and shifts in the last bytes of `before`. */
INLINE vec vec_shift_in(vec before, vec lanes, size_t bytes) {
    vec result = vec_broadcast_lane(before, VEC_BYTES, bytes);
    UNROLLED
    for (size_t i = 1; i < VEC_BYTES / bytes; i++)
        result = insert_lane(result, i, vec_lane(lanes, i - 1, bytes), bytes);
    return result;
}

/* The sums of adjacent floats: those of `a`, and then those of `b`. It is level 1, 2 or 3 of a
 * tree, and an ISA may permute the lanes between levels. */
INLINE vec vec_add_pairs(vec a, vec b, size_t size, size_t /* level */) {
    if (size == 8)
        return (vec)(vec_f64){((vec_f64)a)[0] + ((vec_f64)a)[1], ((vec_f64)b)[0] + ((vec_f64)b)[1]};
    vec_f32 x = (vec_f32)a;
    vec_f32 y = (vec_f32)b;
    return (vec)(vec_f32){x[0] + x[1], x[2] + x[3], y[0] + y[1], y[2] + y[3]};
}

/* Loads values of `type`, converted to wider lanes of `size`. */
INLINE vec vec_load_converted(const void *from, uint32_t type, size_t size) {
    const size_t narrow = get_type_size(type);
    const uint64_t sign = is_signed(type) ? get_sign_bit(narrow) : 0;
    vec lanes = {};
    UNROLLED
    for (size_t i = 0; i < VEC_BYTES / size; i++) {
        uint64_t value = (load_lane((const uint8_t *)from + i * narrow, narrow) ^ sign) - sign;
        if (type == SIMDC_F32)
            value = (union lane){.f64 = (union lane){.u32 = (uint32_t)value}.f32}.u64;
        lanes = insert_lane(lanes, i, value, size);
    }
    return lanes;
}

/* The same value, but the compiler cannot reassociate the operations before and after it. */
INLINE vec vec_prevent_reassociation(vec value) {
    return value;
}
