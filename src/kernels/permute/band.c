#include "kernels/permute/band.h"

#include "kernels/permute/matrix.h"
#include "kernels/permute/rounds.h"

static_assert(BAND_BYTES == LANE128_BYTES, "a band is transposed within 128-bit lanes");

static constexpr size_t CHUNK_VECTORS = 8 * LINE_VECTORS;

struct band {
    uint8_t *rows;
    ptrdiff_t row_stride;
    void *const *planes;
    size_t offset, size;
    bool deinterleaves;
    bool is_short; /* The planes are shorter than a vector, so only one 128-bit lane is used. */
};

/* The address of the `i`th row from byte `first` of the planes. */
INLINE uintptr_t get_row(struct band band, size_t first, size_t i) {
    return (uintptr_t)band.rows + (first / band.size + i) * (uintptr_t)band.row_stride;
}

/* Loads from each of `planes`, or from every `step`th row from `row` on. */
INLINE void load_vectors(vec *vectors, size_t count, struct band band, size_t first, uintptr_t row,
                         void *const *planes, size_t step) {
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        if (band.deinterleaves) {
            vectors[i] = vec_load_lanes128(
                (const uint8_t *)row, scale_stride(LANE128_BYTES / band.size, band.row_stride));
            row = advance_address(row, scale_stride(step, band.row_stride));
        } else {
            const uint8_t *src = (const uint8_t *)planes[i] + (band.offset + first);
            vectors[i] = band.is_short ? vec_load_table(src) : vec_load_once(src);
        }
    }
}

INLINE void store_vectors(const vec *vectors, size_t count, struct band band, size_t first,
                          uintptr_t row, void *const *planes) {
    const size_t offset = advance_address(band.offset, (ptrdiff_t)first);
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        if (band.deinterleaves) {
            if (LIKELY(planes[i]))
                vec_store((uint8_t *)planes[i] + offset, vectors[i]);
            continue;
        }
        if (band.is_short)
            vec_store_first_lane128((uint8_t *)row, vectors[i]);
        else
            vec_store_lanes128((uint8_t *)row,
                               scale_stride(LANE128_BYTES / band.size, band.row_stride),
                               vectors[i]);
        row = advance_address(row, band.row_stride);
    }
}

/* Sixteen planes of bytes are transposed four at a time, in two passes through a buffer. Each pass
 * covers whole cache lines of its planes, since all sixteen may map to one cache set. */
INLINE void transpose_byte_chunk(struct band band, size_t start, size_t last, size_t step) {
    const size_t end = min_size(start + CHUNK_VECTORS * step, last + step);
    vec buffer[CHUNK_VECTORS * MAX_VECTORS];
    UNROLLED
    for (size_t pass = 0; pass < 2; pass++) {
        UNROLL(1)
        for (size_t quarter = 0; quarter < 4; quarter++) {
            void *planes[4];
            UNROLLED
            for (size_t i = 0; i < 4; i++)
                planes[i] = band.planes[pass ? 4 * quarter + i : quarter + 4 * i];
            vec *slots = buffer + (pass ? quarter : 4 * quarter);
            UNROLL(1)
            for (size_t next = start; next < end; next += step, slots += MAX_VECTORS) {
                const size_t first = min_size(next, last);
                vec vectors[4];
                if (pass == 0)
                    load_vectors(vectors, 4, band, first, get_row(band, first, quarter), planes, 4);
                UNROLLED
                for (size_t i = 0; i < 4; i++)
                    if (pass == 1)
                        vectors[i] = slots[4 * i];
                zip_vectors(vectors, 4, 1);
                UNROLLED
                for (size_t i = 0; i < 4; i++)
                    if (pass == 0)
                        slots[i] = vectors[i];
                if (pass == 1)
                    store_vectors(vectors, 4, band, first, get_row(band, first, 4 * quarter),
                                  planes);
            }
        }
    }
}

/* The last iteration overlaps the one before. */
INLINE void transpose_band(struct band band, size_t bytes, size_t size) {
    const size_t count = LANE128_BYTES / size;
    const size_t step = band.is_short ? LANE128_BYTES : VEC_BYTES;
    band.size = size;
    for (size_t next = 0; size == 1 && next < bytes; next += CHUNK_VECTORS * step)
        transpose_byte_chunk(band, next, bytes - step, step);
    void *planes[MAX_VECTORS];
    UNROLLED
    for (size_t i = 0; i < count; i++)
        planes[i] = band.planes[i];
    for (size_t next = 0; size > 1 && next < bytes; next += step) {
        const size_t first = min_size(next, bytes - step);
        vec vectors[MAX_VECTORS];
        load_vectors(vectors, count, band, first, get_row(band, first, 0), planes, 1);
        zip_vectors(vectors, count, size);
        store_vectors(vectors, count, band, first, get_row(band, first, 0), planes);
    }
}

static void interleave(uint8_t *rows, ptrdiff_t row_stride, void *const *planes, size_t offset,
                       size_t bytes, size_t size) {
    struct band band = {rows, row_stride, planes, offset};
    if (bytes >= VEC_BYTES || VEC_BYTES == LANE128_BYTES) {
        WITH_VECTOR_SIZE(size, transpose_band, band, bytes);
    } else {
        band.is_short = true;
        WITH_VECTOR_SIZE(size, transpose_band, band, bytes);
    }
}

static void deinterleave(uint8_t *rows, ptrdiff_t row_stride, void *const *planes, size_t offset,
                         size_t bytes, size_t size) {
    const struct band band = {rows, row_stride, planes, offset, .deinterleaves = true};
    WITH_VECTOR_SIZE(size, transpose_band, band, bytes);
}

DEFINE_KERNELS(band) = {interleave, deinterleave};
