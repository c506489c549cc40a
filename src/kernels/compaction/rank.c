#include "kernels/compaction/rank.h"

#include "common/vec128.h"

#include <partial.h>

/* The lanes of one step: the bits of a byte, or of a vector if that has more. */
INLINE size_t get_step_lanes(size_t size) {
    return max_size(VEC_BYTES / size, 8);
}

/* Returns vector `i` of the ranks of the step at `bits`, counted from 0. */
INLINE vec load_ranks(const uint8_t *bits, size_t i, size_t size) {
    if (get_step_lanes(size) == 8)
        return vec_load_widened(simdc_tables.ranks[bits[0]] + i * (VEC_BYTES / size), 1, size);
    const uint64_t low_count = count_mask_bits(bits[0]) * (UINT64_MAX / 255);
    const vec128_u64 ranks = {load_lane(simdc_tables.ranks[bits[0]], 8),
                              load_lane(simdc_tables.ranks[bits[1]], 8) + low_count};
    return vec_load_widened(&ranks, 1, size);
}

INLINE uint64_t rank(uint8_t *dst, const uint8_t *bits, size_t n, uint64_t base, size_t size) {
    const size_t lanes = get_step_lanes(size);
    UNROLL(2)
    for (; n >= lanes; n -= lanes, bits += lanes / 8) {
        const vec bases = vec_splat(base, size);
        base += count_mask_bits(load_bit_field(bits, 0, lanes));
        UNROLLED
        for (size_t i = 0; i < lanes * size / VEC_BYTES; i++, dst += VEC_BYTES)
            vec_store(dst, vec_add(load_ranks(bits, i, size), bases, size));
    }
    for (size_t i = 0; i * VEC_BYTES < n * size; i++)
        vec_store_partial(dst + i * VEC_BYTES,
                          vec_add(load_ranks(bits, i, size), vec_splat(base, size), size),
                          min_size(n * size - i * VEC_BYTES, VEC_BYTES));
    return n ? base + count_mask_bits(load_bit_field(bits, 0, lanes)) : base;
}

static uint64_t rank_4(uint8_t *dst, const uint8_t *bits, size_t n, uint64_t base) {
    return rank(dst, bits, n, base, 4);
}

static uint64_t rank_8(uint8_t *dst, const uint8_t *bits, size_t n, uint64_t base) {
    return rank(dst, bits, n, base, 8);
}

DEFINE_KERNELS(rank) = {{[4] = rank_4, [8] = rank_8}};
