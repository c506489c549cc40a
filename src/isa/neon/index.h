#pragma once

#include <primitives.h>

#define LOOKUP_BYTES 256
#define LOOKUP_CHUNK_BYTES 32
#define LANE_LOOKUP_BYTES 0

INLINE vec narrow_pair(vec a, vec b, size_t size) {
    return size == 2   ? (vec)vuzp1q_u8(a, b)
           : size == 4 ? (vec)vuzp1q_u16((uint16x8_t)a, (uint16x8_t)b)
                       : (vec)vuzp1q_u32((uint32x4_t)a, (uint32x4_t)b);
}

INLINE vec look_up_first_chunk(const uint8_t *chunk, vec offsets) {
    return vqtbl2q_u8(vld1q_u8_x2(chunk), offsets);
}

INLINE vec look_up_chunk(vec found, const uint8_t *chunk, vec offsets) {
    return found | look_up_first_chunk(chunk, offsets);
}

INLINE vec reorder_packed_bytes(vec bytes, size_t, size_t) {
    return bytes;
}
