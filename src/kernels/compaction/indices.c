#include "kernels/compaction/indices.h"

#include "kernels/compaction/bounded_output.h"

#include <compress.h>
#include <partial.h>

/* Stores `bases` plus the numbers of the selected lanes. Without masked stores it writes a whole
 * vector. */
INLINE void store_lane_numbers(uint8_t *dst, uint64_t selected, vec bases, size_t size) {
    if (HAS_MASKED_STORES) {
        const vec numbers = vec_add(vec_iota(size), bases, size);
        compress_vector(dst, (const uint8_t *)&numbers, selected, false, size);
    } else {
        const vec numbers = vec_load_widened(simdc_tables.compress_8x1[selected], 1, size);
        vec_store(dst, vec_add(numbers, bases, size));
    }
}

INLINE uint8_t *compress(uint8_t *dst, const uint8_t *bits, size_t n, size_t capacity,
                         uint64_t base, size_t size) {
    const size_t lanes = VEC_BYTES / size;
    const size_t access_bytes = HAS_MASKED_STORES ? 0 : VEC_BYTES;
    /* As a known constant, each multiple of the step would be broadcast anew. */
    const vec step = vec_splat(lanes & make_opaque_mask(true), size);
    const uint8_t *end = dst + capacity * size;
    vec bases = vec_splat(base, size);
    for (; n >= WORD_BITS; n -= WORD_BITS, bits += WORD_BYTES) {
        if (UNLIKELY((size_t)(end - dst) <
                     count_word_bits(load_word(bits, 0)) * size + access_bytes))
            break;
        UNROLL(8)
        for (size_t i = 0; i < WORD_BITS / lanes; i++, bases = vec_add(bases, step, size)) {
            const uint64_t selected = load_bit_field(bits, i, lanes);
            store_lane_numbers(dst, selected, bases, size);
            dst += count_mask_bits(selected) * size;
        }
    }
    uint8_t buffer[2 * MAX_ACCESS_BYTES];
    struct bounded_output output = begin_bounded_output(dst, end, buffer, access_bytes);
    for (size_t i = 0; i * lanes < n; i++, bases = vec_add(bases, step, size)) {
        const uint64_t selected = load_bit_field(bits, i, lanes);
        store_lane_numbers(reserve_bounded_output(&output, count_mask_bits(selected) * size),
                           selected, bases, size);
    }
    return finish_bounded_output(&output, access_bytes, size);
}

INLINE uint8_t *widen(uint8_t *dst, const uint16_t *positions, size_t count, uint64_t base,
                      size_t size) {
    const size_t lanes = VEC_BYTES / size;
    const vec bases = vec_splat(base, size);
    UNROLL(2)
    for (; count >= lanes; count -= lanes, positions += lanes, dst += VEC_BYTES)
        vec_store(dst, vec_add(vec_load_widened(positions, 2, size), bases, size));
    if (count)
        vec_store_partial(dst, vec_add(vec_load_widened(positions, 2, size), bases, size),
                          count * size);
    return dst + count * size;
}

#define DEFINE_SIZE(size)                                                                          \
    static uint8_t *compress_##size(uint8_t *dst, const uint8_t *bits, size_t n, size_t capacity,  \
                                    uint64_t base) {                                               \
        return compress(dst, bits, n, capacity, base, size);                                       \
    }                                                                                              \
    static uint8_t *widen_##size(uint8_t *dst, const uint16_t *positions, size_t count,            \
                                 uint64_t base) {                                                  \
        return widen(dst, positions, count, base, size);                                           \
    }
DEFINE_SIZE(4)
DEFINE_SIZE(8)

DEFINE_KERNELS(indices) = {{[4] = compress_4, [8] = compress_8}, {[4] = widen_4, [8] = widen_8}};
