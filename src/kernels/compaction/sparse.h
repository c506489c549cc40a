/* Compaction of single elements of any size. `dst` may overlap `src` from below, and each kernel
 * returns the end of its result. */
#pragma once

#include "kernels/kernel_table.h"

/* The non-zero fields of a bitmap, as list_nonzero_fields gives them. */
struct field_list {
    const uint8_t *bits;
    const uint16_t *fields;
    size_t count;
};

/* How many elements a kernel has consumed, and how many of them it has selected. */
struct consumed {
    size_t n, count;
};

struct sparse_kernels {
    /* dst[i] = src[positions[i]] */
    uint8_t *(*copy_positions)(uint8_t *dst, const uint8_t *src, const uint16_t *positions,
                               size_t count, size_t size);
    /* The same, straight from a padded bitmap of `n` bits. */
    uint8_t *(*copy_set_bits)(uint8_t *dst, const uint8_t *src, const uint8_t *bits, size_t n,
                              size_t size);
    /* The same for `n` bits of the caller's own bitmap. It stops before a field that exceeds
     * `capacity`, or that is dense. `dst` is `src`, or at least one element away. */
    struct consumed (*copy_fields)(uint8_t *dst, size_t capacity, const uint8_t *src,
                                   const struct field_list *list, size_t n, size_t size);
};

DECLARE_KERNELS(sparse);
