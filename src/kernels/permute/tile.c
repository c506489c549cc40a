#include "kernels/permute/tile.h"

#include "kernels/permute/rounds.h"

static constexpr size_t BANDS_PER_LINE = CACHE_LINE / LANE128_BYTES;
static constexpr size_t TRIPLE_BYTES = 12;

typedef vec square_bands[BANDS_PER_LINE][LINE_VECTORS][MAX_VECTORS];

/* Loads one vector of each of a band's rows, and transposes within the 128-bit lanes. Returns the
 * address in the next row. */
INLINE uintptr_t load_band(vec *band, uintptr_t src, ptrdiff_t stride, size_t size) {
    const size_t count = LANE128_BYTES / size;
    vec vectors[MAX_VECTORS];
    UNROLLED
    for (size_t i = 0; i < count; i++, src = advance_address(src, stride))
        vectors[i] = vec_load_once((const void *)src);
    zip_vectors(vectors, count, size);
    UNROLLED
    for (size_t i = 0; i < count; i++)
        band[i] = vectors[i];
    return src;
}

/* Vector `i` of each band makes one cache line for each of its 128-bit lanes. */
INLINE void store_lines(uintptr_t dst, ptrdiff_t stride, square_bands bands, size_t part, size_t i,
                        size_t size) {
    vec lines[BANDS_PER_LINE];
    UNROLLED
    for (size_t band = 0; band < BANDS_PER_LINE; band++)
        lines[band] = bands[band][part][i];
    interleave_by_rounds(lines, BANDS_PER_LINE, LANE128_BYTES, false);
    const ptrdiff_t line_stride = scale_stride(LANE128_BYTES / size, stride);
    UNROLLED
    for (size_t k = 0; k < BANDS_PER_LINE; k++)
        vec_store((uint8_t *)dst + scale_stride(k / LINE_VECTORS, line_stride) +
                      k % LINE_VECTORS * VEC_BYTES,
                  lines[k]);
}

/* A square's rows are one cache line each. It accesses each line once, so they may evict each
 * other. A square that fits the registers is unrolled, and another passes through the stack. */
INLINE void transpose_square(uintptr_t dst, ptrdiff_t dst_stride, uintptr_t src,
                             ptrdiff_t src_stride, size_t size) {
    const size_t count = LANE128_BYTES / size;
    const ptrdiff_t part_gap = scale_stride(VEC_BYTES / size - count, dst_stride);
    square_bands bands;
    if (size >= 4) {
        UNROLLED
        for (size_t part = 0; part < LINE_VECTORS; part++, dst += (uintptr_t)part_gap) {
            uintptr_t row = src + part * VEC_BYTES;
            UNROLLED
            for (size_t band = 0; band < BANDS_PER_LINE; band++)
                row = load_band(bands[band][part], row, src_stride, size);
            UNROLLED
            for (size_t i = 0; i < count; i++, dst = advance_address(dst, dst_stride))
                store_lines(dst, dst_stride, bands, part, i, size);
        }
        return;
    }
    UNROLL(1)
    for (size_t band = 0; band < BANDS_PER_LINE; band++, src += count * (uintptr_t)src_stride)
        for (size_t part = 0; part < LINE_VECTORS; part++)
            load_band(bands[band][part], src + part * VEC_BYTES, src_stride, size);
    UNROLL(1)
    for (size_t part = 0; part < LINE_VECTORS; part++, dst += (uintptr_t)part_gap) {
        UNROLL(2)
        for (size_t i = 0; i < count; i++, dst = advance_address(dst, dst_stride))
            store_lines(dst, dst_stride, bands, part, i, size);
    }
}

/* The last square along each axis overlaps the one before. At a critical stride the traversal is
 * skewed, so that neither the loads nor the stores stay in the same cache sets. */
