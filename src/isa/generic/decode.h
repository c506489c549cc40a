/* Decoding bits to positions, a byte at a time, by table. These comments hold for every ISA. */
#pragma once

#include <primitives.h>

typedef uint16_t eight_positions __attribute__((vector_size(16), aligned(1), may_alias));

INLINE uint16_t *decode_byte(uint16_t *out, uint8_t byte, eight_positions base) {
    *(eight_positions *)out = *(const eight_positions *)simdc_tables.positions[byte] + base;
    return out + count_mask_bits(byte);
}

/* Appends the positions of a word's set bits, counted from `base`. It may write 32 more. */
INLINE uint16_t *decode_word(uint16_t *out, const uint8_t *word, size_t base) {
    eight_positions bases = (eight_positions){} + (uint16_t)base;
    UNROLLED
    for (size_t i = 0; i < WORD_BYTES; i++)
        out = decode_byte(out, word[i], bases + (uint16_t)(8 * i));
    return out;
}

/* Writes the positions of the set bits in the listed bytes of a bitmap, and maybe 32 more. The list
 * has POSITION_PADDING entries to spare. */
INLINE uint16_t *decode_listed_bytes(uint16_t *out, const uint8_t *bits, const uint16_t *listed,
                                     size_t count) {
    UNROLL(2)
    for (size_t i = 0; i < count; i++)
        out = decode_byte(out, bits[listed[i]], ((eight_positions){} + listed[i]) << 3);
    return out;
}
