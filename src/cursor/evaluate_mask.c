#include "cursor/evaluate_mask.h"

#include "kernels/scalar/pack.h"
#include "platform/float_mode.h"

#define EIGHT_TIMES(value) value, value, value, value, value, value, value, value
alignas(CACHE_LINE) const uint64_t simdc_all_ones[] = {
    EIGHT_TIMES(EIGHT_TIMES(EIGHT_TIMES(UINT64_MAX)))};

/* The elements of a mask that are being evaluated. */
struct range {
    const simdc_context *ctx;
    const struct mask *mask;
    size_t first, n;
};

static const uint8_t *get_all_ones(void) {
    return (const uint8_t *)simdc_all_ones;
}

/* As predicate_kernel, for elements with the link's stride. `b` is nullptr unless it is used. */
NOINLINE static size_t evaluate_elements(const simdc_context *ctx, const struct link *link,
                                         const struct predicate *predicate, const uint8_t *a,
                                         const uint8_t *b, size_t n, uint8_t *bits,
                                         const uint8_t *candidates) {
    predicate_kernel *evaluate = GET_KERNELS(ctx, predicate)->evaluate[predicate->shape];
    if (link->stride == link->size)
        return evaluate(bits, candidates, a, b, n, predicate);
    alignas(CACHE_LINE) uint8_t packed[2][1024];
    const size_t chunk_length = sizeof *packed >> find_lowest_bit(link->size);
    size_t count = 0;
    for (size_t i = 0; i < n; i += chunk_length) {
        const size_t length = min_size(n - i, chunk_length);
        simdc_pack_lanes(packed[0], get_link_element(link, a, i), link->stride, length, link->size);
        if (b)
            simdc_pack_lanes(packed[1], get_link_element(link, b, i), link->stride, length,
                             link->size);
        count +=
            evaluate(bits + i / 8, candidates + i / 8, packed[0], packed[1], length, predicate);
    }
    return count;
}

/* Marks the elements that equal no member. */
static void evaluate_none_of(const struct range *range, const struct link *link, uint8_t *bits) {
    const uint8_t *data = get_link_element(link, link->data, range->first);
    GET_KERNELS(range->ctx, bitmap)->copy(bits, get_all_ones(), 0, range->n, false);
    for (size_t i = 0; i < link->member_count; i++) {
        struct predicate differs;
        simdc_lower_equality(&differs, link->type, link->operand + i * link->size);
        differs.is_inverted = !differs.is_inverted;
        evaluate_elements(range->ctx, link, &differs, data, nullptr, range->n, bits, bits);
    }
}

static uint64_t load_element(const struct link *link, size_t i) {
    return load_lane(get_link_element(link, link->data, i), link->size);
}

static bool is_first_unchanged(const struct range *range, const struct link *link) {
    if (!range->first)
        return link->operand && load_lane(link->operand, link->size) == load_element(link, 0);
    return load_element(link, range->first) ==
           (range->mask->saves_previous ? link->previous : load_element(link, range->first - 1));
}

/* Writes the first element's bit last in word 0 of `bits`, and those of the others after it. */
static void evaluate_changed(const struct range *range, const struct link *link, uint8_t *bits) {
    const uint8_t *data = get_link_element(link, link->data, range->first);
    store_word(bits, 0,
               -(uint64_t)(is_first_unchanged(range, link) != link->predicate.is_inverted));
    if (range->n > 1)
        evaluate_elements(range->ctx, link, &link->predicate, data, get_link_element(link, data, 1),
                          range->n - 1, bits + WORD_BYTES, get_all_ones());
}

INLINE size_t intersect_bitmaps(const struct range *range, uint8_t *bits, const uint8_t *candidates,
                                const uint8_t *src, size_t offset, bool is_inverted) {
    const struct bitmap_kernels *bitmap = GET_KERNELS(range->ctx, bitmap);
    if (candidates == bits)
        return bitmap->intersect(bits, src, offset, range->n, is_inverted);
    const size_t count = bitmap->copy(bits, src, offset, range->n, is_inverted);
    return candidates == get_all_ones() ? count
                                        : bitmap->intersect(bits, candidates, 0, range->n, false);
}

