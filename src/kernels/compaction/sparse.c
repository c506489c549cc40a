#include "kernels/compaction/sparse.h"

#include "common/copy.h"
#include "kernels/bitmap/positions.h"

#include <primitives.h>

INLINE uint8_t *copy_each_position(uint8_t *dst, const uint8_t *src, const uint16_t *positions,
                                   size_t count, struct copy_widths widths) {
    size_t i = 0;
    for (; widths.width && i + 4 <= count; i += 4) {
        UNROLLED
        for (size_t j = 0; j < 4; j++, dst += widths.size)
            copy_element(dst, src + positions[i + j] * widths.size, widths);
    }
    for (; i < count; i++, dst += widths.size)
        copy_element(dst, src + positions[i] * widths.size, widths);
    return dst;
}

static uint8_t *copy_positions(uint8_t *dst, const uint8_t *src, const uint16_t *positions,
                               size_t count, size_t size) {
    /* As a literal, this size takes one copy instead of two. */
    if (size == 32)
        return copy_each_position(dst, src, positions, count, make_copy_widths(32, 32));
    return WITH_COPY_WIDTHS(size, copy_each_position, dst, src, positions, count);
}

INLINE uint8_t *copy_each_set_bit(uint8_t *dst, const uint8_t *src, const uint8_t *bits, size_t n,
                                  struct copy_widths widths) {
    for (size_t i = 0; i < count_bitmap_words(n); i++)
        for (uint64_t word = load_word(bits, i); word; word &= word - 1, dst += widths.size)
            copy_element(dst, src + (i * WORD_BITS + find_lowest_bit(word)) * widths.size, widths);
    return dst;
}

static uint8_t *copy_set_bits(uint8_t *dst, const uint8_t *src, const uint8_t *bits, size_t n,
                              size_t size) {
    return WITH_COPY_WIDTHS(size, copy_each_set_bit, dst, src, bits, n);
}

INLINE struct consumed copy_each_field(uint8_t *dst, size_t capacity, const uint8_t *src,
                                       struct field_list list, size_t n,
                                       struct copy_widths widths) {
    /* A field with more set bits is probably the start of a run. */
    constexpr size_t MAX_FIELD_COUNT = 8;
    const size_t size = widths.size;
    size_t done = 0;
    for (size_t i = 0; i < list.count; i++) {
        const size_t first = (size_t)list.fields[i] * FIELD_BITS;
        const uint8_t *elements = src + first * size;
        uint64_t field = load_bit_field(list.bits, list.fields[i], FIELD_BITS);
        const size_t count = count_word_bits(field);
        /* Only a bitmap that changes during the call can have an empty field here. */
        if (LIKELY(count - 1 < 2 && done + 2 <= capacity)) {
            copy_element(dst + done * size, elements + find_lowest_bit(field) * size, widths);
            done += count;
            copy_element(dst + (done - 1) * size, elements + find_highest_bit(field) * size,
                         widths);
            continue;
        }
        if (count > min_size(MAX_FIELD_COUNT, capacity - done))
            return (struct consumed){first, done};
        for (; field; field &= field - 1)
            copy_element(dst + done++ * size, elements + find_lowest_bit(field) * size, widths);
    }
    return (struct consumed){n, done};
}

static struct consumed copy_fields(uint8_t *dst, size_t capacity, const uint8_t *src,
                                   const struct field_list *list, size_t n, size_t size) {
    return WITH_COPY_WIDTHS(size, copy_each_field, dst, capacity, src, *list, n);
}

DEFINE_KERNELS(sparse) = {copy_positions, copy_set_bits, copy_fields};
