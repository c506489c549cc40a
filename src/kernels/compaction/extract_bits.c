#include "kernels/compaction/extract_bits.h"

#include <partial.h>

/* PEXT in every lane. Each selected bit has to move down by the number of unselected bits below it,
 * and round r moves those whose distance has bit r set. */
INLINE vec_u64 extract_in_lanes(vec_u64 values, vec_u64 masks) {
    values &= masks;
    vec_u64 gaps = ~masks << 1;
    UNROLLED
    for (size_t round = 0; round < 6; round++) {
        vec_u64 parity = gaps;
        UNROLLED
        for (size_t step = 0; step < 6; step++)
            parity ^= parity << (1 << step);
        const vec_u64 moving = parity & masks;
        masks = (masks ^ moving) | moving >> (1 << round);
        values = (values & ~moving) | (values & moving) >> (1 << round);
        gaps &= ~parity;
    }
    return values;
}

/* Appends each word's selected bits. Unless it `uses_pext`, `values` holds them packed already. */
INLINE void append_words(uint8_t *dst, const uint8_t *values, const uint8_t *bits, size_t n,
                         [[maybe_unused]] bool uses_pext) {
    uint64_t partial = 0; /* the word of `dst` that is being filled */
    size_t length = 0;
    for (size_t i = 0; i < count_bitmap_words(n); i++) {
        const uint64_t mask = load_word(bits, i);
        uint64_t packed = load_word(values, i);
#if HAS_PEXT
        packed = uses_pext ? pext(packed, mask) : packed;
#endif
        const size_t used = length % WORD_BITS;
        const size_t count = count_word_bits(mask);
        partial |= packed << used;
        store_word(dst, length / WORD_BITS, partial);
        const uint64_t is_full = -(uint64_t)((used + count) / WORD_BITS);
        partial = (partial & ~is_full) | packed >> 1 >> (WORD_BITS - 1 - used);
        length += count;
    }
    store_word(dst, length / WORD_BITS, partial);
}

static void extract_by_pext(uint8_t *dst, uint8_t *values, const uint8_t *bits, size_t n) {
    append_words(dst, values, bits, n, true);
}

static void extract_in_vectors(uint8_t *dst, uint8_t *values, const uint8_t *bits, size_t n) {
    const size_t bytes = count_bitmap_words(n) * WORD_BYTES;
    for (size_t i = 0; i < bytes; i += VEC_BYTES) {
        const size_t length = min_size(bytes - i, VEC_BYTES);
        const vec_u64 packed =
            extract_in_lanes(vec_little_endian((vec_u64)vec_load_partial(values + i, length)),
                             vec_little_endian((vec_u64)vec_load_partial(bits + i, length)));
        vec_store_partial(values + i, (vec)vec_little_endian(packed), length);
    }
    append_words(dst, values, bits, n, false);
}

static void pick(uint8_t *dst, const uint8_t *src, size_t offset, const uint16_t *positions,
                 size_t count) {
    for (size_t first = 0; first < count; first += WORD_BITS) {
        uint64_t word = 0;
        for (size_t i = min_size(count, first + WORD_BITS); i-- > first;) {
            const size_t bit = offset + positions[i];
            word = 2 * word + (src[bit / 8] >> bit % 8 & 1);
        }
        store_word(dst, first / WORD_BITS, word);
    }
}

DEFINE_KERNELS(extract_bits) = {HAS_PEXT ? extract_by_pext : nullptr, extract_in_vectors, pick};
