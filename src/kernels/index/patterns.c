#include "kernels/index/patterns.h"

#include "kernels/index/lanes.h"

/* The OR of the differences between UNROLL_COUNT indices and a run from `start`. `offsets` has the
 * run's first lanes, less `start`. */
INLINE vec get_deviations(const uint8_t *indices, uint64_t start, vec offsets, size_t increment,
                          size_t width) {
    vec expected = vec_add(vec_splat(start, width), offsets, width);
    vec deviations = {};
    UNROLLED
    for (size_t i = 0; i < UNROLL_COUNT * width; i += VEC_BYTES) {
        deviations |= subtract_lanes(vec_load(indices + i), expected, width);
        expected = vec_add(expected, vec_splat(increment * VEC_BYTES / width, width), width);
    }
    return deviations;
}

INLINE enum index_order sample_order_by_width(const uint8_t *indices, size_t n, size_t stride,
                                              size_t width) {
    constexpr size_t SAMPLE_COUNT = 6;
    const size_t gap = (n - UNROLL_COUNT) / (SAMPLE_COUNT - 1) * width;
    const size_t max_distance = max_size(2 * UNROLL_COUNT, 8 * CACHE_LINE / stride);
    size_t close_end_count = 0;
    size_t equal_end_count = 0;
    UNROLLED
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const uint8_t *sample = indices + i * gap;
        const uint64_t distance =
            load_index(sample, UNROLL_COUNT - 1, width) - load_index(sample, 0, width);
        close_end_count += distance < max_distance;
        equal_end_count += !distance;
    }
    if (close_end_count < SAMPLE_COUNT / 2)
        return ORDER_SCATTERED;
    size_t nearby_count = 0;
    size_t consecutive_count = 0;
    size_t equal_count = 0;
    UNROLL(1)
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const uint8_t *sample = indices + i * gap;
        const uint64_t start = load_index(sample, 0, width);
        const vec distances = get_deviations(sample, start, (vec){}, 0, width);
        nearby_count += is_zero(distances & ~vec_splat(2 * UNROLL_COUNT - 1, width));
        equal_count += is_zero(distances);
        consecutive_count += is_zero(get_deviations(sample, start, vec_iota(width), 1, width));
    }
    if (nearby_count >= SAMPLE_COUNT - 1 && equal_count >= SAMPLE_COUNT / 2)
        return ORDER_EQUAL;
    if (consecutive_count >= SAMPLE_COUNT - 2)
        return ORDER_CONSECUTIVE;
    if (nearby_count >= SAMPLE_COUNT - 1)
        return ORDER_NEARBY;
    /* Equal ends alone indicate a heavy hitter among scattered indices. */
    return equal_end_count >= SAMPLE_COUNT / 2 ? ORDER_SCATTERED : ORDER_ASCENDING;
}

static enum index_order sample_order(struct indices indices, size_t n, size_t stride) {
    return WITH_WIDTH(indices.width, sample_order_by_width, indices.data, n, stride);
}

/* Returns a bit for each of WORD_BITS indices that equals `index`. */
INLINE uint64_t compare_by_width(const uint8_t *indices, size_t index, size_t width) {
    uint64_t bits = 0;
    UNROLL(1)
    for (size_t i = 0; i < WORD_BITS; i += VEC_BYTES) {
        vec_mask is_equal[8];
        UNROLLED
        for (size_t j = 0; j < width; j++)
            is_equal[j] = vec_equal(vec_load(indices + i * width + j * VEC_BYTES),
                                    vec_splat(index, width), get_signed_type(width));
        bits |= vec_masks_to_bits(is_equal, width) << i;
    }
    return bits;
}

NOINLINE static uint64_t compare_word(const uint8_t *indices, size_t index, size_t width) {
    return WITH_WIDTH(width, compare_by_width, indices, index);
}

static size_t mark_equal(uint8_t *bits, struct indices indices, size_t n, size_t index) {
    size_t count = 0;
    for (size_t first = 0; first < n; first += WORD_BITS) {
        const uint8_t *next = indices.data + first * indices.width;
        uint64_t word = 0;
        if (n - first >= WORD_BITS)
            word = compare_word(next, index, indices.width);
        else
            for (size_t i = 0; i < n - first; i++)
                word |= (uint64_t)(load_index(next, i, indices.width) == index) << i;
        store_word(bits, first / WORD_BITS, word);
        count += count_word_bits(word);
    }
    return count;
}

/* The candidates come from the end and are counted at the start, so a run is no heavy hitter. */
static struct heavy_hitter sample_heavy_hitter(struct indices indices, size_t n) {
    constexpr size_t CANDIDATE_COUNT = 4;
    static_assert(HEAVY_HITTER_SAMPLE_LENGTH == WORD_BITS);
    struct heavy_hitter best = {};
    for (size_t i = 1; i <= CANDIDATE_COUNT; i++) {
        const size_t index = (size_t)load_index(indices.data, n - i, indices.width);
        const size_t count = count_word_bits(compare_word(indices.data, index, indices.width));
        best.index = count >= best.sample_count ? index : best.index;
        best.sample_count = max_size(count, best.sample_count);
    }
    return best;
}

INLINE struct index_run find_run_by_width(const uint8_t *indices, size_t first, size_t end,
                                          size_t increment, size_t width) {
    const vec offsets = vec_iota(width) & vec_splat(-increment, width);
    for (; first + UNROLL_COUNT <= end; first += UNROLL_COUNT) {
        uint64_t next = load_index(indices, first, width);
        /* A run must not wrap around to index 0. */
        const size_t limit =
            width == 4 && increment && UINT32_MAX - next < end - first ? first : end;
        size_t i = first;
        for (; i + UNROLL_COUNT <= limit &&
               is_zero(get_deviations(indices + i * width, next, offsets, increment, width));
             i += UNROLL_COUNT)
            next += UNROLL_COUNT * increment;
        if (i == first)
            continue;
        if (i + UNROLL_COUNT > limit)
            return (struct index_run){first, i};
        uint64_t matches = 0;
        UNROLLED
        for (size_t j = 0; j < UNROLL_COUNT; j += VEC_BYTES / width) {
            const vec expected = vec_add(vec_splat(next + j * increment, width), offsets, width);
            matches |= vec_mask_to_bits(vec_equal(vec_load(indices + (i + j) * width), expected,
                                                  get_signed_type(width)),
                                        width)
                       << j;
        }
        return (struct index_run){first, i + find_lowest_bit(~matches)};
    }
    return (struct index_run){end, end};
}

static struct index_run find_run(struct indices indices, size_t first, size_t end,
                                 size_t increment) {
    return WITH_WIDTH(indices.width, find_run_by_width, indices.data, first, end, increment);
}

DEFINE_KERNELS(patterns) = {sample_order, sample_heavy_hitter, mark_equal, find_run};
