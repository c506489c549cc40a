/* Lane masks for ISAs without mask registers: a lane of all ones or all zeros. The ISA has defined
 * vec_spread_bits, which gives each byte lane the mask byte that holds its bit. */
#pragma once

typedef vec vec_mask;

INLINE vec_mask vec_equal(vec a, vec b, uint32_t type) {
    switch (type) {
    case SIMDC_I8: return (vec_mask)(a == b);
    case SIMDC_I16: return (vec_mask)((vec_i16)a == (vec_i16)b);
    case SIMDC_I32: return (vec_mask)((vec_i32)a == (vec_i32)b);
    case SIMDC_I64: return (vec_mask)((vec_i64)a == (vec_i64)b);
    case SIMDC_F32: return (vec_mask)((vec_f32)a == (vec_f32)b);
    default: return (vec_mask)((vec_f64)a == (vec_f64)b);
    }
}

INLINE vec_mask vec_less(vec a, vec b, uint32_t type) {
    switch (type) {
    case SIMDC_I8: return (vec_mask)((vec_i8)a < (vec_i8)b);
    case SIMDC_I16: return (vec_mask)((vec_i16)a < (vec_i16)b);
    case SIMDC_I32: return (vec_mask)((vec_i32)a < (vec_i32)b);
    case SIMDC_I64: return (vec_mask)((vec_i64)a < (vec_i64)b);
#if HAS_QUIET_COMPARE
    default: return vec_compare_floats(a, b, type, false);
#else
    case SIMDC_F32: return (vec_mask)((vec_f32)a < (vec_f32)b);
    default: return (vec_mask)((vec_f64)a < (vec_f64)b);
#endif
    }
}

INLINE vec_mask vec_less_equal(vec a, vec b, uint32_t float_type) {
#if HAS_QUIET_COMPARE
    return vec_compare_floats(a, b, float_type, true);
#else
    return float_type == SIMDC_F32 ? (vec_mask)((vec_f32)a <= (vec_f32)b)
                                   : (vec_mask)((vec_f64)a <= (vec_f64)b);
#endif
}

/* Successive vectors share one broadcast of `bits`, and differ only in a constant. */
INLINE vec_mask vec_mask_from_bits(uint64_t bits, size_t first, size_t size) {
    if (size == 1) {
        vec bit = vec_splat(convert_le64(UINT64_C(0x8040201008040201)), 8);
        return vec_equal(vec_spread_bits(bits >> first) & bit, bit, SIMDC_I8);
    }
    size_t shift = first % (8 * size);
    vec bit = size == 2   ? (vec)((vec_u16)vec_splat(1U << shift, 2) << (vec_u16)vec_iota(2))
              : size == 4 ? (vec)((vec_u32)vec_splat(1U << shift, 4) << (vec_u32)vec_iota(4))
                          : (vec)((vec_u32)vec_splat(1U << shift, 4) << ((vec_u32)vec_iota(4) / 2));
    /* 64-bit lanes compare as two halves, which every ISA can do. */
    size_t compared = min_size(size, 4);
    return vec_equal(vec_splat(bits >> (first - shift), compared) & bit, bit,
                     get_signed_type(compared));
}
