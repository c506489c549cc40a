#include "kernels/scalar/repeat_bits.h"

#include "common/tables.h"

void simdc_repeat_bits(uint8_t dst[REPEATED_BITMAP_BYTES], const uint8_t *bits, size_t n,
                       size_t times) {
    const uint32_t *repeated = simdc_tables.repeated_nibbles[times];
    UNROLL(2)
    for (size_t i = 0; i < divide_round_up(n, 8); i++, dst += times)
        store_word(dst, 0, repeated[bits[i] & 15] | (uint64_t)repeated[bits[i] >> 4] << 4 * times);
    store_word(dst, 0, 0);
}
