/* Listing and measuring slices one at a time. */
#pragma once

#include "common/bits.h"
#include "kernels/strings/slices.h"

/* The causes of an error in a block of strings, besides SIMDC_ERANGE for an index. */
enum slice_error : int8_t {
    INVALID_OFFSETS = INT8_MIN,
    RESULT_OVERFLOW,
    TOO_MANY_STRINGS,
    TOO_MANY_BYTES,
};

/* Measures `start` to `end` as slice number `i`. `size` is the list's, and may be a literal. */
[[nodiscard]] INLINE int64_t measure_slice(struct slices *slices, size_t i, uint64_t start,
                                           uint64_t end, size_t size) {
    if (UNLIKELY(end > slices->limit || start > end))
        return INVALID_OFFSETS;
    slices->total += end - start;
    if (size == 8 && UNLIKELY(slices->total > INT64_MAX))
        return RESULT_OVERFLOW;
    if (slices->offsets) {
        slices->max_length = end - start > slices->max_length ? end - start : slices->max_length;
        store_lane(slices->starts + i * size, start, size);
        store_lane(slices->offsets + (i + 1) * size, slices->total, size);
    }
    return 0;
}

[[nodiscard]] INLINE int64_t measure_pair(struct slices *slices, size_t i, const uint8_t *pair,
                                          size_t size) {
    return measure_slice(slices, i, load_lane(pair, size), load_lane(pair + size, size), size);
}

/* Lists and measures the strings that the `count` set bits of a padded bitmap select. */
[[nodiscard]] INLINE int64_t measure_set_bits(struct slices *slices, const uint8_t *offsets,
                                              const uint8_t *bits, size_t size) {
    for (size_t i = 0; i < slices->count; bits += WORD_BYTES, offsets += WORD_BITS * size)
        for (uint64_t word = load_word(bits, 0); word; word &= word - 1)
            TRY(measure_pair(slices, i++, offsets + find_lowest_bit(word) * size, size));
    return 0;
}

/* The same for the strings at `count` unsigned indices, in a table of `length`. */
[[nodiscard]] INLINE int64_t measure_indexed(struct slices *slices, const uint8_t *offsets,
                                             size_t length, const uint8_t *indices, size_t width,
                                             size_t size) {
    for (size_t i = 0; i < slices->count; i++) {
        const uint64_t index = load_lane(indices + i * width, width);
        TRY(LIKELY(index < length) ? measure_pair(slices, i, offsets + index * size, size)
                                   : SIMDC_ERANGE);
    }
    return 0;
}

/* Lists the strings at `count` unsigned indices, and returns false if one is not below `length`.
 * Where the optional `bits` are clear, the string is empty. `width` and `size` are literals. */
INLINE bool list_indexed(struct slices slices, const uint8_t *offsets, size_t length,
                         const uint8_t *indices, const uint8_t *bits, size_t width, size_t size) {
    UNROLL(2)
    for (size_t i = 0; i < slices.count; i++) {
        const uint64_t index = load_lane(indices + i * width, width);
        if (UNLIKELY(index >= length))
            return false;
        /* Nulls are unpredictable, so they get no branch. */
        const uint64_t keep = bits ? -(uint64_t)(bits[i / 8] >> i % 8 & 1) : UINT64_MAX;
        const uint64_t start = load_lane(offsets + index * size, size);
        const uint64_t end = load_lane(offsets + (index + 1) * size, size);
        store_lane(slices.starts + i * size, start & keep, size);
        store_lane(slices.ends + i * size, end & keep, size);
    }
    return true;
}

/* Calls an INLINE function with the size of an offset as its last argument, and as a literal. */
#define WITH_OFFSET_SIZE(size, function, ...)                                                      \
    (LIKELY((size) == 4) ? function(__VA_ARGS__, 4) : function(__VA_ARGS__, 8))
