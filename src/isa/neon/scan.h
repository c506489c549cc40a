#pragma once

#include "isa/generic/scan128.h"

INLINE vec vec_shift_in(vec before, vec lanes, size_t bytes) {
    switch (bytes) {
    case 1: return vextq_u8(before, lanes, 15);
    case 2: return vextq_u8(before, lanes, 14);
    case 4: return vextq_u8(before, lanes, 12);
    default: return vextq_u8(before, lanes, 8);
    }
}

INLINE vec vec_add_pairs(vec a, vec b, size_t size, size_t /* level */) {
    return size == 4 ? (vec)vpaddq_f32((float32x4_t)a, (float32x4_t)b)
                     : (vec)vpaddq_f64((float64x2_t)a, (float64x2_t)b);
}

/* Doubles the size of the lanes in the lower half. */
INLINE vec extend_lanes(vec lanes, size_t size, bool has_sign) {
    uint8x8_t low = vget_low_u8(lanes);
    switch (size) {
    case 1: return has_sign ? (vec)vmovl_s8((int8x8_t)low) : (vec)vmovl_u8(low);
    case 2: return has_sign ? (vec)vmovl_s16((int16x4_t)low) : (vec)vmovl_u16((uint16x4_t)low);
    default: return has_sign ? (vec)vmovl_s32((int32x2_t)low) : (vec)vmovl_u32((uint32x2_t)low);
    }
}

INLINE vec vec_load_converted(const void *from, uint32_t type, size_t size) {
    size_t bytes = VEC_BYTES / size * get_type_size(type);
    vec lanes = vec_splat(load_lane(from, bytes), bytes);
    if (type == SIMDC_F32)
        return (vec)vcvt_f64_f32(vget_low_f32((float32x4_t)lanes));
    UNROLLED
    for (size_t level = find_lowest_bit(get_type_size(type)); level < find_lowest_bit(size);
         level++)
        lanes = extend_lanes(lanes, (size_t)1 << level, is_signed(type));
    return lanes;
}

INLINE vec vec_prevent_reassociation(vec value) {
    __asm__("" : "+w"(value));
    return value;
}
