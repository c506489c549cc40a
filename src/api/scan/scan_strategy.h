/* Which loop scans some cache lines. */
#pragma once

#include "common/bits.h"
#include "dispatch/strategy.h"
#include "kernels/scan/reduction.h"
#include "kernels/scan/vector_scan.h"

enum scan_strategy : uint16_t {
    SCAN_VECTORS = SCAN_STRATEGIES,
    SCAN_SEGMENTED_VECTORS,
    SCAN_SEQUENTIAL,
    SCAN_WIDENING_SUM,
    SCAN_REDUCTION,
    /* Widens the source into a buffer, or discards the results there, around one of the above. */
    SCAN_BUFFERED,
};

/* For a block in which segments start. */
enum segment_strategy : uint16_t {
    SEGMENTS_EVERYWHERE = SCAN_BUFFERED + 1,
    /* The gaps between starts take the plain loop, which is much faster. */
    SEGMENTS_WITH_GAPS,
};

struct scan_shape {
    uint32_t type, op;
    bool widens, has_output, has_starts;
    size_t n;
};

INLINE size_t get_reduction_multiple(uint32_t type) {
    return REDUCTION_MULTIPLE_BYTES >> find_lowest_bit(get_type_size(type));
}

INLINE bool supports_scan(enum scan_strategy strategy, const simdc_context *ctx,
                          struct scan_shape shape) {
    const struct scan_traits traits = GET_KERNELS(ctx, vector_scan)->traits;
    const bool has_vectors = has_vector_scan(traits, shape.type, shape.op);
    const bool is_direct = shape.has_output && !shape.widens;
    switch (strategy) {
    case SCAN_VECTORS: return is_direct && !shape.has_starts && has_vectors;
    case SCAN_SEGMENTED_VECTORS:
        return is_direct && shape.has_starts && has_vectors && has_segmented_loop(shape.op);
    case SCAN_SEQUENTIAL: return is_direct && !is_float_sum(shape.type, shape.op);
    case SCAN_WIDENING_SUM:
        return shape.has_output && shape.widens && !shape.has_starts && shape.op == SIMDC_ADD &&
               has_vectors;
    case SCAN_REDUCTION:
        return !shape.has_output && !shape.has_starts &&
               has_reduction_loop(traits, shape.op, shape.widens) &&
               shape.n >= get_reduction_multiple(shape.type);
    case SCAN_BUFFERED: return !is_direct;
    default: return false;
    }
}

/* The strategies are listed fastest first. */
INLINE enum scan_strategy choose_scan(const simdc_context *ctx, struct scan_shape shape) {
    RETURN_IF_FORCED(ctx, supports_scan, ctx, shape);
    return LIKELY(supports_scan(SCAN_VECTORS, ctx, shape))     ? SCAN_VECTORS
           : supports_scan(SCAN_SEGMENTED_VECTORS, ctx, shape) ? SCAN_SEGMENTED_VECTORS
           : supports_scan(SCAN_SEQUENTIAL, ctx, shape)        ? SCAN_SEQUENTIAL
           : supports_scan(SCAN_WIDENING_SUM, ctx, shape)      ? SCAN_WIDENING_SUM
           : supports_scan(SCAN_REDUCTION, ctx, shape)         ? SCAN_REDUCTION
                                                               : SCAN_BUFFERED;
}

INLINE bool supports_segments(enum segment_strategy strategy) {
    return strategy == SEGMENTS_EVERYWHERE || strategy == SEGMENTS_WITH_GAPS;
}

/* With more than one start for each word of the bitmap, a long gap is unlikely. */
INLINE enum segment_strategy choose_segments(const simdc_context *ctx, size_t n,
                                             size_t start_count) {
    RETURN_IF_FORCED(ctx, supports_segments);
    return start_count <= n / WORD_BITS ? SEGMENTS_WITH_GAPS : SEGMENTS_EVERYWHERE;
}
