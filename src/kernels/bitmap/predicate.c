#include "kernels/bitmap/predicate.h"

#include "kernels/bitmap/vector_predicate.h"

#include <partial.h>

struct predicate_loop {
    struct vector_predicate constants;
    const uint8_t *a, *b;
    struct shape shape;
};

/* Evaluates VEC_BYTES elements from element `first`. */
INLINE uint64_t evaluate_vectors(struct predicate_loop loop, size_t first) {
    const size_t size = get_type_size(loop.shape.type);
    vec_mask passed[8];
    UNROLLED
    for (size_t i = 0; i < size; i++)
        passed[i] = vec_evaluate_at(loop.constants, loop.a, loop.b, first * size + i * VEC_BYTES,
                                    loop.shape);
    return vec_masks_to_bits(passed, size);
}

INLINE uint64_t evaluate_word(struct predicate_loop loop, size_t first) {
    uint64_t word = 0;
    /* The vectors of narrow elements take too few instructions to amortize a loop. */
    if (HAS_BYTE_SHUFFLE && get_type_size(loop.shape.type) * WORD_BITS <= 8 * VEC_BYTES) {
        UNROLLED
        for (size_t i = 0; i < WORD_BITS; i += VEC_BYTES)
            word |= evaluate_vectors(loop, first + i) << i;
    } else {
        UNROLL(1)
        for (size_t i = 0; i < WORD_BITS; i += VEC_BYTES)
            word |= evaluate_vectors(loop, first + i) << i;
    }
    return word;
}

/* Without masked loads, they take much code, which only bytes often need. */
INLINE bool has_inline_partial_loads(size_t size) {
    return VEC_BYTES == CACHE_LINE || size == 1;
}

/* Evaluates the 1 to 63 elements from `first` to `n`. Higher bits are unspecified. */
INLINE uint64_t evaluate_tail(struct predicate_loop loop, size_t first, size_t n) {
    const size_t size = get_type_size(loop.shape.type);
    const size_t lanes = VEC_BYTES / size;
    if (has_inline_partial_loads(size) && n < lanes) {
        const vec b =
            loop.shape.kind >= PREDICATE_EQUAL ? vec_load_partial(loop.b, n * size) : (vec){};
        return vec_mask_to_bits(
            vec_evaluate(loop.constants, vec_load_partial(loop.a, n * size), b, loop.shape), size);
    }
    /* The last vector ends at `n`, and overlaps the previous one. */
    vec_mask passed =
        vec_evaluate_at(loop.constants, loop.a, loop.b, (n - lanes) * size, loop.shape);
    uint64_t word = vec_mask_to_bits(passed, size) << (WORD_BITS - lanes) >> -n % WORD_BITS;
    for (size_t i = first; i + lanes < n; i += lanes) {
        passed = vec_evaluate_at(loop.constants, loop.a, loop.b, i * size, loop.shape);
        word |= vec_mask_to_bits(passed, size) << i % WORD_BITS;
    }
    return word;
}

/* Stores word `i`, and returns its set bits. */
INLINE size_t store_passing(uint8_t *bits, const uint8_t *candidates, size_t i, uint64_t word) {
    word &= load_word(candidates, i);
    store_word(bits, i, word);
    return count_word_bits(word);
}

extern const struct predicate_kernels OWN_KERNELS(predicate);

/* For less than one vector of elements: evaluates a whole vector of copies. */
NOINLINE static size_t evaluate_copies(uint8_t *bits, const uint8_t *candidates, const uint8_t *a,
                                       const uint8_t *b, size_t n,
                                       const struct predicate *predicate) {
#define LIST_TYPE(kind, type) SIMDC_##type,
    static const uint8_t types[] = {FOR_EACH_SHAPE(LIST_TYPE)};
    const size_t size = get_type_size(types[predicate->shape]);
    const vec left = vec_load_partial(a, n * size);
    const vec right = is_pairwise_shape(predicate->shape) ? vec_load_partial(b, n * size) : left;
    store_word(bits, 0, load_word(candidates, 0) & make_low_mask(n));
    return OWN_KERNELS(predicate).evaluate[predicate->shape](
        bits, bits, (const uint8_t *)&left, (const uint8_t *)&right,
        VEC_BYTES >> find_lowest_bit(size), predicate);
}

INLINE size_t evaluate(uint8_t *bits, const uint8_t *candidates, const uint8_t *a, const uint8_t *b,
                       size_t n, const struct predicate *predicate, struct shape shape) {
    const size_t size = get_type_size(shape.type);
    if (!has_inline_partial_loads(size) && UNLIKELY(n < VEC_BYTES / size))
        return evaluate_copies(bits, candidates, a, b, n, predicate);
    const struct predicate_loop loop = {load_predicate(predicate, shape), a, b, shape};
    const uint64_t flip = -(uint64_t)predicate->is_inverted;
    const size_t word_count = n / WORD_BITS;
    size_t count = 0;
    /* The tail is first, so that the loop keeps no register for it. */
    if (n % WORD_BITS)
        count = store_passing(bits, candidates, word_count,
                              (evaluate_tail(loop, word_count * WORD_BITS, n) ^ flip) &
                                  make_low_mask(n % WORD_BITS));
    size_t i = 0;
    /* A word of one or two vectors takes too few instructions to amortize a loop. */
    for (; size * WORD_BITS <= 2 * VEC_BYTES && i + 4 <= word_count; i += 4) {
        UNROLLED
        for (size_t j = 0; j < 4; j++)
            count += store_passing(bits, candidates, i + j,
                                   evaluate_word(loop, (i + j) * WORD_BITS) ^ flip);
    }
    for (; i < word_count; i++)
        count += store_passing(bits, candidates, i, evaluate_word(loop, i * WORD_BITS) ^ flip);
    return count;
}

#define DEFINE_KERNEL(kind, type)                                                                  \
    static size_t evaluate_##kind##_##type(uint8_t *bits, const uint8_t *candidates,               \
                                           const uint8_t *a, const uint8_t *b, size_t n,           \
                                           const struct predicate *predicate) {                    \
        return evaluate(bits, candidates, a, b, n, predicate, MAKE_SHAPE(kind, type));             \
    }
FOR_EACH_SHAPE(DEFINE_KERNEL)

#define LIST_KERNEL(kind, type) evaluate_##kind##_##type,
DEFINE_KERNELS(predicate) = {{FOR_EACH_SHAPE(LIST_KERNEL)}};
