/* Checking indices, and rewriting those that other kernels cannot take as they are. */
#pragma once

#include "kernels/kernel_table.h"

/* How the caller's indices map to the elements of a table. */
struct index_rule {
    size_t length; /* of the table */
    size_t width;
    uint32_t bounds;
    bool is_signed;
};

struct resolve_kernels {
    /* Returns the position of the first index outside a table whose `length` is not 0, or `n`.
     * There is one function for each width, by its logarithm. */
    size_t (*find_outside[4])(const uint8_t *indices, size_t n, size_t length, bool is_signed_type);
    /* Copies indices, extended to `width` bytes, and pads them with zeros to a multiple of 64. */
    void (*widen)(uint8_t *dst, size_t width, const uint8_t *src, size_t n,
                  const struct index_rule *rule);
    /* Applies the bounds to widened indices, in place. The table's length is not 0, and fits a
     * signed integer of `width` bytes. Returns whether all indices are then in range. If not, it
     * has replaced the others by 0 and marked them in the padded bitmap `invalid_bits`. */
    bool (*resolve)(uint8_t *indices, size_t width, size_t n, const struct index_rule *rule,
                    uint8_t *invalid_bits);
};

DECLARE_KERNELS(resolve);
