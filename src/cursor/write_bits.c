#include "cursor/write_bits.h"

#include "common/bits.h"
#include "common/copy.h"

/* Replaces `n` bits of a byte, from bit `shift`. */
INLINE void write_into_byte(uint8_t *byte, size_t shift, uint64_t bits, size_t n) {
    const uint64_t written = ((1U << n) - 1) << shift;
    *byte = (uint8_t)((*byte & ~written) | (bits << shift & written));
}

NOINLINE static void write_shifted_bits(uint8_t *dst, size_t shift, const uint8_t *bits, size_t n) {
    const size_t head = min_size(8 - shift, n);
    write_into_byte(dst++, shift, bits[0], head);
    n -= head;
    for (; n >= WORD_BITS; n -= WORD_BITS, dst += WORD_BYTES, bits += WORD_BYTES)
        store_word(dst, 0, load_shifted_word(bits, 0, head));
    if (n) {
        uint8_t last[WORD_BYTES];
        store_word(last, 0, read_bits(bits, head, n));
        simdc_write_bits(dst, 0, last, n);
    }
}

void simdc_write_bits(uint8_t *dst, size_t offset, const uint8_t *bits, size_t n) {
    dst += offset / 8;
    if (offset % 8 && n) {
        write_shifted_bits(dst, offset % 8, bits, n);
        return;
    }
    if (n % 8)
        write_into_byte(dst + n / 8, 0, bits[n / 8], n % 8);
    if (n / 8 > WORD_BYTES)
        memcpy(dst, bits, n / 8);
    else if (n / 8)
        copy_few_bytes(dst, bits, n / 8);
}
