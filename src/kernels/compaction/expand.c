#include "kernels/compaction/expand.h"

#include "common/copy.h"
#include "common/prefetch.h"
#include "kernels/compaction/bounded_output.h"

#include <compress.h>
#include <repeat.h>

/* The fill element, repeated over what one call of expand_vector writes. */
struct filler {
    vec vectors[2];
};

INLINE struct filler load_filler(const uint8_t *fill, size_t size) {
    const vec repeated = vec_load_repeated(fill, size);
    return (struct filler){{repeated, repeated}};
}

/* Expands the 1 to 64 elements of one word, and reads nothing from `src_end` on. */
INLINE const uint8_t *expand_exactly(uint8_t *dst, const uint8_t *src, const uint8_t *src_end,
                                     uint64_t word, size_t n, const uint8_t *fill, size_t size) {
    const size_t lanes = COMPRESS_LANES(size);
    const size_t access_bytes = ACCESS_BYTES(size);
    const struct filler filler = load_filler(fill, size);
    const size_t readable_bytes = (size_t)(src_end - src);
    /* A load that would pass `src_end` is redirected to a copy of the last elements. The condition
     * does not depend on the mask, so that it is predictable. */
    uint8_t buffer[2 * MAX_ACCESS_BYTES];
    uintptr_t limit = UINTPTR_MAX;
    if (access_bytes && readable_bytes < (n + lanes - 1) / lanes * lanes * size) {
        const size_t bytes = min_size(readable_bytes, access_bytes - size);
        limit = (uintptr_t)src_end - access_bytes;
        copy_branchless(buffer + access_bytes - bytes, src_end - bytes, bytes, access_bytes, size,
                        true);
    }
    const uintptr_t distance = (uintptr_t)buffer - limit;
    struct filler last;
    for (size_t i = 0; i < n; i += lanes, word >>= lanes % WORD_BITS) {
        const uint64_t selected = word & make_low_mask(lanes);
        const uint8_t *packed = !access_bytes ? src
                                              : select_address((uintptr_t)src <= limit, src,
                                                               (void *)((uintptr_t)src + distance));
        expand_vector(i + lanes <= n ? dst + i * size : (uint8_t *)&last, packed,
                      (const uint8_t *)&filler, selected, size);
        src += count_mask_bits(selected) * size;
    }
    if (n % lanes)
        copy_few_bytes(dst + n / lanes * lanes * size, (const uint8_t *)&last, n % lanes * size);
    return src;
}

typedef const uint8_t *exact_kernel(uint8_t *dst, const uint8_t *src, const uint8_t *src_end,
                                    uint64_t word, size_t n, const uint8_t *fill);

INLINE const uint8_t *expand_words(uint8_t *dst, const uint8_t *src, const uint8_t *src_end,
                                   const uint8_t *bits, size_t n, const uint8_t *fill,
                                   exact_kernel *exact, size_t size) {
    const size_t lanes = COMPRESS_LANES(size);
    const size_t unrolled = min_size(8 * lanes, WORD_BITS);
    const struct filler filler = load_filler(fill, size);
    for (; n >= WORD_BITS; n -= WORD_BITS, bits += WORD_BYTES) {
        uint64_t word = load_word(bits, 0);
        const uint8_t *next = src + count_word_bits(word) * size;
        if (ACCESS_BYTES(size) && UNLIKELY((size_t)(src_end - next) < ACCESS_BYTES(size)))
            break;
        UNROLL(1)
        for (size_t first = 0; first < WORD_BITS; first += unrolled) {
            UNROLLED
            for (size_t i = 0; i < unrolled; i += lanes, dst += lanes * size) {
                const uint64_t selected = word & make_low_mask(lanes);
                /* The CPU does not prefetch for masked loads. */
                if (!ACCESS_BYTES(size))
                    prefetch(src, PREFETCH_DISTANCE_CACHED);
                expand_vector(dst, src, (const uint8_t *)&filler, selected, size);
                src += count_mask_bits(selected) * size;
                word >>= lanes % WORD_BITS;
            }
        }
        src = next;
    }
    for (size_t length = 0; n; n -= length, bits += WORD_BYTES, dst += length * size) {
        length = min_size(n, WORD_BITS);
        src = exact(dst, src, src_end, load_word(bits, 0), length, fill);
    }
    return src;
}

#define DEFINE_FILL(size)                                                                          \
    NOINLINE static const uint8_t *expand_exactly_##size(uint8_t *dst, const uint8_t *src,         \
                                                         const uint8_t *src_end, uint64_t word,    \
                                                         size_t n, const uint8_t *fill) {          \
        return expand_exactly(dst, src, src_end, word, n, fill, size);                             \
    }                                                                                              \
    NOINLINE static const uint8_t *expand_words_##size(                                            \
        uint8_t *dst, const uint8_t *src, const uint8_t *src_end, const uint8_t *bits, size_t n,   \
        const uint8_t *fill) {                                                                     \
        return expand_words(dst, src, src_end, bits, n, fill, expand_exactly_##size, size);        \
    }                                                                                              \
    static const uint8_t *fill_##size(uint8_t *dst, const uint8_t *src, const uint8_t *src_end,    \
                                      const uint8_t *bits, size_t n, const uint8_t *fill) {        \
        if (n < WORD_BITS)                                                                         \
            return expand_exactly_##size(dst, src, src_end, load_word(bits, 0), n, fill);          \
        return expand_words_##size(dst, src, src_end, bits, n, fill);                              \
    }

#define FOR_EACH_SIZE(X) X(1) X(2) X(4) X(8) X(16)
FOR_EACH_SIZE(DEFINE_FILL)

#if HAS_MASKED_STORES
/* For the sizes whose loads are masked too. */
INLINE const uint8_t *expand_selected(uint8_t *dst, const uint8_t *src, const uint8_t *bits,
                                      size_t n, size_t size) {
    const size_t lanes = COMPRESS_LANES(size);
    for (size_t i = 0; !ACCESS_BYTES(size) && i * lanes < n; i++) {
        const uint64_t selected = load_bit_field(bits, i, lanes);
        vec expanded = {};
        prefetch(src, PREFETCH_DISTANCE_CACHED);
        expand_vector((uint8_t *)&expanded, src, (const uint8_t *)&expanded, selected, size);
        store_selected_lanes(dst + i * VEC_BYTES, expanded, selected, size);
        src += count_mask_bits(selected) * size;
    }
    return src;
}

#define DEFINE_KEEP(size)                                                                          \
    static const uint8_t *keep_##size(uint8_t *dst, const uint8_t *src, const uint8_t *,           \
                                      const uint8_t *bits, size_t n, const uint8_t *) {            \
        return expand_selected(dst, src, bits, n, size);                                           \
    }
FOR_EACH_SIZE(DEFINE_KEEP)
#define LIST_KEEP(size) [size] = ACCESS_BYTES(size) ? nullptr : keep_##size,
#else
#define LIST_KEEP(size)
#endif

#define LIST_FILL(size) [size] = fill_##size,
#define LIST_VECTOR_BYTES(size) [size] = COMPRESS_LANES(size) * (size),
DEFINE_KERNELS(expand) = {
    {FOR_EACH_SIZE(LIST_FILL)},
    {FOR_EACH_SIZE(LIST_KEEP)},
    {FOR_EACH_SIZE(LIST_VECTOR_BYTES)},
};
