/* Evaluating a range of any mask to a padded bitmap: whole words, whose spare bits are clear. */
#pragma once

#include "common/block_limits.h"
#include "cursor/mask.h"
#include "kernels/bitmap/bitmap.h"
#include "kernels/bitmap/predicate.h"

/* A bitmap with every bit set. */
extern const uint64_t simdc_all_ones[MAX_BLOCK_LENGTH / WORD_BITS] HIDDEN;

/* For a LINK_PACKED. See predicate_kernel. */
INLINE size_t evaluate_packed_link(const simdc_context *ctx, const struct link *link, size_t first,
                                   size_t n, uint8_t *bits, const void *candidates) {
    const size_t offset = first * (size_t)link->stride;
    /* An operand that is not an array is not read, so its address does not matter. */
    const uint8_t *operand = (const uint8_t *)((uintptr_t)link->operand + offset);
    return GET_KERNELS(ctx, predicate)
        ->evaluate[link->predicate.shape](bits, candidates, link->data + offset, operand, n,
                                          &link->predicate);
}

INLINE size_t evaluate_bitmap_link(const simdc_context *ctx, const struct link *link, size_t first,
                                   size_t n, uint8_t *bits) {
    return GET_KERNELS(ctx, bitmap)
        ->copy(bits, link->data, link->bit_offset + first, n, link->predicate.is_inverted);
}

size_t simdc_evaluate_chain(const simdc_context *ctx, struct mask *mask, size_t first, size_t n,
                            uint8_t *bits);

/* Evaluates `n` elements from `first`, 1 to BLOCK_LENGTH. Returns how many are selected. */
INLINE size_t evaluate_bits(const simdc_context *ctx, struct mask *mask, size_t first, size_t n,
                            uint8_t *bits) {
    if (get_only_link(mask, LINK_BITMAP))
        return evaluate_bitmap_link(ctx, mask->links, first, n, bits);
    if (get_only_link(mask, LINK_PACKED))
        return evaluate_packed_link(ctx, mask->links, first, n, bits, simdc_all_ones);
    return simdc_evaluate_chain(ctx, mask, first, n, bits);
}

/* Counts the selected elements of a LINK_BITMAP without copying it. `n` is at least 1. */
INLINE size_t count_bitmap_link(const simdc_context *ctx, const struct link *link, size_t first,
                                size_t n) {
    const size_t count = GET_KERNELS(ctx, bitmap)->count(link->data, link->bit_offset + first, n);
    return link->predicate.is_inverted ? n - count : count;
}

/* Returns the caller's own bits from element `first`, if the mask is only those and that element
 * starts a byte, or else nullptr. They are not padded, and may change during the call. */
INLINE const uint8_t *get_byte_aligned_bitmap(const struct mask *mask, size_t first) {
    const struct link *link = get_only_link(mask, LINK_BITMAP);
    if (!link || link->predicate.is_inverted || (link->bit_offset + first) % 8)
        return nullptr;
    return link->data + (link->bit_offset + first) / 8;
}
