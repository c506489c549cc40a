#include "kernels/scan/widen.h"

#include "kernels/scan/scan_loop.h"

#include <partial.h>

static void scan_sum(uint8_t *dst, const uint8_t *src, const uint8_t *, size_t n,
                     struct scan *scan) {
    WITH_WIDENING_SUM(scan, scan_lines, dst, src, nullptr, n, scan, false);
}

INLINE void widen_lines(uint8_t *dst, const uint8_t *src, size_t n, uint32_t src_type,
                        struct typed_op sum) {
    const size_t size = get_type_size(sum.type);
    for (size_t i = 0; i < n; i += CACHE_LINE / size, dst += CACHE_LINE) {
        const uint8_t *values = src + i * get_type_size(src_type);
        prefetch(values, PREFETCH_DISTANCE_CACHED);
        UNROLLED
        for (size_t j = 0; j < LINE_VECTORS; j++)
            vec_store(dst + j * VEC_BYTES, load_source(values, j, src_type, size));
    }
}

static void widen(uint8_t *dst, const uint8_t *src, size_t n, const struct scan *scan) {
    WITH_WIDENING_SUM(scan, widen_lines, dst, src, n);
}

static void pad_line(uint8_t *line, const uint8_t *src, size_t bytes, uint64_t padding) {
    const vec paddings = vec_splat(padding, WORD_BYTES);
    const size_t rest = bytes % VEC_BYTES;
    UNROLLED
    for (size_t i = 0; i < CACHE_LINE; i += VEC_BYTES)
        vec_store(line + i, i < bytes - rest ? vec_load(src + i) : paddings);
    if (rest)
        vec_store(line + bytes - rest,
                  vec_load_partial(src + bytes - rest, rest) |
                      (paddings & (vec)((vec_i8)vec_byte_indices() >= (int8_t)rest)));
}

DEFINE_KERNELS(widen) = {scan_sum, widen, pad_line};