INLINE void run_squares(uint8_t *dst, const uint8_t *src, const struct matrix *tile,
                        struct prefetcher *prefetcher, size_t size) {
    const size_t side = CACHE_LINE / size;
    const struct axis rows = tile->inner;
    const struct axis columns = tile->outer;
    const bool is_critical = rows.src % CRITICAL_STRIDE == 0 || columns.dst % CRITICAL_STRIDE == 0;
    const size_t skew = is_critical && size >= 4 && !prefetcher->run_count ? side : 0;
    for (size_t start = 0; start < columns.length; start += side) {
        for (size_t y = 0, x = start; y < rows.length; y += side) {
            const size_t row = min_size(y, rows.length - side);
            const size_t column = min_size(x, columns.length - side);
            x = x + skew < columns.length ? x + skew : 0;
            if (prefetcher->run_count)
                prefetch_lines(prefetcher, side);
            transpose_square(
                (uintptr_t)(dst + scale_stride(column, columns.dst) + row * size), columns.dst,
                (uintptr_t)(src + scale_stride(row, rows.src) + column * size), rows.src, size);
        }
    }
}

static void transpose_squares(uint8_t *dst, const uint8_t *src, const struct matrix *tile,
                              struct prefetcher *prefetcher) {
    WITH_VECTOR_SIZE(tile->size, run_squares, dst, src, tile, prefetcher);
}

/* Moves the elements of each 128-bit lane from one stride to another. */
INLINE vec change_stride(vec value, size_t src_stride, size_t dst_stride) {
    const vec position = vec_byte_indices() % LANE128_BYTES;
    const vec element = position / (uint8_t)dst_stride;
    return vec_lookup(value, (element * (uint8_t)src_stride + position % (uint8_t)dst_stride) %
                                 LANE128_BYTES);
}

/* Pads TRIPLE_BYTES of elements to a 128-bit lane, where they have a lane size. The last iteration
 * along each axis overlaps the one before. */
INLINE void run_triples(uint8_t *dst, const uint8_t *src, const struct matrix *tile, size_t size) {
    const size_t count = TRIPLE_BYTES / size;
    const size_t padded_size = LANE128_BYTES / count;
    const size_t height = VEC_BYTES / padded_size;
    const struct axis rows = tile->inner;
    const struct axis columns = tile->outer;
    for (size_t x = 0; x < columns.length; x += count) {
        const size_t column = min_size(x, columns.length - count);
        for (size_t y = 0; y < rows.length; y += height) {
            const size_t row = min_size(y, rows.length - height);
            const uint8_t *input = src + scale_stride(row, rows.src) + column * size;
            uint8_t *output = dst + scale_stride(column, columns.dst) + row * size;
            vec vectors[MAX_VECTORS];
            UNROLLED
            for (size_t i = 0; i < count; i++)
                vectors[i] = change_stride(vec_load_lanes128(input + scale_stride(i, rows.src),
                                                             scale_stride(count, rows.src)),
                                           size, padded_size);
            zip_vectors(vectors, count, padded_size);
            UNROLLED
            for (size_t i = 0; i < count; i++)
                vec_store_lanes128(output + scale_stride(i, columns.dst), TRIPLE_BYTES,
                                   change_stride(vectors[i], padded_size, size));
        }
    }
}

static void transpose_triples(uint8_t *dst, const uint8_t *src, const struct matrix *tile) {
    if (tile->size == 3)
        run_triples(dst, src, tile, 3);
    else
        run_triples(dst, src, tile, 6);
}

/* The first and the last vector of an element overlap the aligned ones. */
static void copy_long_elements(uint8_t *dst, const uint8_t *src, const struct matrix *tile) {
    const struct axis inner = tile->inner;
    const struct axis outer = tile->outer;
    const size_t last = tile->size - VEC_BYTES;
    for (size_t row = 0; row < outer.length; row++) {
        uintptr_t output = (uintptr_t)(dst + scale_stride(row, outer.dst));
        uintptr_t input = (uintptr_t)(src + scale_stride(row, outer.src));
        for (size_t i = inner.length; i; i--, output += inner.dst, input += inner.src) {
            vec_store((void *)output, vec_load((void *)input));
            for (size_t done = VEC_BYTES - output % VEC_BYTES; done < last; done += VEC_BYTES)
                vec_store((void *)(output + done), vec_load((void *)(input + done)));
            vec_store((void *)(output + last), vec_load((void *)(input + last)));
        }
    }
}

static void stream_lines(uint8_t *dst, const uint8_t *src, size_t bytes) {
    for (size_t done = 0; done < bytes; done += VEC_BYTES)
        vec_stream(dst + done, vec_load(src + done));
}

DEFINE_KERNELS(tile) = {transpose_squares, HAS_BYTE_SHUFFLE ? transpose_triples : nullptr,
                        copy_long_elements, stream_lines};
