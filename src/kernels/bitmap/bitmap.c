#include "kernels/bitmap/bitmap.h"

#include <primitives.h>

enum combination : uint8_t { COMBINE_COPY, COMBINE_AND, COMBINE_OR };

#define COMBINE(combination, old, new)                                                             \
    ((combination) == COMBINE_COPY  ? (new)                                                        \
     : (combination) == COMBINE_AND ? (old) & (new)                                                \
                                    : (old) | (new))

/* Reads one byte past the last line if `is_shifted`. */
INLINE size_t combine_lines(uint8_t *dst, const uint8_t *src, size_t shift, size_t bytes,
                            uint64_t flip, bool is_shifted, enum combination combination) {
    vec_u64 sums = {};
    UNROLL(VEC_BYTES / 16)
    for (size_t line = 0; line < bytes; line += CACHE_LINE) {
        vec counts = {};
        UNROLLED
        for (size_t i = 0; i < CACHE_LINE; i += VEC_BYTES) {
            vec_u64 words = vec_load_words(src + line + i);
            if (is_shifted)
                words = words >> shift | vec_load_words(src + line + i + 1) << (8 - shift);
            words = COMBINE(combination, vec_load_words(dst + line + i), words ^ flip);
            vec_store_words(dst + line + i, words);
            counts += vec_count_byte_bits((vec)words);
        }
        sums += vec_sum_bytes(counts);
    }
    return (size_t)vec_sum_words(sums);
}

INLINE size_t combine_word(uint8_t *dst, uint64_t word, enum combination combination) {
    word = COMBINE(combination, load_word(dst, 0), word);
    store_word(dst, 0, word);
    return count_word_bits(word);
}

INLINE size_t combine_bitmaps(uint8_t *dst, const uint8_t *src, size_t offset, size_t n,
                              bool is_inverted, enum combination combination) {
    const uint64_t flip = -(uint64_t)is_inverted;
    const size_t shift = offset % 8;
    size_t count = 0;
    src += offset / 8;
    if (n >= WORD_BITS) {
        const size_t bytes = n / WORD_BITS * WORD_BYTES;
        size_t done = n / LINE_BITS * CACHE_LINE;
        if (shift) {
            count = done ? combine_lines(dst, src, shift, done, flip, true, combination) : 0;
            for (; done < bytes; done += WORD_BYTES)
                count += combine_word(dst + done, load_shifted_word(src + done, 0, shift) ^ flip,
                                      combination);
        } else {
            count = done ? combine_lines(dst, src, 0, done, flip, false, combination) : 0;
            for (; done < bytes; done += WORD_BYTES)
                count += combine_word(dst + done, load_word(src + done, 0) ^ flip, combination);
        }
        dst += bytes;
        src += bytes;
        n %= WORD_BITS;
    }
    if (n)
        count +=
            combine_word(dst, (read_bits(src, shift, n) ^ flip) & make_low_mask(n), combination);
    return count;
}

static size_t copy(uint8_t *dst, const uint8_t *src, size_t offset, size_t n, bool is_inverted) {
    return combine_bitmaps(dst, src, offset, n, is_inverted, COMBINE_COPY);
}

static size_t intersect(uint8_t *dst, const uint8_t *src, size_t offset, size_t n,
                        bool is_inverted) {
    return combine_bitmaps(dst, src, offset, n, is_inverted, COMBINE_AND);
}

static size_t unite(uint8_t *dst, const uint8_t *src, size_t offset, size_t n, bool is_inverted) {
    return combine_bitmaps(dst, src, offset, n, is_inverted, COMBINE_OR);
}

INLINE vec_u64 count_vectors(const uint8_t *bits, size_t vector_count) {
    vec counts = {};
    UNROLLED
    for (size_t i = 0; i < vector_count; i++)
        counts += vec_count_byte_bits(vec_load(bits + i * VEC_BYTES));
    return vec_sum_bytes(counts);
}

static size_t count(const uint8_t *bits, size_t offset, size_t n) {
    bits += offset / 8;
    n += offset % 8;
    size_t total = count_word_bits(load_last_word(bits, 0, n)) -
                   count_word_bits(bits[0] & make_low_mask(offset % 8));
    const size_t bytes = n / WORD_BITS * WORD_BYTES;
    size_t done = 0;
    if (bytes >= 2 * CACHE_LINE) {
        vec_u64 sums = {};
        for (; done + 4 * CACHE_LINE <= bytes; done += 4 * CACHE_LINE)
            sums += count_vectors(bits + done, 4 * LINE_VECTORS);
        for (; done + VEC_BYTES <= bytes; done += VEC_BYTES)
            sums += count_vectors(bits + done, 1);
        total += (size_t)vec_sum_words(sums);
    }
    for (; done < bytes; done += WORD_BYTES)
        total += count_word_bits(load_word(bits + done, 0));
    return total;
}

static size_t find(const uint8_t *bits, size_t k) {
    size_t i = 0;
    for (size_t set_count; k >= (set_count = count_word_bits(load_word(bits, i))); i++)
        k -= set_count;
    /* Bisects the word without a branch. */
    const uint64_t word = load_word(bits, i);
    size_t position = 0;
    UNROLLED
    for (size_t half = WORD_BITS / 2; half; half /= 2) {
        const size_t below = count_word_bits(word & make_low_mask(position + half));
        position += half & -(size_t)(k >= below);
    }
    return i * WORD_BITS + position;
}

static struct bitmap_sample sample(const uint8_t *bits, size_t word_count) {
    constexpr size_t SAMPLE_WORDS = SAMPLE_BITS / WORD_BITS;
    struct bitmap_sample result = {};
    UNROLLED
    for (size_t i = 0; i < SAMPLE_WORDS; i++) {
        const uint64_t word = load_word(bits, word_count * i / SAMPLE_WORDS);
        result.set_count += count_word_bits(word);
        result.transition_count += count_word_bits((word ^ word << 1) >> 1);
    }
    return result;
}

INLINE size_t mark_word_transitions(uint8_t *dst, uint64_t word, uint64_t previous) {
    return combine_word(dst, word ^ (word << 1 | previous >> (WORD_BITS - 1)), COMBINE_COPY);
}

static size_t mark_transitions(uint8_t *dst, const uint8_t *src, size_t word_count) {
    const size_t bytes = word_count * WORD_BYTES;
    size_t total = mark_word_transitions(dst, load_word(src, 0), 0);
    size_t i = WORD_BYTES;
    vec_u64 sums = {};
    for (; i + VEC_BYTES <= bytes; i += VEC_BYTES) {
        const vec_u64 words = vec_load_words(src + i);
        const vec_u64 previous = vec_load_words(src + i - WORD_BYTES);
        const vec_u64 transitions = words ^ (words << 1 | previous >> (WORD_BITS - 1));
        vec_store_words(dst + i, transitions);
        sums += vec_sum_bytes(vec_count_byte_bits((vec)transitions));
    }
    for (; i < bytes; i += WORD_BYTES)
        total += mark_word_transitions(dst + i, load_word(src + i, 0),
                                       load_word(src + i - WORD_BYTES, 0));
    return total + (size_t)vec_sum_words(sums);
}

DEFINE_KERNELS(bitmap) = {copy, intersect, unite, count, find, sample, mark_transitions};
