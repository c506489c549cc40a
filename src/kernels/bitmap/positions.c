/* A branch on one word of a mask is often mispredicted, so these loops avoid them. */
#include "kernels/bitmap/positions.h"

#include <decode.h>

/* Returns one bit for each of WORD_BITS lanes of `size` bytes, set where the lane is not zero. */
INLINE uint64_t mark_nonzero_lanes(const uint8_t *bits, size_t size) {
    uint64_t zeros = 0;
    UNROLLED
    for (size_t first = 0; first < WORD_BITS; first += VEC_BYTES) {
        vec_mask is_zero[8];
        UNROLLED
        for (size_t i = 0; i < size; i++)
            is_zero[i] = vec_equal(vec_load(bits + first * size + i * VEC_BYTES), (vec){},
                                   get_signed_type(size));
        zeros |= vec_masks_to_bits(is_zero, size) << first;
    }
    return ~zeros;
}

/* Returns the end of the list. */
static uint16_t *decode_words(uint16_t *positions, const uint8_t *bits, size_t first, size_t end) {
    for (; first < end; first += WORD_BITS)
        positions = decode_word(positions, bits + first / 8, first);
    return positions;
}

static void decode_all(uint16_t *positions, const uint8_t *bits, size_t n) {
    decode_words(positions, bits, 0, n);
}

/* Lists the non-zero bytes, by decoding a bitmap an eighth the size, and then decodes them. */
static void decode_nonzero_bytes(uint16_t *positions, const uint8_t *bits, size_t n) {
    uint16_t bytes[MAX_BLOCK_LENGTH / 8 + POSITION_LIST_PADDING];
    uint8_t is_nonzero[MAX_BLOCK_LENGTH / WORD_BITS];
    const size_t line_count = n / LINE_BITS;
    for (size_t i = 0; i < line_count; i++)
        store_word(is_nonzero, i, mark_nonzero_lanes(bits + i * CACHE_LINE, 1));
    const uint16_t *end = decode_words(bytes, is_nonzero, 0, line_count * CACHE_LINE);
    positions = decode_listed_bytes(positions, bits, bytes, (size_t)(end - bytes));
    decode_words(positions, bits, line_count * LINE_BITS, n);
}

static size_t list_nonzero_fields(uint16_t *fields, const uint8_t *bits, size_t field_count) {
    constexpr size_t FIELD_BYTES = FIELD_BITS / 8;
    constexpr size_t LANES = VEC_BYTES / FIELD_BYTES;
    uint8_t is_nonzero[MAX_BLOCK_LENGTH / FIELD_BITS / 8 + WORD_BYTES];
    const size_t word_count = field_count / WORD_BITS;
    for (size_t i = 0; i < word_count; i++, bits += WORD_BITS * FIELD_BYTES)
        store_word(is_nonzero, i, mark_nonzero_lanes(bits, FIELD_BYTES));
    uint64_t zeros = 0;
    size_t i = 0;
    for (; i + LANES <= field_count % WORD_BITS; i += LANES)
        zeros |=
            vec_mask_to_bits(vec_equal(vec_load(bits + i * FIELD_BYTES), (vec){}, SIMDC_I32), 4)
            << i;
    for (; i < field_count % WORD_BITS; i++)
        zeros |= (uint64_t)!load_bit_field(bits, i, FIELD_BITS) << i;
    store_word(is_nonzero, word_count, ~zeros & make_low_mask(i));
    return (size_t)(decode_words(fields, is_nonzero, 0, field_count) - fields);
}

static void decode_nonzero_fields(uint16_t *positions, const uint8_t *bits, size_t n) {
    uint16_t fields[MAX_BLOCK_LENGTH / FIELD_BITS + POSITION_LIST_PADDING];
    const size_t field_count = list_nonzero_fields(fields, bits, divide_round_up(n, FIELD_BITS));
    for (size_t i = 0; i < field_count; i++) {
        const size_t first = (size_t)fields[i] * FIELD_BITS;
        uint64_t field = load_bit_field(bits, fields[i], FIELD_BITS);
        const size_t count = count_word_bits(field);
        positions[0] = (uint16_t)(first + find_lowest_bit(field));
        positions[1] = (uint16_t)(first + find_highest_bit(field));
        for (size_t j = 1; UNLIKELY(count > 2) && j < count; j++)
            positions[j] = (uint16_t)(first + find_lowest_bit(field &= field - 1));
        positions += count;
    }
}

DEFINE_KERNELS(positions) = {decode_all, decode_nonzero_bytes, decode_nonzero_fields,
                             list_nonzero_fields};