NOINLINE static size_t evaluate_other_link(const struct range *range, const struct link *link,
                                           uint8_t *bits, const uint8_t *candidates) {
    alignas(CACHE_LINE) uint8_t passed[WORD_BYTES + BLOCK_BITMAP_BYTES];
    if (link->kind == LINK_ANY_OF) {
        evaluate_none_of(range, link, passed);
        return intersect_bitmaps(range, bits, candidates, passed, 0, !link->predicate.is_inverted);
    }
    if (link->kind == LINK_CHANGED) {
        evaluate_changed(range, link, passed);
        return intersect_bitmaps(range, bits, candidates, passed, WORD_BITS - 1, false);
    }
    const uint8_t *b = is_pairwise_shape(link->predicate.shape)
                           ? get_link_element(link, link->operand, range->first)
                           : nullptr;
    return evaluate_elements(range->ctx, link, &link->predicate,
                             get_link_element(link, link->data, range->first), b, range->n, bits,
                             candidates);
}

/* bits = candidates AND the link's own test. `candidates` may be `bits`. Returns the count. */
INLINE size_t evaluate_link(const struct range *range, const struct link *link, uint8_t *bits,
                            const uint8_t *candidates) {
    if (link->kind == LINK_PACKED)
        return evaluate_packed_link(range->ctx, link, range->first, range->n, bits, candidates);
    if (link->kind == LINK_BITMAP)
        return intersect_bitmaps(range, bits, candidates, link->data,
                                 link->bit_offset + range->first, link->predicate.is_inverted);
    return evaluate_other_link(range, link, bits, candidates);
}

/* The same for the link's test AND its `also` chain. It stops once no element is left, or before a
 * link that has an `otherwise`, which it stores in `*nested`. */
INLINE size_t evaluate_conjunction(const struct range *range, const struct link *link,
                                   uint8_t *bits, const uint8_t *candidates,
                                   const struct link **nested) {
    for (*nested = nullptr;; candidates = bits) {
        const size_t count = evaluate_link(range, link, bits, candidates);
        if (!link->also || !count)
            return count;
        link = link->also;
        if (link->otherwise) {
            *nested = link;
            return count;
        }
    }
}

/* Adds the `candidates` that pass the chain from `link` to `accepted`, which has `count` bits set,
 * and returns the new count. Passing a nested chain means passing the whole mask, so one `accepted`
 * serves every depth. Each level of recursion takes two links, which bounds the stack. */
static size_t accept_disjunction(const struct range *range, const struct link *link,
                                 const uint8_t *candidates, uint8_t *accepted, size_t count) {
    const struct bitmap_kernels *bitmap = GET_KERNELS(range->ctx, bitmap);
    for (uint8_t term[BLOCK_BITMAP_BYTES];; link = link->otherwise) {
        const struct link *nested = nullptr;
        evaluate_conjunction(range, link, term, candidates, &nested);
        count = nested ? accept_disjunction(range, nested, term, accepted, count)
                       : (count ? bitmap->unite : bitmap->copy)(accepted, term, 0, range->n, false);
        if (!link->otherwise || count == range->n)
            return count;
    }
}

size_t simdc_evaluate_chain(const simdc_context *ctx, struct mask *mask, size_t first, size_t n,
                            uint8_t *bits) {
    if (!mask->link_count)
        return GET_KERNELS(ctx, bitmap)->copy(bits, get_all_ones(), 0, n, false);
    const struct range range = {ctx, mask, first, n};
    size_t count = 0;
    float_mode mode;
    const bool holds_exceptions = mask->holds_exceptions;
    if (holds_exceptions)
        hold_float_exceptions(&mode);
    if (mask->links->otherwise) {
        count = accept_disjunction(&range, mask->links, get_all_ones(), bits, 0);
    } else {
        const struct link *nested = nullptr;
        count = evaluate_conjunction(&range, mask->links, bits, get_all_ones(), &nested);
        if (nested) {
            uint8_t candidates[BLOCK_BITMAP_BYTES];
            GET_KERNELS(ctx, bitmap)->copy(candidates, bits, 0, n, false);
            count = accept_disjunction(&range, nested, candidates, bits, 0);
        }
    }
    if (holds_exceptions)
        discard_float_exceptions(&mode);
    for (size_t i = 0; UNLIKELY(mask->saves_previous) && i < mask->link_count; i++)
        if (mask->links[i].kind == LINK_CHANGED)
            mask->links[i].previous = load_element(&mask->links[i], first + n - 1);
    return count;
}
