#include "cursor/mask_aliasing.h"

/* Whether one of the link's elements in `array` shares a byte with `output`. */
static bool has_element_in(const struct link *link, struct extent array, struct extent output) {
    const size_t stride = get_magnitude(link->stride);
    if (!extents_overlap(array, output))
        return false;
    if (output.start < array.start || stride <= link->size)
        return true;
    /* The output may fit between two elements. */
    const size_t offset = (output.start - array.start) % stride;
    return offset < link->size || offset + count_extent_bytes(output) > stride;
}

/* Whether each of the link's `n` elements in `array` is inside the same element of `container`. */
static bool is_inside_elements(const struct link *link, struct extent array, size_t n,
                               uintptr_t container, size_t size) {
    return container && (link->stride == (ptrdiff_t)size || n == 1) && link->size <= size &&
           array.start - container <= size - link->size;
}

/* A `size` of 0 allows no in-place form. */
static int64_t check_link(const simdc_context *ctx, struct mask *mask, const struct link *link,
                          struct array output, const void *in_place_src, size_t size) {
    const struct array arrays[] = {{"mask.data", link->data_extent},
                                   {"mask.operand", link->operand_extent}};
    if (link->kind == LINK_BITMAP)
        return check_disjoint(ctx, output, arrays[0]);
    const bool is_pairwise = link->kind != LINK_CHANGED && is_pairwise_shape(link->predicate.shape);
    if (!is_pairwise)
        TRY(check_disjoint(ctx, output, arrays[1]));
    for (size_t i = 0; i <= is_pairwise; i++) {
        const struct extent array = arrays[i].extent;
        if (!has_element_in(link, array, output.extent))
            continue;
        if (!is_inside_elements(link, array, mask->n, output.extent.start, size) &&
            !is_inside_elements(link, array, mask->n, (uintptr_t)in_place_src, size))
            return reject_overlap(ctx, output, arrays[i].name);
        mask->reads_output = true;
        mask->saves_previous |= link->kind == LINK_CHANGED;
    }
    return 0;
}

int64_t simdc_check_links(const simdc_context *ctx, struct mask *mask, const char *name,
                          struct extent output, const void *in_place_src, size_t size) {
    for (size_t i = 0; i < mask->link_count; i++)
        TRY_AT(ctx, i,
               check_link(ctx, mask, &mask->links[i], (struct array){name, output}, in_place_src,
                          size));
    return 0;
}

static int64_t check_link_bits(const simdc_context *ctx, struct mask *mask, const struct link *link,
                               struct bit_array output, bool allows_in_place) {
    if (link->kind != LINK_BITMAP)
        return check_link(ctx, mask, link, get_bit_array_bytes(output), nullptr, 0);
    const struct bit_extent bits = make_bit_extent(link->data, link->bit_offset, mask->n);
    if (!allows_in_place || bits.bytes.start != output.extent.bytes.start ||
        bits.shift != output.extent.shift)
        return check_bits_disjoint(ctx, output, (struct bit_array){"mask.data", bits});
    mask->reads_output = true;
    return 0;
}

int64_t simdc_check_links_bits(const simdc_context *ctx, struct mask *mask, const char *name,
                               struct bit_extent output, bool allows_in_place) {
    for (size_t i = 0; i < mask->link_count; i++)
        TRY_AT(ctx, i,
               check_link_bits(ctx, mask, &mask->links[i], (struct bit_array){name, output},
                               allows_in_place));
    return 0;
}
