/* Interleaving in registers. Number the N lanes of an even count of vectors: a round of zips
 * multiplies each index by 2 modulo N - 1, and a round of unzips divides it by 2. Interleaving
 * multiplies it by the number of ways, which equals dividing it by the lanes of one vector. */
#pragma once

#include <permute.h>

static constexpr size_t MAX_VECTORS = 16;

INLINE void run_rounds(vec *vectors, size_t count, size_t round_count, bool zips, size_t size,
                       size_t width) {
    UNROLLED
    for (size_t round = 0; round < round_count; round++) {
        vec next[MAX_VECTORS];
        UNROLLED
        for (size_t i = 0; i < count; i++)
            next[i] = zips ? vec_zip(vectors[i / 2], vectors[i / 2 + count / 2], i % 2, size, width)
                           : vec_unzip(vectors[2 * i % count], vectors[2 * i % count + 1],
                                       2 * i >= count, size, width);
        UNROLLED
        for (size_t i = 0; i < count; i++)
            vectors[i] = next[i];
    }
}

/* Multiplies each index within the 128-bit lanes by `count`, a power of two. */
INLINE void zip_vectors(vec *vectors, size_t count, size_t size) {
    run_rounds(vectors, count, find_lowest_bit(count), true, size, LANE128_BYTES);
}

/* Within each zip width, turns one vector of each plane into consecutive rows, or the reverse.
 * If `ways` is a power of two, both zips and unzips can do that, and the cheaper ones do. */
INLINE void interleave_by_rounds(vec *vectors, size_t ways, size_t size, bool deinterleaves) {
    const size_t width = get_zip_width(ways, size);
    const size_t zip_count = find_lowest_bit(deinterleaves ? width / size : ways);
    const size_t unzip_count = find_lowest_bit(deinterleaves ? ways : width / size);
    const bool zips =
        ways & (ways - 1) ? deinterleaves : prefers_zips(zip_count, unzip_count, size, width);
    run_rounds(vectors, ways, zips ? zip_count : unzip_count, zips, size, width);
}
