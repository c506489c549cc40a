#include "kernels/index/gather_bits.h"

#include "kernels/index/lanes.h"

#if LOOKUP_BYTES
/* Gathers the bytes that hold UNROLL_COUNT bits, and tests them as one vector. */
INLINE uint64_t load_bits(const uint8_t *table, size_t shift, const uint8_t *indices,
                          size_t width) {
    static const uint8_t powers[24] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    vec128 bytes = {};
    size_t pair[2];
    UNROLLED
    for (size_t i = 0; i < UNROLL_COUNT; i++) {
        if (i % 2 == 0)
            load_index_pair(pair, indices + i * width, width);
        bytes[i] = table[(pair[i % 2] + shift) / 8];
    }
    vec low_bits[8];
    UNROLLED
    for (size_t i = 0; i < width; i++)
        low_bits[i] =
            vec_load(indices + i * VEC_BYTES % (UNROLL_COUNT * width)) & vec_splat(7, width);
    const vec bit = vec_lookup(vec_load_table(powers + shift),
                               reorder_packed_bytes(narrow_vectors(low_bits, width), width, 1));
    const vec found = vec_load_table((const uint8_t *)&bytes) & bit;
    return (uint16_t)vec_mask_to_bits(vec_equal(found, bit, SIMDC_I8), 1);
}
#endif

INLINE bool gather_bits(uint8_t *dst, const struct bit_gather_loop *loop, const uint8_t *indices,
                        size_t n, size_t width) {
    const uint8_t *table = loop->table;
    const size_t shift = loop->shift;
    const uint64_t last = get_last_index(loop->length, width);
    for (size_t first = 0; first < n; first += WORD_BITS, indices += WORD_BITS * width) {
        const size_t count = min_size(n - first, WORD_BITS);
        if (UNLIKELY(first + WORD_BITS <= loop->prefetch_end))
            for (size_t i = 0; i < WORD_BITS; i++)
                prefetch(table, load_index(indices, TABLE_PREFETCH_DISTANCE + i, width) / 8);
        uint64_t word = 0;
        size_t i = 0;
#if LOOKUP_BYTES
        for (; i + UNROLL_COUNT <= count; i += UNROLL_COUNT) {
            if (!are_in_range(indices + i * width, vec_splat(last, width), width))
                return false;
            word |= load_bits(table, shift, indices + i * width, width) << i;
        }
#endif
        uint64_t tail = 0;
        for (size_t j = count; j-- > i;) {
            const uint64_t index = load_index(indices, j, width);
            if (UNLIKELY(index > last))
                return false;
            tail = 2 * tail + (table[(index + shift) / 8] >> (index + shift) % 8 & 1);
        }
        store_word(dst, first / WORD_BITS, word | tail << i % WORD_BITS);
    }
    return true;
}

static bool gather_bits_by_4(uint8_t *dst, const struct bit_gather_loop *loop,
                             const uint8_t *indices, size_t n) {
    return gather_bits(dst, loop, indices, n, 4);
}

static bool gather_bits_by_8(uint8_t *dst, const struct bit_gather_loop *loop,
                             const uint8_t *indices, size_t n) {
    return gather_bits(dst, loop, indices, n, 8);
}

DEFINE_KERNELS(gather_bits) = {{gather_bits_by_4, gather_bits_by_8}};
