/* Scanning one block: whole cache lines go to a kernel, and the rest is padded to one more line. */
#pragma once

#include "api/scan/scan_strategy.h"
#include "common/prefetch.h"
#include "driver/output.h"
#include "kernels/scalar/scan.h"
#include "kernels/scan/segmented_scan.h"
#include "kernels/scan/widen.h"

/* As a scan_kernel, but `src` has the scan's source type, and `dst` may be nullptr. */
typedef void scan_function(const simdc_context *ctx, uint8_t *dst, const uint8_t *src,
                           const uint8_t *starts, size_t n, struct scan *scan);

scan_function simdc_scan_buffered, simdc_scan_around_gaps;
/* For a scan without `dst` and `starts`. */
void simdc_reduce_lines(const simdc_context *ctx, const uint8_t *src, size_t n, struct scan *scan);
/* For fewer elements than a line. */
scan_function simdc_scan_partial_line;

INLINE void scan_lines(const simdc_context *ctx, uint8_t *dst, const uint8_t *src,
                       const uint8_t *starts, size_t n, struct scan *scan) {
    const struct scan_shape shape = {scan->type, scan->op, scan->src_type != scan->type,
                                     dst,        starts,   n};
    switch (choose_scan(ctx, shape)) {
    case SCAN_VECTORS:
        get_scan_kernel(&GET_KERNELS(ctx, vector_scan)->set, shape.type, shape.op)(dst, src, starts,
                                                                                   n, scan);
        break;
    case SCAN_SEGMENTED_VECTORS:
        get_scan_kernel(&GET_KERNELS(ctx, segmented_scan)->set, shape.type,
                        shape.op)(dst, src, starts, n, scan);
        break;
    case SCAN_SEQUENTIAL: simdc_scan_sequential(dst, src, starts, n, scan); break;
    case SCAN_WIDENING_SUM: GET_KERNELS(ctx, widen)->scan_sum(dst, src, starts, n, scan); break;
    case SCAN_REDUCTION: simdc_reduce_lines(ctx, src, n, scan); break;
    case SCAN_BUFFERED: simdc_scan_buffered(ctx, dst, src, starts, n, scan); break;
    }
}

struct scan_arguments {
    uint8_t *dst; /* nullptr for a reduction */
    const uint8_t *src;
    struct mask *starts; /* nullptr without segments */
    uint32_t type, src_type, op;
    bool is_exclusive;
};

/* The input of a block, and its progress. */
struct scan_input {
    const simdc_context *ctx;
    const uint8_t *src, *starts;
    bool has_gaps;
    struct scan *scan;
};

INLINE uint8_t *offset_output(uint8_t *dst, size_t n, const struct scan *scan) {
    return dst ? dst + n * get_type_size(scan->type) : nullptr;
}

INLINE const uint8_t *offset_source(const uint8_t *src, size_t n, const struct scan *scan) {
    return src + n * get_type_size(scan->src_type);
}

INLINE const uint8_t *offset_starts(const uint8_t *starts, size_t n) {
    return starts ? starts + n / 8 : nullptr;
}

/* An output_function. `first` is a multiple of WORD_BITS. */
INLINE uint8_t *scan_chunk(uint8_t *dst, void *argument, size_t first, size_t end) {
    const struct scan_input *input = argument;
    struct scan *scan = input->scan;
    const uint8_t *src = offset_source(input->src, first, scan);
    const uint8_t *starts = offset_starts(input->starts, first);
    const size_t n = end - first;
    const size_t size = get_type_size(scan->type);
    const size_t rest = n * size % CACHE_LINE >> find_lowest_bit(size);
    const size_t whole = n - rest;
    if (whole && input->has_gaps)
        simdc_scan_around_gaps(input->ctx, dst, src, starts, whole, scan);
    else if (whole)
        scan_lines(input->ctx, dst, src, starts, whole, scan);
    if (rest)
        simdc_scan_partial_line(input->ctx, offset_output(dst, whole, scan),
                                offset_source(src, whole, scan), offset_starts(starts, whole), rest,
                                scan);
    return offset_output(dst, n, scan);
}

/* A block_function. A block of a float sum is one of its tiles. */
INLINE int64_t scan_block(const void *argument, struct block *block) {
    const struct scan_arguments *arguments = argument;
    const size_t size = get_type_size(arguments->type);
    const bool has_gaps =
        block->count && choose_segments(block->ctx, block->n, block->count) == SEGMENTS_WITH_GAPS;
    struct scan scan = {arguments->type,
                        arguments->src_type,
                        arguments->op,
                        arguments->is_exclusive,
                        block->non_temporal ? PREFETCH_DISTANCE_STREAMING
                                            : PREFETCH_DISTANCE_CACHED,
                        .last = block->carry,
                        .tile_carry = block->carry,
                        .group_carry = get_sign_bit(arguments->type == SIMDC_F32 ? 4 : 8)};
    const struct scan_input input = {block->ctx, offset_source(arguments->src, block->first, &scan),
                                     block->count ? block->bits : nullptr, has_gaps, &scan};
    WRITE_OUTPUT(block, offset_output(arguments->dst, block->first, &scan), scan_chunk,
                 (void *)&input, .n = block->n, .item_bytes = size, .multiple = WORD_BITS);
    block->carry = scan.last;
    return 0;
}
