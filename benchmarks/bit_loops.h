/* The plain C baselines' loops over a bitmap, which is padded to a multiple of 64 bits. */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

/* Returns the 64 bits from bit `first`, with zeros from bit `n` on. */
static inline uint64_t load_mask_word(const uint8_t *bitmap, size_t first, size_t n) {
    uint64_t word;
    memcpy(&word, bitmap + first / 8, 8);
    word = le64toh(word);
    return n - first < 64 ? word & ((UINT64_C(1) << (n - first)) - 1) : word;
}

/* Runs the statement that follows for each `i` below `n`, whose bit is the lowest of `word`. */
#define FOR_EACH_BIT(bitmap, n)                                                                    \
    for (size_t first = 0; first < (n); first += 64)                                               \
        for (uint64_t word = load_mask_word(bitmap, first, n), i = first,                          \
                      end = (n) - first < 64 ? (n) : first + 64;                                   \
             i < end; i++, word >>= 1)

/* Runs the statement that follows for each `i` below `n` whose bit is set. */
#define FOR_EACH_SET_BIT(bitmap, n)                                                                \
    for (size_t first = 0; first < (n); first += 64)                                               \
        for (uint64_t word = load_mask_word(bitmap, first, n), i;                                  \
             word && (i = first + (size_t)__builtin_ctzll(word), true); word &= word - 1)
