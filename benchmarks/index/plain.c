/* Plain C baselines, which check no index. Each loop has three variants: as written, unrolled, and
 * with prefetching. The inputs are as in simdcompact.c, and the indices are padded. */
#include "job.h"

#include <string.h>

constexpr size_t PREFETCH_DISTANCE = 64; /* In elements. */

struct arrays {
    size_t n, length, width, size;
    const uint8_t *bitmap;
};

ALWAYS_INLINE size_t load_index(const void *indices, size_t i, size_t width) {
    return width == 1   ? ((const uint8_t *)indices)[i]
           : width == 2 ? ((const uint16_t *)indices)[i]
           : width == 4 ? ((const uint32_t *)indices)[i]
                        : (size_t)((const uint64_t *)indices)[i];
}

#define ARRAYS void *restrict out, const void *restrict x, const void *restrict in, struct arrays a
#define CALL(loop, width, size)                                                                    \
    loop(job->out[0], job->in[0], job->in[1],                                                      \
         (struct arrays){job->n, job->arg[0], width, size, job->in[2]})
#define DISPATCH_WIDTH(loop, size)                                                                 \
    (job->arg[1] == 4   ? CALL(loop, 4, size)                                                      \
     : job->arg[1] == 8 ? CALL(loop, 8, size)                                                      \
     : job->arg[1] == 1 ? CALL(loop, 1, size)                                                      \
                        : CALL(loop, 2, size))
#define DISPATCH_WIDTH_ONLY(loop) DISPATCH_WIDTH(loop, job->size)
#define DISPATCH_SIZE(loop)                                                                        \
    (job->size == 4    ? DISPATCH_WIDTH(loop, 4)                                                   \
     : job->size == 8  ? DISPATCH_WIDTH(loop, 8)                                                   \
     : job->size == 1  ? DISPATCH_WIDTH(loop, 1)                                                   \
     : job->size == 2  ? DISPATCH_WIDTH(loop, 2)                                                   \
     : job->size == 12 ? DISPATCH_WIDTH(loop, 12)                                                  \
     : job->size == 16 ? DISPATCH_WIDTH(loop, 16)                                                  \
     : job->size == 3  ? DISPATCH_WIDTH(loop, 3)                                                   \
     : job->size == 24 ? DISPATCH_WIDTH(loop, 24)                                                  \
                       : DISPATCH_WIDTH_ONLY(loop))

#define VARIANT(name, sizes, pragma, body)                                                         \
    ALWAYS_INLINE int64_t loop_##name(ARRAYS) {                                                    \
        _Pragma(pragma) for (size_t i = 0; i < a.n; i++) body;                                     \
        return 0;                                                                                  \
    }                                                                                              \
    IMPLEMENTATION(plain_##name) {                                                                 \
        return sizes(loop_##name);                                                                 \
    }

/* Defines three implementations of the loop body that follows. `table` is `in` or `out`. */
#define PLAIN(name, sizes, table)                                                                  \
    ALWAYS_INLINE void name(ARRAYS, size_t i);                                                     \
    VARIANT(name, sizes, "GCC diagnostic ignored \"-Wunused-parameter\"", name(out, x, in, a, i))  \
    VARIANT(name##_unrolled, sizes, "GCC unroll 8", name(out, x, in, a, i))                        \
    VARIANT(name##_prefetching, sizes, "GCC unroll 4",                                             \
            (__builtin_prefetch((const char *)(table) +                                            \
                                load_index(x, i + PREFETCH_DISTANCE, a.width) * a.size),           \
             name(out, x, in, a, i)))                                                              \
    ALWAYS_INLINE void name(ARRAYS, size_t i)

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

ALWAYS_INLINE void copy_element(void *dst, size_t dst_index, const void *src, size_t src_index,
                                size_t size) {
    memcpy((char *)dst + dst_index * size, (const char *)src + src_index * size, size);
}

PLAIN(gather, DISPATCH_SIZE, in) {
    copy_element(out, i, in, load_index(x, i, a.width), a.size);
}

PLAIN(gather_masked, DISPATCH_SIZE, in) {
    uint64_t keep = -(uint64_t)(a.bitmap[i / 8] >> i % 8 & 1);
    uint64_t value = 0;
    copy_element(&value, 0, in, load_index(x, i, a.width) & keep, a.size < 8 ? a.size : 8);
    value &= keep;
    copy_element(out, i, &value, 0, a.size < 8 ? a.size : 8);
}

PLAIN(gather_wrapped, DISPATCH_SIZE, in) {
    size_t index = load_index(x, i, a.width);
    copy_element(out, i, in, a.width < 8 ? (uint32_t)index % (uint32_t)a.length : index % a.length,
                 a.size);
}

PLAIN(scatter, DISPATCH_SIZE, out) {
    copy_element(out, load_index(x, i, a.width), in, i, a.size);
}

PLAIN(bin_counts, DISPATCH_WIDTH_ONLY, out) {
    ((uint32_t *)out)[load_index(x, i, a.width)]++;
}

PLAIN(bin_integers, DISPATCH_WIDTH_ONLY, out) {
    ((uint64_t *)out)[load_index(x, i, a.width)] += ((const uint64_t *)in)[i];
}

PLAIN(bin_floats, DISPATCH_WIDTH_ONLY, out) {
    ((double *)out)[load_index(x, i, a.width)] += ((const double *)in)[i];
}

PLAIN(invert, DISPATCH_WIDTH_ONLY, out) {
    if (a.width == 4)
        ((uint32_t *)out)[load_index(x, i, 4)] = (uint32_t)i;
    else
        ((uint64_t *)out)[load_index(x, i, 8)] = i;
}

ALWAYS_INLINE int64_t gather_bits(ARRAYS) {
    for (size_t first = 0; first + 8 <= a.n; first += 8) {
        unsigned byte = 0;
        for (size_t i = 0; i < 8; i++) {
            size_t bit = load_index(x, first + i, a.width);
            byte |= (((const uint32_t *)in)[bit / 32] >> bit % 32 & 1) << i;
        }
        ((uint8_t *)out)[first / 8] = (uint8_t)byte;
    }
    return 0;
}

IMPLEMENTATION(plain_gather_bits) {
    return DISPATCH_WIDTH_ONLY(gather_bits);
}

// NOLINTEND(misc-unused-parameters)
