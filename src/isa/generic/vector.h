/* Vectors of VEC_BYTES bytes, and what the compiler can do with them on any ISA. */
#pragma once

#include "common/bits.h"

typedef uint8_t vec __attribute__((vector_size(VEC_BYTES)));
typedef uint16_t vec_u16 __attribute__((vector_size(VEC_BYTES)));
typedef uint32_t vec_u32 __attribute__((vector_size(VEC_BYTES)));
typedef uint64_t vec_u64 __attribute__((vector_size(VEC_BYTES)));
typedef int8_t vec_i8 __attribute__((vector_size(VEC_BYTES)));
typedef int16_t vec_i16 __attribute__((vector_size(VEC_BYTES)));
typedef int32_t vec_i32 __attribute__((vector_size(VEC_BYTES)));
typedef int64_t vec_i64 __attribute__((vector_size(VEC_BYTES)));
typedef float vec_f32 __attribute__((vector_size(VEC_BYTES)));
typedef double vec_f64 __attribute__((vector_size(VEC_BYTES)));

static constexpr size_t LINE_VECTORS = CACHE_LINE / VEC_BYTES;

typedef vec unaligned_vec __attribute__((aligned(1), may_alias));

INLINE vec vec_load(const void *from) {
    return *(const unaligned_vec *)from;
}

INLINE void vec_store(void *to, vec value) {
    *(unaligned_vec *)to = value;
}

INLINE vec vec_splat(uint64_t value, size_t size) {
    switch (size) {
    case 1: return (vec){} + (uint8_t)value;
    case 2: return (vec)((vec_u16){} + (uint16_t)value);
    case 4: return (vec)((vec_u32){} + (uint32_t)value);
    default: return (vec)((vec_u64){} + value);
    }
}

INLINE uint64_t vec_lane(vec lanes, size_t i, size_t size) {
    switch (size) {
    case 1: return lanes[i];
    case 2: return ((vec_u16)lanes)[i];
    case 4: return ((vec_u32)lanes)[i];
    default: return ((vec_u64)lanes)[i];
    }
}

INLINE vec vec_add(vec a, vec b, size_t size) {
    switch (size) {
    case 1: return a + b;
    case 2: return (vec)((vec_u16)a + (vec_u16)b);
    case 4: return (vec)((vec_u32)a + (vec_u32)b);
    default: return (vec)((vec_u64)a + (vec_u64)b);
    }
}

INLINE uint64_t vec_sum_words(vec_u64 words) {
#if VEC_BYTES == 64
    words += __builtin_shufflevector(words, words, 4, 5, 6, 7, 0, 1, 2, 3);
    words += __builtin_shufflevector(words, words, 2, 3, 0, 1, 6, 7, 4, 5);
#elif VEC_BYTES == 32
    words += __builtin_shufflevector(words, words, 2, 3, 0, 1);
#endif
    return words[0] + words[1];
}

/* 0, 1, 2 and so on, in lanes of 2, 4 or 8 bytes. */
INLINE vec vec_iota(size_t size) {
    static const uint16_t u16[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                     11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                     22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    static const uint32_t u32[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    static const uint64_t u64[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    return size == 2 ? vec_load(u16) : size == 4 ? vec_load(u32) : vec_load(u64);
}

/* Converts bitmap bytes to words and back. */
INLINE vec_u64 vec_little_endian(vec_u64 words) {
#if IS_BIG_ENDIAN
    for (size_t i = 0; i < VEC_BYTES / WORD_BYTES; i++)
        words[i] = convert_le64(words[i]);
#endif
    return words;
}

INLINE vec_u64 vec_load_words(const uint8_t *bitmap) {
    return vec_little_endian((vec_u64)vec_load(bitmap));
}

INLINE void vec_store_words(uint8_t *bitmap, vec_u64 words) {
    vec_store(bitmap, (vec)vec_little_endian(words));
}

/* Each byte's position. Arithmetic on it folds into a constant. */
INLINE vec vec_byte_indices(void) {
    vec_u64 words = {};
    UNROLLED
    for (size_t i = 0; i < VEC_BYTES / WORD_BYTES; i++)
        words[i] = UINT64_C(0x0706050403020100) + i * UINT64_C(0x0808080808080808);
    return (vec)vec_little_endian(words);
}
