/* Shuffles of groups that fit one shuffle instruction. The control vector is built in registers, so
 * a call has little fixed cost. */
#pragma once

#include "kernels/kernel_table.h"

static constexpr size_t MAX_PATTERN_LANES = 16;

/* The arguments of simdc_shuffle that describe one group. */
struct group {
    const int32_t *pattern;
    const uint8_t *fill;
    size_t dst_lanes, src_lanes, size;
};

struct shuffle_kernels {
    /* The first variant moves bytes. The second moves 4-byte words, so `size` is a multiple of 4.
     */
    struct shuffle_variant {
        size_t width; /* the most bytes in a group; 0 if the backend lacks the variant */
        /* For 1 to MAX_PATTERN_LANES lanes of up to 8 bytes, all from `src` or `fill`. `dst` may
         * be `src` if their groups have one size, and it divides `width`. */
        void (*shuffle)(uint8_t *dst, const uint8_t *src, size_t group_count,
                        const struct group *group);
    } variants[2];
};

DECLARE_KERNELS(shuffle);
