/* Copying, combining and counting bitmaps. A "padded" bitmap consists of whole words, and its bits
 * past the last element are clear. Every `n` is at least 1. */
#pragma once

#include "kernels/kernel_table.h"

/* Combines the padded `dst` with `n` bits of `src` from bit `offset`, which are first inverted if
 * `is_inverted`. `dst` may be `src` if `offset` is 0. Returns the number of set bits in `dst`. */
typedef size_t combine_bitmaps_kernel(uint8_t *dst, const uint8_t *src, size_t offset, size_t n,
                                      bool is_inverted);

/* Each count is out of SAMPLE_BITS. */
struct bitmap_sample {
    size_t set_count;
    size_t transition_count; /* bits that differ from the previous bit */
};

static constexpr size_t SAMPLE_BITS = 256;

struct bitmap_kernels {
    combine_bitmaps_kernel *copy, *intersect, *unite;
    size_t (*count)(const uint8_t *bits, size_t offset, size_t n);
    /* Returns the position of set bit number `k`, which exists in a padded bitmap. */
    size_t (*find)(const uint8_t *bits, size_t k);
    /* Estimates the density of a bitmap from a few of its first `word_count` words. */
    struct bitmap_sample (*sample)(const uint8_t *bits, size_t word_count);
    /* Sets each bit of `dst` that differs from the previous bit of `src`, and returns how many do.
     * The bit before the first is taken as clear. */
    size_t (*mark_transitions)(uint8_t *dst, const uint8_t *src, size_t word_count);
};

DECLARE_KERNELS(bitmap);
