#include "cursor/index.h"

#include "cursor/evaluate_mask.h"

int64_t simdc_lower_index_options(const simdc_context *ctx, struct index *index, struct mask *mask,
                                  const simdc_index *descriptor) {
    const uint32_t bounds = descriptor->bounds;
    REQUIRE(ctx, !descriptor->reserved, "index.reserved", descriptor->reserved, "0");
    REQUIRE(ctx, bounds == SIMDC_CHECK || (bounds >= SIMDC_FROM_END && bounds <= SIMDC_TRUST),
            "index.bounds", bounds, "SIMDC_CHECK, or SIMDC_FROM_END to SIMDC_TRUST");
    /* An unsigned index never counts from the end. */
    if (bounds != SIMDC_FROM_END || index->rule.is_signed)
        index->rule.bounds = bounds;
    if (!descriptor->mask) {
        index->is_in_range = bounds == SIMDC_TRUST && index->rule.length;
        return 0;
    }
    index->mask = mask;
    return lower_mask(ctx, mask, index->n, descriptor->mask);
}

int64_t simdc_check_index_mask(const simdc_context *ctx, struct mask *mask, const char *name,
                               struct extent output) {
    return check_mask_disjoint(ctx, mask, (struct array){name, output});
}

/* Deselects the indices that are set in `invalid_bits`, or fails at the first selected one. */
static int64_t exclude_invalid(const simdc_context *ctx, const struct index_rule *rule,
                               struct index_block *block, const uint8_t *invalid_bits) {
    const struct bitmap_kernels *bitmap = GET_KERNELS(ctx, bitmap);
    if (!block->bits) {
        block->bits = block->bit_buffer;
        bitmap->copy(block->bits, (const uint8_t *)simdc_all_ones, 0, block->n, false);
    }
    if (!can_be_out_of_range(rule)) {
        block->count = bitmap->intersect(block->bits, invalid_bits, 0, block->n, true);
        return 0;
    }
    for (size_t i = 0; i < count_bitmap_words(block->n); i++) {
        const uint64_t bad = load_word(block->bits, i) & load_word(invalid_bits, i);
        if (bad) {
            block->bad_position = block->first + i * WORD_BITS + find_lowest_bit(bad);
            return SIMDC_ERANGE;
        }
    }
    return 0;
}

int64_t simdc_resolve_indices(const simdc_context *ctx, const struct index *index,
                              struct index_block *block) {
    const struct resolve_kernels *kernels = GET_KERNELS(ctx, resolve);
    const struct index_rule *rule = &index->rule;
    const uint8_t *data = index->data + block->first * rule->width;
    const size_t n = block->n;
    block->indices = (struct indices){data, rule->width};
    block->readable_count = index->n - block->first;
    if (!block->count)
        return 0;
    if (!rule->length)
        return exclude_invalid(ctx, rule, block, (const uint8_t *)simdc_all_ones);
    const bool is_in_range =
        index->is_in_range || count_leading_in_range(ctx, index, block->first, n) == n;
    if (is_in_range && rule->width >= 4)
        return 0;

    const size_t width = rule->width == 8 || rule->length > INT32_MAX ? 8 : 4;
    kernels->widen(block->index_buffer, width, data, n, rule);
    block->indices = (struct indices){block->index_buffer, width};
    block->readable_count = n;
    uint8_t invalid_bits[INDEX_BLOCK_LENGTH / 8];
    if (is_in_range || kernels->resolve(block->index_buffer, width, n, rule, invalid_bits))
        return 0;
    return exclude_invalid(ctx, rule, block, invalid_bits);
}
