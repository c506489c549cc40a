#include "kernels/compaction/compress.h"

#include "common/copy.h"
#include "kernels/compaction/bounded_output.h"
#include "kernels/compaction/compress_lanes.h"

/* A vector of elements above 8 bytes may load this many elements more. */
#define OVERREAD_LANES(size) ((size) > 8 ? 2 : 0)

INLINE uint8_t *copy_set_bits(uint8_t *dst, const uint8_t *src, uint64_t word, size_t size) {
    for (; word; word &= word - 1, dst += size)
        copy_element(dst, src + find_lowest_bit(word) * size,
                     size == 12 ? make_triple_widths(4) : make_copy_widths(size, size));
    return dst;
}

static constexpr size_t HALF_WORD_BITS = WORD_BITS / 2;

/* Whether unmasked stores may write a result that ends at `result_end`. */
INLINE bool has_padding(const uint8_t *result_end, const uint8_t *end, size_t size) {
    return !ACCESS_BYTES(size) || (uintptr_t)result_end + ACCESS_BYTES(size) <= (uintptr_t)end;
}

/* Compacts the 1 to 64 elements of one word. It reads only those, and stores nothing past `end`. */
INLINE uint8_t *compress_exactly(uint8_t *dst, const uint8_t *end, const uint8_t *src,
                                 uint64_t word, size_t n, size_t size) {
    const size_t lanes = COMPRESS_LANES(size);
    const uint64_t lane_mask = make_low_mask(lanes);
    if (!ACCESS_BYTES(size)) {
        for (size_t i = 0; i < n; i += lanes, word >>= lanes % WORD_BITS) {
            compress_vector(dst, src + i * size, word & lane_mask, true, size);
            dst += count_mask_bits(word & lane_mask) * size;
        }
        return dst;
    }

    /* The first half of a dense word needs no redirection. */
    if (lanes > 1 && n > HALF_WORD_BITS + OVERREAD_LANES(size) &&
        has_padding(dst + count_word_bits((uint32_t)word) * size, end, size)) {
        dst = compress_lanes(dst, src, word, HALF_WORD_BITS / 2, size);
        dst = compress_lanes(dst, src + HALF_WORD_BITS / 2 * size, word >> HALF_WORD_BITS / 2,
                             HALF_WORD_BITS / 2, size);
        src += HALF_WORD_BITS * size;
        word >>= HALF_WORD_BITS;
        n -= HALF_WORD_BITS;
    }
    if (OVERREAD_LANES(size) || n < lanes)
        return copy_set_bits(dst, src, word, size);
    uint8_t buffer[2 * MAX_ACCESS_BYTES];
    struct bounded_output output = begin_bounded_output(dst, end, buffer, ACCESS_BYTES(size));
    for (; n >= lanes; n -= lanes, src += lanes * size, word >>= lanes % WORD_BITS)
        compress_vector(reserve_bounded_output(&output, count_mask_bits(word & lane_mask) * size),
                        src, word & lane_mask, false, size);
    /* The last vector overlaps the previous one, whose lanes it does not select. */
    if (n)
        compress_vector(reserve_bounded_output(&output, count_mask_bits(word) * size),
                        src - (lanes - n) * size, word << (lanes - n), false, size);
    return finish_bounded_output(&output, ACCESS_BYTES(size), size);
}

/* Compresses the 64 elements of the word at `bits`, and may clobber ACCESS_BYTES past the result.
 */
INLINE void compress_word(uint8_t *dst, const uint8_t *src, const uint8_t *bits, uint64_t word,
                          size_t size) {
    const size_t step = get_step_lanes(size);
    const size_t unrolled = COMPRESS_LANES(size) > 2 ? WORD_BITS : 16;
    UNROLL(1)
    for (size_t first = 0; first < WORD_BITS; first += unrolled, word >>= unrolled % WORD_BITS) {
        UNROLLED
        for (size_t i = 0; i < unrolled; i += step, src += step * size) {
            prefetch_lines(dst, src, size);
            if (size > 8)
                prefetch_lines(dst + CACHE_LINE, src + CACHE_LINE, size);
            /* A mask register is best loaded, but a loop with a table already has too many loads.
             */
            const uint64_t selected =
                COMPRESS_LANES(size) > 8 ? load_bit_field(bits, i / step, step) : word >> i;
            dst = compress_lanes(dst, src, selected, step, size);
        }
    }
}

typedef uint8_t *exact_kernel(uint8_t *dst, const uint8_t *end, const uint8_t *src, uint64_t word,
                              size_t n);

INLINE uint8_t *compress_words(uint8_t *dst, const uint8_t *end, const uint8_t *src,
                               const uint8_t *bits, size_t n, size_t readable, exact_kernel *exact,
                               size_t size) {
    const uint8_t *first_word = bits;
    const uint8_t *unmasked_end =
        bits + min_size(n, readable - OVERREAD_LANES(size)) / WORD_BITS * WORD_BYTES;
    for (; bits < unmasked_end; bits += WORD_BYTES, src += WORD_BITS * size) {
        const uint64_t word = load_word(bits, 0);
        uint8_t *next = dst + count_word_bits(word) * size;
        if (UNLIKELY(!has_padding(next, end, size)))
            break;
        /* With wider vectors, skipping an empty word saves less than its mispredictions cost. */
        if (COMPRESS_LANES(size) > 16 || LIKELY(word))
            compress_word(dst, src, bits, word, size);
        dst = next;
    }
    for (size_t i = (size_t)(bits - first_word) * 8; i < n;
         i += WORD_BITS, bits += WORD_BYTES, src += WORD_BITS * size)
        if (load_word(bits, 0))
            dst = exact(dst, end, src, load_word(bits, 0), min_size(n - i, WORD_BITS));
    return dst;
}

