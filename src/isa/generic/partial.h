/* Loads and stores of the first 1 to VEC_BYTES bytes of a vector, for the tail of a loop. */
#pragma once

#include "common/copy.h"

#include <primitives.h>

/* Loads 1 to 16 bytes through registers: a vector that is built in memory would stall its load. */
INLINE vec128_u64 load_partial128(const uint8_t *src, size_t bytes) {
    if (bytes == 16)
        return (vec128_u64) * (const vec128 *)src;
    if (bytes <= WORD_BYTES)
        return (vec128_u64){convert_le64(read_bits(src, 0, 8 * bytes))};
    const uint64_t high = load_word(src + bytes - WORD_BYTES, 0) >> 8 * (16 - bytes);
    return (vec128_u64){load_lane(src, WORD_BYTES), convert_le64(high)};
}

/* The other bytes of the result are zero. */
INLINE vec vec_load_partial(const uint8_t *src, size_t bytes) {
#if VEC_BYTES == 32
    const bool has_high = bytes > 16;
    const vec128_u64 last = load_partial128(has_high ? src + 16 : src, (bytes - 1) % 16 + 1);
    if (has_high)
        return (vec)__builtin_shufflevector(load_partial128(src, 16), last, 0, 1, 2, 3);
    return (vec)__builtin_shufflevector(last, (vec128_u64){}, 0, 1, 2, 3);
#else
    return (vec)load_partial128(src, bytes);
#endif
}

INLINE void vec_store_partial(uint8_t *dst, vec value, size_t bytes) {
    alignas(VEC_BYTES) uint8_t buffer[VEC_BYTES];
    if (bytes > VEC_BYTES)
        unreachable();
    vec_store(buffer, value);
    copy_few_bytes(dst, buffer, bytes);
}
