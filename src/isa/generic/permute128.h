/* The permutes of 16-byte vectors. The compiler knows each ISA's instructions for fixed ones. */
#pragma once

#include "isa/generic/permute_bytes.h"
#include "isa/generic/permute_unmasked.h"

#define SHUFFLE_LANES(type, a, b, ...)                                                             \
    ((vec)__builtin_shufflevector((type)(a), (type)(b), __VA_ARGS__))

/* The bytes within which to zip and unzip lanes, for this many ways: a 128-bit lane or the vector.
 */
INLINE size_t get_zip_width(size_t, size_t) {
    return LANE128_BYTES;
}

/* Whether some rounds of zips are cheaper than some of unzips. */
INLINE bool prefers_zips(size_t zips, size_t unzips, [[maybe_unused]] size_t size, size_t) {
#ifdef __x86_64__
    return zips <= unzips * (size < 4 ? 2 : 1);
#else
    return zips <= unzips;
#endif
}

/* Within each `width` bytes, takes lanes from the low or high halves of `a` and `b` in
 * turn. `width` is a 128-bit lane or a zip width, and holds at least two lanes. */
INLINE vec vec_zip(vec a, vec b, bool high, size_t size, size_t) {
    switch (size) {
    case 1:
        return high ? SHUFFLE_LANES(vec, a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30,
                                    15, 31)
                    : SHUFFLE_LANES(vec, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7,
                                    23);
    case 2:
        return high ? SHUFFLE_LANES(vec_u16, a, b, 4, 12, 5, 13, 6, 14, 7, 15)
                    : SHUFFLE_LANES(vec_u16, a, b, 0, 8, 1, 9, 2, 10, 3, 11);
    case 4:
        return high ? SHUFFLE_LANES(vec_u32, a, b, 2, 6, 3, 7)
                    : SHUFFLE_LANES(vec_u32, a, b, 0, 4, 1, 5);
    default: return high ? SHUFFLE_LANES(vec_u64, a, b, 1, 3) : SHUFFLE_LANES(vec_u64, a, b, 0, 2);
    }
}

/* Likewise takes the even or odd lanes of `a` and then those of `b`. */
INLINE vec vec_unzip(vec a, vec b, bool odd, size_t size, size_t width) {
    switch (size) {
    case 1:
        return odd ? SHUFFLE_LANES(vec, a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29,
                                   31)
                   : SHUFFLE_LANES(vec, a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28,
                                   30);
    case 2:
        return odd ? SHUFFLE_LANES(vec_u16, a, b, 1, 3, 5, 7, 9, 11, 13, 15)
                   : SHUFFLE_LANES(vec_u16, a, b, 0, 2, 4, 6, 8, 10, 12, 14);
    case 4:
        return odd ? SHUFFLE_LANES(vec_u32, a, b, 1, 3, 5, 7)
                   : SHUFFLE_LANES(vec_u32, a, b, 0, 2, 4, 6);
    default: return vec_zip(a, b, odd, size, width);
    }
}

/* Looks bytes up within each shuffle width of `table`. The indices are below that width.
 */
INLINE vec vec_permute(vec table, vec indices, bool) {
    return vec_lookup(table, indices);
}

/* A vector whose 128-bit lanes lie `stride` bytes apart. They are stored in order. */
INLINE vec vec_load_lanes128(const uint8_t *src, ptrdiff_t) {
    return vec_load(src);
}

INLINE void vec_store_lanes128(uint8_t *dst, ptrdiff_t, vec value) {
    vec_store(dst, value);
}
