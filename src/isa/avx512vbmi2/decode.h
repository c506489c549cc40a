/* Decoding bits to positions, 32 at a time, by compressing their numbers. */
#pragma once

#include <primitives.h>

INLINE uint16_t *append_positions(uint16_t *out, uint32_t bits, vec_u16 candidates) {
    __m512i lanes = (__m512i)candidates;
    _mm512_storeu_si512(out, _mm512_mask_compress_epi16(lanes, bits, lanes));
    return out + count_word_bits(bits);
}

INLINE uint16_t *decode_word(uint16_t *out, const uint8_t *word, size_t base) {
    vec_u16 candidates = (vec_u16)vec_iota(2) + (uint16_t)base;
    out = append_positions(out, (uint32_t)load_lane(word, 4), candidates);
    return append_positions(out, (uint32_t)load_lane(word + 4, 4), candidates + 32);
}

INLINE uint16_t *decode_listed_bytes(uint16_t *out, const uint8_t *bits, uint16_t *listed,
                                     size_t count) {
    /* The last iteration may read byte 0 for the missing entries, and masks its bits off. */
    store_lane(listed + count, 0, 8);
    const vec_u16 lane = (vec_u16)vec_iota(2);
    for (const uint16_t *four = listed; four < listed + count; four += 4) {
        uint32_t joined = bits[four[0]] | (uint32_t)bits[four[1]] << 8 |
                          (uint32_t)bits[four[2]] << 16 | (uint32_t)bits[four[3]] << 24;
        joined = _bzhi_u32(joined, 8 * (unsigned)min_size((size_t)(listed + count - four), 4));
        /* Each 128-bit quarter takes its own one of the four numbers. */
        vec_u16 numbers = (vec_u16)vec_lookup(vec_splat(load_lane(four, 8), 8),
                                              (vec)((lane >> 3) * 0x0202 + 0x0100));
        out = append_positions(out, joined, numbers << 3 | (lane & 7));
    }
    return out;
}