/* Every element goes to one side or the other, so single stores are exact. */
INLINE void partition_elements(uint8_t *kept, uint8_t *rest, const uint8_t *src, uint64_t word,
                               size_t n, size_t size) {

    /* The two output addresses always add up to this, plus the source address. */
    const uintptr_t sum = (uintptr_t)kept + (uintptr_t)rest - (uintptr_t)src;
    for (const uint8_t *end = src + n * size; src < end; src += size, word >>= 1) {
        rest = (uint8_t *)(sum + (uintptr_t)src - (uintptr_t)kept);
        store_lane(select_address(word & 1, kept, rest), load_lane(src, size), size);
        kept += (word & 1) * size;
    }
}

/* `kept` may overwrite the source, so `rest` is first. */
INLINE void partition_words(uint8_t *kept, uint8_t *rest, const uint8_t *src, const uint8_t *bits,
                            size_t n, size_t count, exact_kernel *exact, size_t size) {
    const size_t step = get_step_lanes(size);
    const uint8_t *kept_end = kept + count * size;
    const uint8_t *rest_end = rest + (n - count) * size;
    for (; n >= WORD_BITS; n -= WORD_BITS, bits += WORD_BYTES) {
        const size_t kept_bytes = count_word_bits(load_word(bits, 0)) * size;
        if (UNLIKELY(!has_padding(kept + kept_bytes, kept_end, size) ||
                     !has_padding(rest + (WORD_BITS * size - kept_bytes), rest_end, size)))
            break;
        UNROLL(2)
        for (size_t i = 0; i < WORD_BITS / step; i++, src += step * size) {
            const uint64_t selected = load_bit_field(bits, i, step);
            prefetch_lines(kept, src, size);
            if (!ACCESS_BYTES(size))
                prefetch(rest, PREFETCH_DISTANCE_CACHED / 2);
            rest = compress_lanes(rest, src, ~selected, step, size);
            kept = compress_lanes(kept, src, selected, step, size);
        }
    }
    for (size_t length = 0; n; n -= length, bits += WORD_BYTES, src += WORD_BITS * size) {
        length = min_size(n, WORD_BITS);
        if (ACCESS_BYTES(size) && length <= HALF_WORD_BITS) {
            partition_elements(kept, rest, src, load_word(bits, 0), length, size);
            return;
        }
        rest = exact(rest, rest_end, src, load_word(bits, 0) ^ make_low_mask(length), length);
        kept = exact(kept, kept_end, src, load_word(bits, 0), length);
    }
}

/* One word has a function of its own, which saves no registers. */
#define DEFINE_COMPRESS(size)                                                                      \
    NOINLINE static uint8_t *compress_exactly_##size(                                              \
        uint8_t *dst, const uint8_t *end, const uint8_t *src, uint64_t word, size_t n) {           \
        return compress_exactly(dst, end, src, word, n, size);                                     \
    }                                                                                              \
    NOINLINE static uint8_t *compress_words_##size(uint8_t *dst, const uint8_t *src,               \
                                                   const uint8_t *bits, size_t n, size_t capacity, \
                                                   size_t readable) {                              \
        return compress_words(dst, dst + capacity * (size), src, bits, n, readable,                \
                              compress_exactly_##size, size);                                      \
    }                                                                                              \
    static uint8_t *compress_##size(uint8_t *dst, const uint8_t *src, const uint8_t *bits,         \
                                    size_t n, size_t capacity, size_t readable) {                  \
        if (n <= WORD_BITS)                                                                        \
            return compress_exactly_##size(dst, dst + capacity * (size), src, load_word(bits, 0),  \
                                           n);                                                     \
        return compress_words_##size(dst, src, bits, n, capacity, readable);                       \
    }

#define DEFINE_COMPRESS_AND_PARTITION(size)                                                        \
    DEFINE_COMPRESS(size)                                                                          \
    static void partition_##size(uint8_t *kept, uint8_t *rest, const uint8_t *src,                 \
                                 const uint8_t *bits, size_t n, size_t count) {                    \
        partition_words(kept, rest, src, bits, n, count, compress_exactly_##size, size);           \
    }

DEFINE_COMPRESS_AND_PARTITION(1)
DEFINE_COMPRESS_AND_PARTITION(2)
DEFINE_COMPRESS_AND_PARTITION(4)
DEFINE_COMPRESS_AND_PARTITION(8)
DEFINE_COMPRESS(12)
DEFINE_COMPRESS(16)

#define LIST_SIZE(size, partition)                                                                 \
    [size] = {compress_##size, partition, __builtin_ctz(COMPRESS_LANES(size)), ACCESS_BYTES(size), \
              ACCESS_BYTES(size) > COMPRESS_LANES(size) * (size) ? CACHE_LINE : 0}

DEFINE_KERNELS(compress) = {{
    LIST_SIZE(1, partition_1),
    LIST_SIZE(2, partition_2),
    LIST_SIZE(4, partition_4),
    LIST_SIZE(8, partition_8),
    LIST_SIZE(12, nullptr),
    LIST_SIZE(16, nullptr),
}};
