/* What the permuting primitives of all ISAs start from. */
#pragma once

#include <primitives.h>

/* Wider vectors consist of 128-bit lanes, within which shuffles are cheapest. */
enum { LANE128_BYTES = 16 };

/* The bytes within which one instruction shuffles single bytes. */
#ifdef __AVX512VBMI__
static constexpr size_t BYTE_SHUFFLE_WIDTH = VEC_BYTES;
#else
static constexpr size_t BYTE_SHUFFLE_WIDTH = LANE128_BYTES;
#endif

/* The bytes within which vec_permute works. `by_words` promises that it moves only whole, aligned
 * words of 4 bytes. */
INLINE size_t get_shuffle_width(bool by_words) {
    return by_words ? VEC_BYTES : BYTE_SHUFFLE_WIDTH;
}

INLINE void vec_store_first_lane128(uint8_t *dst, vec value) {
    typedef uint64_t lane128 __attribute__((vector_size(LANE128_BYTES), aligned(1), may_alias));
    *(lane128 *)dst = (lane128){((vec_u64)value)[0], ((vec_u64)value)[1]};
}
