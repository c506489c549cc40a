/* The positions of a block's selected elements, for the loops that visit only those. */
#pragma once

#include "dispatch/strategy.h"
#include "kernels/bitmap/positions.h"

/* The entries that the positions of any block need, unless its job has a longer `block_length`. */
static constexpr size_t MAX_POSITION_COUNT = BLOCK_LENGTH + MIN_BLOCK_COUNT;
static constexpr size_t POSITION_LIST_LENGTH = MAX_POSITION_COUNT + POSITION_LIST_PADDING;

enum decode_strategy : uint16_t {
    DECODE_ALL = DECODE_STRATEGIES,
    DECODE_NONZERO_BYTES,
    DECODE_NONZERO_FIELDS,
};

/* Whether at least `density` in 256 of `n` elements, at most MAX_BLOCK_LENGTH, are selected. */
INLINE bool has_density(size_t count, size_t n, size_t density) {
    return count * 256 >= n * density;
}

INLINE bool supports_decoding(enum decode_strategy strategy) {
    return strategy >= DECODE_ALL && strategy <= DECODE_NONZERO_FIELDS;
}

INLINE enum decode_strategy choose_decoding(const simdc_context *ctx, size_t n, size_t count) {
    RETURN_IF_FORCED(ctx, supports_decoding);
    if (!has_density(count, n, ctx->tuning.decode_bytes_min_density))
        return DECODE_NONZERO_FIELDS;
    return n <= LINE_BITS || has_density(count, n, ctx->tuning.decode_all_min_density)
               ? DECODE_ALL
               : DECODE_NONZERO_BYTES;
}

/* Lists the `count` set bits of a padded bitmap, and clobbers POSITION_LIST_PADDING more entries.
 */
INLINE void decode_positions(const simdc_context *ctx, uint16_t *positions, const uint8_t *bits,
                             size_t n, size_t count) {
    const struct positions_kernels *kernels = GET_KERNELS(ctx, positions);
    switch (choose_decoding(ctx, n, count)) {
    case DECODE_ALL: kernels->decode_all(positions, bits, n); break;
    case DECODE_NONZERO_BYTES: kernels->decode_nonzero_bytes(positions, bits, n); break;
    case DECODE_NONZERO_FIELDS: kernels->decode_nonzero_fields(positions, bits, n); break;
    }
}
