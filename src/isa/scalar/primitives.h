/* Portable C, for any CPU. Its comments state what each primitive does on every ISA. */
#pragma once

#define VEC_BYTES 16
#define HAS_QUIET_COMPARE 0 /* vec_less and vec_less_equal raise no exception for a quiet NaN */
#define HAS_BYTE_SHUFFLE 0  /* vec_lookup is one instruction */
#define HAS_STREAMING 0     /* vec_stream bypasses the cache */
#define HAS_PEXT 0          /* pext exists */

#include "common/tables.h"
#include "common/vec128.h"
#include "isa/generic/vector.h"

#define EACH_BYTE(value) ((value) * UINT64_C(0x0101010101010101))

/* vec_load, as one instruction that loads all of the vector. */
INLINE vec vec_load_once(const void *from) {
    return vec_load(from);
}

/* Repeats 16 bytes across a vector. */
INLINE vec vec_load_table(const uint8_t *sixteen) {
    return vec_load(sixteen);
}

/* Looks bytes up within each 16 of the table. An index is below 16, or has its top bit set, which
 * gives zero. */
INLINE vec vec_lookup(vec table, vec indices) {
    vec found;
    for (size_t i = 0; i < VEC_BYTES; i++)
        found[i] = table[indices[i] & 15];
    return found & (vec)((vec_i8)indices >= 0);
}

INLINE vec vec_spread_bits(uint64_t bits) {
    return (vec)(vec_u64){EACH_BYTE(bits & 0xFF), EACH_BYTE(bits >> 8 & 0xFF)};
}

#include "isa/generic/vector_masks.h"

/* The set bits of each byte. */
INLINE vec vec_count_byte_bits(vec bytes) {
    vec_u64 sums = (vec_u64)bytes;
    sums -= sums >> 1 & EACH_BYTE(0x55);
    sums = (sums & EACH_BYTE(0x33)) + (sums >> 2 & EACH_BYTE(0x33));
    return (vec)((sums + (sums >> 4)) & EACH_BYTE(0x0F));
}

/* The set bits of a word. */
INLINE size_t count_word_bits(uint64_t word) {
    return (size_t)(EACH_BYTE(((vec_u64)vec_count_byte_bits((vec)(vec_u64){word}))[0]) >> 56);
}

/* The set bits of a byte, or of one vector's mask if that is longer. */
INLINE size_t count_mask_bits(uint64_t bits) {
    return simdc_tables.bit_counts[bits];
}

/* The sum of the bytes in each 64-bit lane. */
INLINE vec_u64 vec_sum_bytes(vec bytes) {
    vec_u64 sums = (vec_u64)(((vec_u16)bytes & 0xFF) + ((vec_u16)bytes >> 8));
    sums += sums >> 16;
    return (sums + (sums >> 32)) & 0xFFFF;
}

/* One bit for each lane. */
INLINE uint64_t vec_mask_to_bits(vec_mask lanes, size_t size) {
    /* A multiplication gathers the lowest bit of each lane in a word at the word's top. */
    const uint64_t lowest = UINT64_MAX / get_unsigned_max(size);
    const uint64_t gather = size == 1   ? UINT64_C(0x0102040810204080)
                            : size == 2 ? UINT64_C(0x1000200040008000)
                            : size == 4 ? UINT64_C(0x4000000080000000)
                                        : UINT64_C(0x8000000000000000);
    const size_t per_word = WORD_BYTES / size;
    vec_u64 words = vec_little_endian((vec_u64)lanes) & lowest;
    return words[0] * gather >> (WORD_BITS - per_word) | words[1] * gather >> (WORD_BITS - per_word)
                                                                                  << per_word;
}

#include "isa/generic/joined_bits.h"

INLINE vec vec_blend(vec_mask take, vec if_true, vec if_false, [[maybe_unused]] size_t size) {
    return (if_true & take) | (if_false & ~take);
}

/* Loads values of 1 or 2 bytes, zero-extended to lanes of 4 or 8. */
INLINE vec vec_load_widened(const void *from, size_t from_size, size_t size) {
    vec lanes = {};
    UNROLLED
    for (size_t i = 0; i < VEC_BYTES / size; i++) {
        uint64_t value = load_lane((const uint8_t *)from + i * from_size, from_size);
        lanes = insert_lane(lanes, i, value, size);
    }
    return lanes;
}

/* Stores to an aligned address, past the cache where the ISA can. A fence must follow. */
INLINE void vec_stream(void *to, vec value) {
    vec_store(to, value);
}

INLINE void stream_fence(void) {}
