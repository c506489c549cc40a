/* The index primitives that are the same instruction at every width. */
#pragma once

#include "common/vec128.h"
#include "isa/x86/width.h"

#define ON_PAIR(name, a, b) ((vec)FULL_WIDTH(name)((full_width)(a), (full_width)(b)))

INLINE void stream16(void *to, vec128 value) {
    _mm_stream_si128(to, (__m128i)value);
}

INLINE vec narrow_pair(vec a, vec b, size_t size) {
    if (size == 8)
        return (vec)FULL_WIDTH(shuffle_ps)((vec_f32)a, (vec_f32)b, _MM_SHUFFLE(2, 0, 2, 0));
    return size == 4 ? ON_PAIR(packus_epi32, a, b) : ON_PAIR(packus_epi16, a, b);
}

#if VEC_BYTES < 64
/* The saturating sum sets the top bit of every offset from 16 up, which then finds 0. */
INLINE vec look_up_first_chunk(const uint8_t *chunk, vec offsets) {
    return vec_lookup(vec_load_table(chunk), ON_PAIR(adds_epu8, offsets, vec_splat(0x70, 1)));
}

INLINE vec look_up_chunk(vec found, const uint8_t *chunk, vec offsets) {
    return found | look_up_first_chunk(chunk, offsets);
}
#endif
