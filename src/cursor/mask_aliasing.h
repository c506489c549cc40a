/* Checks of whether a mask reads what a call writes. Each returns 0 or SIMDC_EOVERLAP. */
#pragma once

#include "cursor/mask.h"

/* The exact checks, for an output that intersects the extent of a link. */
[[nodiscard]] int64_t simdc_check_links(const simdc_context *ctx, struct mask *mask,
                                        const char *name, struct extent output,
                                        const void *in_place_src, size_t size);
[[nodiscard]] int64_t simdc_check_links_bits(const simdc_context *ctx, struct mask *mask,
                                             const char *name, struct bit_extent output,
                                             bool allows_in_place);

INLINE bool may_link_read(const struct link *link, struct extent output) {
    return UNLIKELY(extents_intersect(output, link->data_extent)) ||
           UNLIKELY(extents_intersect(output, link->operand_extent));
}

INLINE bool may_mask_read(const struct mask *mask, struct extent output) {
    if (LIKELY(mask->link_count == 1))
        return may_link_read(mask->links, output);
    for (const struct link *link = mask->links; link < mask->links + mask->link_count; link++)
        if (may_link_read(link, output))
            return true;
    return false;
}

/* Allows a link to read its element i from inside element i of `output`, or of `in_place_src` if
 * that is not nullptr, and then sets the mask's `reads_output`. The elements have `size` bytes. */
[[nodiscard]] INLINE int64_t check_mask_in_place(const simdc_context *ctx, struct mask *mask,
                                                 struct array output, const void *in_place_src,
                                                 size_t size) {
    if (LIKELY(!may_mask_read(mask, output.extent)))
        return 0;
    return simdc_check_links(ctx, mask, output.name, output.extent, in_place_src, size);
}

[[nodiscard]] INLINE int64_t check_mask_disjoint(const simdc_context *ctx, struct mask *mask,
                                                 struct array output) {
    return check_mask_in_place(ctx, mask, output, nullptr, 0);
}

/* With `allows_in_place`, a link may read the very bits of `output`. */
[[nodiscard]] INLINE int64_t check_mask_disjoint_bits(const simdc_context *ctx, struct mask *mask,
                                                      struct bit_array output,
                                                      bool allows_in_place) {
    if (LIKELY(!may_mask_read(mask, output.extent.bytes)))
        return 0;
    return simdc_check_links_bits(ctx, mask, output.name, output.extent, allows_in_place);
}
