/* Advanced SIMD, on little-endian AArch64. */
#pragma once

#define VEC_BYTES 16
#define HAS_QUIET_COMPARE 0
#define HAS_BYTE_SHUFFLE 1
#define HAS_STREAMING 0 /* Arm cores notice a stream of stores by themselves. */
#define HAS_PEXT 0

#include "common/tables.h"
#include "isa/generic/vector.h"

#include <arm_neon.h>

INLINE vec vec_load_once(const void *from) {
    return vec_load(from);
}

INLINE vec vec_load_table(const uint8_t *sixteen) {
    return vec_load(sixteen);
}

INLINE vec vec_lookup(vec table, vec indices) {
    return vqtbl1q_u8(table, indices);
}

INLINE vec vec_spread_bits(uint64_t bits) {
    return vec_lookup(vec_splat(bits, 2), (vec)(vec_u64){0, UINT64_MAX / 255});
}

#include "isa/generic/vector_masks.h"

INLINE size_t count_word_bits(uint64_t word) {
    return vaddv_u8(vcnt_u8(vcreate_u8(word)));
}

/* A load is quicker than the trip to a vector register and back. */
INLINE size_t count_mask_bits(uint64_t bits) {
    return simdc_tables.bit_counts[bits];
}

INLINE vec vec_count_byte_bits(vec bytes) {
    return vcntq_u8(bytes);
}

INLINE vec_u64 vec_sum_bytes(vec bytes) {
    return (vec_u64)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(bytes)));
}

INLINE vec_mask vec_narrow_masks(vec_mask a, vec_mask b) {
    return vuzp1q_u8(a, b);
}

#include "isa/generic/narrow_masks.h"

INLINE uint64_t vec_masks_to_bits(const vec_mask *vectors, size_t size) {
    vec bits =
        vec_narrow_masks_to_bytes(vectors, size) & vec_splat(UINT64_C(0x8040201008040201), 8);
    /* With each low byte beside its high one, a single sum across lanes finishes. */
    return vaddvq_u16(vreinterpretq_u16_u8(vzip1q_u8(bits, vextq_u8(bits, bits, 8))));
}

INLINE uint64_t vec_mask_to_bits(vec_mask lanes, size_t size) {
    switch (size) {
    case 1: return vec_masks_to_bits(&lanes, 1);
    case 2: return vaddvq_u16((uint16x8_t)lanes & (uint16x8_t){1, 2, 4, 8, 16, 32, 64, 128});
    case 4: return vaddvq_u32((uint32x4_t)lanes & (uint32x4_t){1, 2, 4, 8});
    default: return vaddvq_u64((uint64x2_t)lanes & (uint64x2_t){1, 2});
    }
}

INLINE vec vec_blend(vec_mask take, vec if_true, vec if_false, size_t) {
    return vbslq_u8(take, if_true, if_false);
}

INLINE vec vec_load_widened(const void *from, size_t from_size, size_t size) {
    uint64_t narrow = load_lane(from, VEC_BYTES / size * from_size);
    uint16x4_t u16 =
        from_size == 1 ? vget_low_u16(vmovl_u8(vcreate_u8(narrow))) : vcreate_u16(narrow);
    uint32x4_t u32 = vmovl_u16(u16);
    return size == 4 ? (vec)u32 : (vec)vmovl_u32(vget_low_u32(u32));
}

INLINE void vec_stream(void *to, vec value) {
    vec_store(to, value);
}

INLINE void stream_fence(void) {}

typedef uint8x16_t bytes16;

INLINE bytes16 load16(const void *from, size_t bytes) {
    return bytes == 8 ? vcombine_u8(vld1_u8(from), vdup_n_u8(0)) : vld1q_u8(from);
}

INLINE void store16(void *to, bytes16 value, size_t bytes) {
    if (bytes == 8)
        vst1_u8(to, vget_low_u8(value));
    else
        vst1q_u8(to, value);
}

INLINE bytes16 shuffle16(bytes16 table, bytes16 indices) {
    return vqtbl1q_u8(table, indices);
}

INLINE bytes16 shuffle16_into(bytes16 others, bytes16 table, bytes16 indices) {
    return vqtbx1q_u8(others, table, indices);
}
