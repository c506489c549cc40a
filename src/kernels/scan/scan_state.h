/* What the scan kernels share with their caller. Values are passed as their bits, zero-extended. */
#pragma once

#include "common/arithmetic.h"
#include "kernels/kernel_table.h"

/* The public header fixes the association of a float sum: these lengths are not tunable. */
static constexpr size_t SUM_GROUP_LENGTH = 8;
static constexpr size_t SUM_TILE_LENGTH = 4096;

struct scan {
    uint32_t type, src_type, op;
    bool is_exclusive;
    uint16_t prefetch_distance;       /* in bytes of the source */
    uint64_t last;                    /* inclusive result */
    uint64_t tile_carry, group_carry; /* of a float sum */
};

/* Advances `scan` by `n` elements, whose results are one or more whole cache lines. A float sum
 * stays within one tile. `dst` may be `src`. `starts` marks the first element of each segment, and
 * is nullptr if there is none. Unless a kernel says otherwise, `src` has the type of the results.
 */
typedef void scan_kernel(uint8_t *dst, const uint8_t *src, const uint8_t *starts, size_t n,
                         struct scan *scan);

/* Sums have a kernel for each type, which saves a short call the dispatch on its op and type. */
struct scan_kernel_set {
    scan_kernel *sums[SIMDC_F64 - SIMDC_U8 + 1], *other_ops;
};

INLINE scan_kernel *get_scan_kernel(const struct scan_kernel_set *set, uint32_t type, uint32_t op) {
    return LIKELY(op == SIMDC_ADD) ? set->sums[type - SIMDC_U8] : set->other_ops;
}

struct scan_traits {
    bool has_byte_shuffle, has_64_bit_multiply;
};

INLINE bool is_float_sum(uint32_t type, uint32_t op) {
    return op == SIMDC_ADD && is_float(type);
}

INLINE bool is_float_product(uint32_t type, uint32_t op) {
    return op == SIMDC_MUL && is_float(type);
}

/* A float sum always uses vectors, which have its association. Other ops do where they are faster.
 */
INLINE bool has_vector_scan(struct scan_traits traits, uint32_t type, uint32_t op) {
    if (!traits.has_byte_shuffle)
        return is_float_sum(type, op);
    return op != SIMDC_MUL ||
           (!is_float(type) && (get_type_size(type) < 8 || traits.has_64_bit_multiply));
}

/* The other ops are too rare in segments, or as a reduction, to justify their code. */
INLINE bool has_segmented_loop(uint32_t op) {
    return op != SIMDC_MUL && op != SIMDC_XOR;
}

INLINE bool has_reduction_loop(struct scan_traits traits, uint32_t op, bool widens) {
    return widens ? op == SIMDC_ADD && traits.has_byte_shuffle : op != SIMDC_MUL;
}
