#include "api/scan/scan_block.h"

#include "common/copy.h"

/* Scans the whole lines from element `first` to `end`, if there are any. */
NOINLINE static void scan_range(const simdc_context *ctx, uint8_t *dst, const uint8_t *src,
                                const uint8_t *starts, struct scan *scan, size_t first,
                                size_t end) {
    if (first < end)
        scan_lines(ctx, offset_output(dst, first, scan), offset_source(src, first, scan),
                   offset_starts(starts, first), end - first, scan);
}

void simdc_scan_buffered(const simdc_context *ctx, uint8_t *dst, const uint8_t *src,
                         const uint8_t *starts, size_t n, struct scan *scan) {
    alignas(CACHE_LINE) uint8_t buffer[8192];
    const size_t chunk_length = sizeof buffer >> find_lowest_bit(get_type_size(scan->type));
    const uint32_t src_type = scan->src_type;
    for (size_t first = 0; first < n; first += chunk_length) {
        const size_t length = min_size(n - first, chunk_length);
        const uint8_t *values = offset_source(src, first, scan);
        if (src_type != scan->type) {
            GET_KERNELS(ctx, widen)->widen(buffer, values, length, scan);
            values = buffer;
        }
        scan->src_type = scan->type;
        scan_range(ctx, dst ? offset_output(dst, first, scan) : buffer, values,
                   offset_starts(starts, first), scan, 0, length);
        scan->src_type = src_type;
    }
}

void simdc_reduce_lines(const simdc_context *ctx, const uint8_t *src, size_t n, struct scan *scan) {
    const size_t reduced = n & -get_reduction_multiple(scan->type);
    GET_KERNELS(ctx, reduction)->reduce(src, reduced, scan);
    scan_range(ctx, nullptr, src, nullptr, scan, reduced, n);
}

void simdc_scan_around_gaps(const simdc_context *ctx, uint8_t *dst, const uint8_t *src,
                            const uint8_t *starts, size_t n, struct scan *scan) {
    size_t done = 0;
    for (size_t first = 0, end = 0; first < n; first = end + WORD_BITS) {
        for (end = first; end + WORD_BITS <= n && !load_word(starts, end / WORD_BITS);)
            end += WORD_BITS;
        if (end - first < ctx->tuning.scan_gap_min_length)
            continue;
        scan_range(ctx, dst, src, starts, scan, done, first);
        scan_range(ctx, dst, src, nullptr, scan, first, end);
        done = end;
    }
    scan_range(ctx, dst, src, starts, scan, done, n);
}

/* The source's identity pads the line. Even widened, it changes no result that follows an element,
 * so the padding only repeats the operations of the last one. */
void simdc_scan_partial_line(const simdc_context *ctx, uint8_t *dst, const uint8_t *src,
                             const uint8_t *starts, size_t n, struct scan *scan) {
    static const uint64_t lane_ones[] = {UINT64_MAX / UINT8_MAX, UINT64_MAX / UINT16_MAX,
                                         UINT64_MAX / UINT32_MAX, 1};
    const size_t size = get_type_size(scan->type);
    const size_t src_size = get_type_size(scan->src_type);
    alignas(CACHE_LINE) uint8_t line[CACHE_LINE];
    alignas(CACHE_LINE) uint8_t results[CACHE_LINE];
    GET_KERNELS(ctx, widen)
        ->pad_line(line, src, n * src_size,
                   get_identity(scan->src_type, scan->op) * lane_ones[find_lowest_bit(src_size)]);
    scan_range(ctx, results, line, starts, scan, 0, CACHE_LINE >> find_lowest_bit(size));
    if (dst)
        copy_few_bytes(dst, results, n * size);
}
