/* A simdc_index that has been validated, and its resolution to indices that kernels can take. */
#pragma once

#include "cursor/mask_aliasing.h"
#include "kernels/index/loop.h"
#include "kernels/index/resolve.h"

/* Short enough that resolved indices are still in L1 when they are used, beside a small table. */
static constexpr size_t INDEX_BLOCK_LENGTH = 1024;

struct index {
    const uint8_t *data;
    size_t n;
    struct index_rule rule;
    struct mask *mask; /* optional */
    bool is_in_range;  /* All `n` indices, even masked ones, are known to be below the length. */
};

/* The parts of lower_index and check_index_disjoint that an index with default fields skips. */
[[nodiscard]] int64_t simdc_lower_index_options(const simdc_context *ctx, struct index *index,
                                                struct mask *mask, const simdc_index *descriptor);
[[nodiscard]] int64_t simdc_check_index_mask(const simdc_context *ctx, struct mask *mask,
                                             const char *name, struct extent output);

/* Validates a descriptor of `n` indices into `length` elements, apart from its `table_stride`. If
 * it has a mask, that is lowered into `mask`. */
[[nodiscard]] INLINE int64_t lower_index(const simdc_context *ctx, struct index *index,
                                         struct mask *mask, size_t n, size_t length,
                                         const simdc_index *descriptor) {
    REQUIRE(ctx, descriptor, "index", 0, "not NULL");
    const uint32_t type = descriptor->type;
    REQUIRE(ctx, is_integer(type), "index.type", type, "an integer type");
    TRY(check_length(ctx, "length", length));
    const size_t width = get_type_size(type);
    struct array array;
    TRY(check_array(ctx, &array, "index.data", descriptor->data, n, width));
    index->data = descriptor->data;
    index->n = n;
    index->rule = (struct index_rule){length, width, SIMDC_CHECK, is_signed(type)};
    index->mask = nullptr;
    index->is_in_range = false;
    if (UNLIKELY(descriptor->bounds | (uintptr_t)descriptor->mask | descriptor->reserved))
        return simdc_lower_index_options(ctx, index, mask, descriptor);
    return 0;
}

INLINE struct array get_index_array(const struct index *index) {
    return make_array("index.data", index->data, index->n * index->rule.width);
}

/* Rejects an output that the indices or their mask overlap. */
[[nodiscard]] INLINE int64_t check_index_disjoint(const simdc_context *ctx,
                                                  const struct index *index, struct array output) {
    TRY(check_disjoint(ctx, output, get_index_array(index)));
    return UNLIKELY(index->mask)
               ? simdc_check_index_mask(ctx, index->mask, output.name, output.extent)
               : 0;
}

/* Whether some index could be SIMDC_ERANGE. */
INLINE bool can_be_out_of_range(const struct index_rule *rule) {
    return LIKELY(rule->bounds == SIMDC_CHECK) || rule->bounds == SIMDC_FROM_END ||
           (!rule->length && (rule->bounds == SIMDC_WRAP || rule->bounds == SIMDC_CLAMP));
}

/* Returns how many of `n` indices from `first` precede the first one outside the table, whatever
 * the bounds and the mask are. */
INLINE size_t count_leading_in_range(const simdc_context *ctx, const struct index *index,
                                     size_t first, size_t n) {
    const struct index_rule *rule = &index->rule;
    if (UNLIKELY(!rule->length))
        return 0;
    return GET_KERNELS(ctx, resolve)
        ->find_outside[find_lowest_bit(rule->width)](index->data + first * rule->width, n,
                                                     rule->length, rule->is_signed);
}

struct index_block {
    size_t first, n; /* `n` is 1 to INDEX_BLOCK_LENGTH, or more if they need no copy */
    uint8_t *bits;   /* a padded bitmap of the selected indices, or nullptr if all are */
    size_t count;    /* of those */
    /* Once the block is resolved, and unless `count` is 0, all `n` of these are in range. */
    struct indices indices;
    size_t readable_count; /* `n`, and the indices of later blocks that follow in memory */
    size_t bad_position;   /* in the whole index, after SIMDC_ERANGE */
    alignas(CACHE_LINE) uint8_t index_buffer[INDEX_BLOCK_LENGTH * sizeof(uint64_t)];
    uint8_t bit_buffer[INDEX_BLOCK_LENGTH / 8];
};

/* Resolves a block whose first four fields are set. Skipped indices leave its `bits` and `count`.
 * Returns 0 or SIMDC_ERANGE. */
[[nodiscard]] int64_t simdc_resolve_indices(const simdc_context *ctx, const struct index *index,
                                            struct index_block *block);
