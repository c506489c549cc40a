/* A simdc_mask that has been validated, with each test lowered to a predicate. */
#pragma once

#include "common/predicate.h"
#include "cursor/validate.h"

enum link_kind : uint8_t {
    LINK_BITMAP,
    LINK_PACKED,  /* a predicate on packed elements */
    LINK_STRIDED, /* a predicate on any others */
    LINK_ANY_OF,  /* SIMDC_IN on a type wider than a byte: one predicate for each member */
    LINK_CHANGED, /* a pairwise predicate on each element and the next */
};

struct link {
    const uint8_t *data, *operand;
    union {
        size_t bit_offset;
        ptrdiff_t stride; /* never 0 */
    };
    union {
        size_t member_count; /* LINK_ANY_OF */
        uint64_t previous;   /* LINK_CHANGED: see `saves_previous` */
    };
    struct extent data_extent, operand_extent;
    struct predicate predicate; /* Every kind has its `is_inverted` here. */
    enum link_kind kind;
    uint8_t type, size;
    const struct link *also, *otherwise;
};

struct mask {
    size_t n;
    size_t link_count; /* 0 selects everything */
    bool reads_output; /* A link reads memory that the call writes. */
    /* A LINK_CHANGED does, so evaluation saves the last element of each block. Blocks must then be
     * evaluated in order. Otherwise the mask is read-only, and threads can share it. */
    bool saves_previous;
    /* Floats are compared that the plain loop might skip, so a signaling NaN must raise nothing. */
    bool holds_exceptions;
    struct link links[SIMDC_MAX_LINKS];
};

[[nodiscard]] INLINE int64_t lower_bitmap_link(const simdc_context *ctx, struct link *link,
                                               const simdc_mask *descriptor, size_t n,
                                               bool is_inverted) {
    struct bit_array bits;
    TRY(check_bit_array(ctx, &bits, "mask.data", descriptor->data, descriptor->bit_offset, n));
    link->kind = LINK_BITMAP;
    link->data = descriptor->data;
    link->bit_offset = descriptor->bit_offset;
    link->data_extent = bits.extent.bytes;
    link->operand_extent = (struct extent){};
    link->predicate.is_inverted = is_inverted;
    return 0;
}

/* Whether a descriptor has no field but a bitmap and its offset. */
INLINE bool is_plain_bitmap(const simdc_mask *descriptor) {
    return descriptor->type == SIMDC_BIT &&
           !(descriptor->test | (size_t)descriptor->stride | (uintptr_t)descriptor->operand |
             descriptor->operand_count | (uintptr_t)descriptor->also |
             (uintptr_t)descriptor->otherwise | descriptor->reserved);
}

typedef int64_t link_lowering(const simdc_context *ctx, struct link *link,
                              const simdc_mask *descriptor, size_t n);

/* By type, from SIMDC_BIT. */
extern link_lowering *const simdc_link_lowerings[SIMDC_F64 - SIMDC_BIT + 1] HIDDEN;

[[nodiscard]] INLINE int64_t lower_link(const simdc_context *ctx, struct link *link,
                                        const simdc_mask *descriptor, size_t n) {
    const uint32_t type_index = descriptor->type - SIMDC_BIT;
    REQUIRE(ctx, type_index <= SIMDC_F64 - SIMDC_BIT, "mask.type", descriptor->type, "a type");
    link->also = link->otherwise = nullptr;
    return simdc_link_lowerings[type_index](ctx, link, descriptor, n);
}

/* Appends the links that follow the last one, which has been lowered from `descriptor`. */
[[nodiscard]] int64_t simdc_lower_branches(const simdc_context *ctx, struct mask *mask,
                                           const simdc_mask *descriptor);

/* Validates `n` and a descriptor, which may be NULL, and lowers it into `mask`. */
[[nodiscard]] INLINE int64_t lower_mask(const simdc_context *ctx, struct mask *mask, size_t n,
                                        const simdc_mask *descriptor) {
    TRY(check_length(ctx, "n", n));
    mask->n = n;
    mask->reads_output = mask->saves_previous = mask->holds_exceptions = false;
    if (!descriptor) {
        mask->link_count = 0;
        return 0;
    }
    mask->link_count = 1;
    if (is_plain_bitmap(descriptor))
        return lower_bitmap_link(ctx, mask->links, descriptor, n, false);
    TRY(lower_link(ctx, mask->links, descriptor, n));
    return descriptor->also || descriptor->otherwise ? simdc_lower_branches(ctx, mask, descriptor)
                                                     : 0;
}

/* Lowers `x == *member`, for elements of `type`. */
void simdc_lower_equality(struct predicate *predicate, uint32_t type, const uint8_t *member);

/* Returns the mask's link if it has only one and that is of this kind, or else nullptr. */
INLINE const struct link *get_only_link(const struct mask *mask, enum link_kind kind) {
    return mask->link_count == 1 && mask->links->kind == kind ? mask->links : nullptr;
}

/* Element `i` of a link's `data` or pairwise `operand`. */
INLINE const uint8_t *get_link_element(const struct link *link, const uint8_t *array, size_t i) {
    return array + (ptrdiff_t)i * link->stride;
}
