/* Bitmaps, low bit first on every machine, read and written as 64-bit words. */
#pragma once

#include "common/types.h"
#include "platform/byte_order.h"

static constexpr size_t WORD_BITS = 64;
static constexpr size_t WORD_BYTES = 8;
static constexpr size_t LINE_BITS = CACHE_LINE * 8;

/* `count` is at most 64. */
INLINE uint64_t make_low_mask(size_t count) {
    return count < WORD_BITS ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

INLINE size_t find_lowest_bit(uint64_t word) {
    return (size_t)__builtin_ctzll(word);
}

INLINE size_t find_highest_bit(uint64_t word) {
    return (size_t)__builtin_clzll(word) ^ (WORD_BITS - 1);
}

INLINE size_t count_bitmap_words(size_t bits) {
    return (bits + WORD_BITS - 1) / WORD_BITS;
}

INLINE uint64_t load_word(const uint8_t *bitmap, size_t index) {
    return convert_le64(load_lane(bitmap + index * WORD_BYTES, WORD_BYTES));
}

INLINE void store_word(uint8_t *bitmap, size_t index, uint64_t word) {
    store_lane(bitmap + index * WORD_BYTES, convert_le64(word), WORD_BYTES);
}

/* Reads 1 to 64 bits, and no byte that holds none of them. Higher bits of the result come
 * from those bytes, or are zero. */
INLINE uint64_t read_bits(const uint8_t *bitmap, size_t offset, size_t count) {
    const uint8_t *from = bitmap + offset / 8;
    size_t shift = offset % 8;
    size_t last = (shift + count - 1) / 8;
    if (last == 8)
        return load_word(from, 0) >> shift | (uint64_t)from[8] << (WORD_BITS - shift);
    if (last == 7)
        return load_word(from, 0) >> shift;
    if (last >= 3) {
        uint64_t low = convert_le32((uint32_t)load_lane(from, 4));
        uint64_t high = convert_le32((uint32_t)load_lane(from + last - 3, 4));
        return (low | high << 8 * (last - 3)) >> shift;
    }
    return (from[0] | (uint64_t)from[last / 2] << last / 2 * 8 |
            (uint64_t)from[last] << last * 8) >>
           shift;
}

/* A whole word of a bitmap that starts at bit `shift` of its first byte. */
INLINE uint64_t load_shifted_word(const uint8_t *bitmap, size_t index, size_t shift) {
    uint64_t next_byte = bitmap[index * WORD_BYTES + 7 + (shift != 0)];
    return load_word(bitmap, index) >> shift | next_byte << 1 << (WORD_BITS - 1 - shift);
}

/* What follows the whole words of `n` such bits. The result's other bits are clear. */
INLINE uint64_t load_last_word(const uint8_t *bitmap, size_t shift, size_t n) {
    size_t rest = n % WORD_BITS;
    return rest ? read_bits(bitmap, shift + n - rest, rest) & make_low_mask(rest) : 0;
}

/* Field number `i` of a bitmap that consists of fields of `count` bits, a power of two. */
INLINE uint64_t load_bit_field(const uint8_t *bits, size_t i, size_t count) {
    if (count < 8)
        return bits[i / (8 / count)] >> i % (8 / count) * count & make_low_mask(count);
    uint64_t word = 0;
    memcpy(&word, bits + i * (count / 8), count / 8);
    return convert_le64(word);
}
