/* What the x86 backends have in common. */
#pragma once

#include "common/tables.h"
#include "isa/generic/vector.h"

#include <immintrin.h>

#define HAS_BYTE_SHUFFLE 1
#define HAS_STREAMING 1

#ifdef __BMI2__
#define HAS_PEXT 1
INLINE uint64_t pext(uint64_t value, uint64_t mask) {
    return _pext_u64(value, mask);
}
#else
#define HAS_PEXT 0
#endif

INLINE size_t count_word_bits(uint64_t word) {
    return (size_t)_mm_popcnt_u64(word);
}

INLINE size_t count_mask_bits(uint64_t bits) {
    return count_word_bits(bits);
}

INLINE void stream_fence(void) {
    _mm_sfence();
}

typedef __m128i bytes16;

/* `bytes` is a power of two. */
INLINE bytes16 load16(const void *from, size_t bytes) {
    if (bytes < 8)
        return _mm_cvtsi32_si128((int)load_lane(from, bytes));
    return bytes == 8 ? _mm_loadl_epi64(from) : _mm_loadu_si128(from);
}

INLINE void store16(void *to, bytes16 value, size_t bytes) {
    if (bytes == 8)
        _mm_storel_epi64(to, value);
    else
        _mm_storeu_si128(to, value);
}

INLINE bytes16 shuffle16(bytes16 table, bytes16 indices) {
    return _mm_shuffle_epi8(table, indices);
}

INLINE bytes16 shuffle16_into(bytes16 others, bytes16 table, bytes16 indices) {
    return _mm_blendv_epi8(shuffle16(table, indices), others, indices);
}

/* Stops the compiler from folding the value's load into the instruction that uses it. */
INLINE vec vec_force_register(vec value) {
    __asm__("" : "+v"(value));
    return value;
}

/* A folded load may be repeated for each use, or masked, which halves its speed out of cache. */
INLINE vec vec_load_once(const void *from) {
    return vec_force_register(vec_load(from));
}
