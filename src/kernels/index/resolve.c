#include "kernels/index/resolve.h"

#include "kernels/index/lanes.h"

INLINE size_t find_outside(const uint8_t *indices, size_t n, size_t length, bool is_signed_type,
                           size_t width) {
    constexpr size_t VECTOR_COUNT = 8;
    const size_t lane_count = VEC_BYTES / width;
    /* Read as unsigned, a negative index is above this too. */
    const uint64_t last =
        width == 8 ? length - 1 : min_size(length - 1, get_unsigned_max(width) >> is_signed_type);
    const vec limit = vec_splat(last, width);
    size_t i = 0;
    if (LIKELY(n >= lane_count)) {
        while (UNLIKELY(i + VECTOR_COUNT * lane_count < n) &&
               is_summary_in_range(
                   summarize_indices(indices + i * width, VECTOR_COUNT * lane_count, limit, width),
                   limit, width))
            i += VECTOR_COUNT * lane_count;
        /* These vectors end the array or hold a bad index. The last may overlap the one before. */
        const size_t last_vector = min_size(i + VECTOR_COUNT * lane_count, n) - lane_count;
        vec summary = summarize_indices(indices + last_vector * width, lane_count, limit, width);
        for (size_t j = i; j < last_vector; j += lane_count)
            summary = add_to_summary(summary, vec_load(indices + j * width), limit, width);
        if (LIKELY(is_summary_in_range(summary, limit, width)))
            return n;
        for (; i < last_vector; i += lane_count) {
            const uint64_t bits =
                vec_mask_to_bits(is_above(vec_load(indices + i * width), limit, width), width);
            if (bits)
                return i + find_lowest_bit(bits);
        }
    }
    while (i < n && load_lane(indices + i * width, width) <= last)
        i++;
    return i;
}

#define DEFINE_FIND_OUTSIDE(width)                                                                 \
    static size_t find_outside_##width(const uint8_t *indices, size_t n, size_t length,            \
                                       bool is_signed_type) {                                      \
        return find_outside(indices, n, length, is_signed_type, width);                            \
    }

DEFINE_FIND_OUTSIDE(1)
DEFINE_FIND_OUTSIDE(2)
DEFINE_FIND_OUTSIDE(4)
DEFINE_FIND_OUTSIDE(8)

INLINE void widen_from(uint8_t *dst, const uint8_t *src, size_t n, bool is_signed_type,
                       size_t width, size_t src_width) {
    /* Flipping the sign bit and subtracting it again extends it. */
    const uint64_t sign = is_signed_type ? get_sign_bit(src_width) : 0;
    size_t i = 0;
    if (src_width >= width)
        unreachable();
    for (; width == 4 && i + VEC_BYTES / 4 <= n; i += VEC_BYTES / 4) {
        vec_u32 lanes = (vec_u32)vec_load_widened(src + i * src_width, src_width, 4);
        vec_store(dst + i * 4, (vec)((lanes ^ (uint32_t)sign) - (uint32_t)sign));
    }
    for (; i < n; i++)
        store_lane(dst + i * width, (load_lane(src + i * src_width, src_width) ^ sign) - sign,
                   width);
}

static void widen(uint8_t *dst, size_t width, const uint8_t *src, size_t n,
                  const struct index_rule *rule) {
    if (width == rule->width)
        memcpy(dst, src, n * width);
    else if (width == 4)
        WITH_LANE_SIZE(rule->width, widen_from, dst, src, n, rule->is_signed, 4);
    else
        WITH_LANE_SIZE(rule->width, widen_from, dst, src, n, rule->is_signed, 8);
    if (n % WORD_BITS)
        memset(dst + n * width, 0, -n % WORD_BITS * width);
}

/* The high half of each 32-bit lane's product with `factor`. */
INLINE vec multiply_high(vec x, uint32_t factor) {
    const vec_u64 words = (vec_u64)x;
    return (vec)((words & UINT32_MAX) * factor >> 32 | (words >> 32) * factor >> 32 << 32);
}

/* The same for 64-bit lanes. */
INLINE vec multiply_high_words(vec x, uint64_t factor) {
    const vec_u64 low = (vec_u64)x & UINT32_MAX;
    const vec_u64 high = (vec_u64)x >> 32;
    const vec_u64 middle = high * (factor & UINT32_MAX) + (low * (factor & UINT32_MAX) >> 32);
    const vec_u64 carry = low * (factor >> 32) + (middle & UINT32_MAX);
    return (vec)(high * (factor >> 32) + (middle >> 32) + (carry >> 32));
}

/* An index_rule in every lane. The length leaves the top bit of a lane clear. */
struct lane_rule {
    vec length, last;
    vec sign;            /* the top bit, if the indices are signed */
    uint64_t reciprocal; /* of the length, as a fraction that fills a lane, rounded down */
};

INLINE vec get_remainders(vec x, const struct lane_rule *rule, size_t width) {
    const vec quotients = width == 4 ? multiply_high(x, (uint32_t)rule->reciprocal)
                                     : multiply_high_words(x, rule->reciprocal);
    x = subtract_lanes(
        x, vec_combine(quotients, rule->length, TYPED_OP(get_signed_type(width), SIMDC_MUL)),
        width);
    /* A quotient is at most 1 too small. */
    return vec_blend(is_above(x, rule->last, width), subtract_lanes(x, rule->length, width), x,
                     width);
}

INLINE vec apply_bounds(vec x, const struct lane_rule *rule, uint32_t bounds, size_t width) {
    const vec_mask is_negative = vec_less(x & rule->sign, (vec){}, get_signed_type(width));
    switch (bounds) {
    case SIMDC_FROM_END: return vec_blend(is_negative, vec_add(x, rule->length, width), x, width);
    case SIMDC_CLAMP:
        x = vec_blend(is_negative, (vec){}, x, width);
        return vec_blend(is_above(x, rule->last, width), rule->last, x, width);
    case SIMDC_WRAP:
        /* A negative index is as far from the end as its complement is from the start. */
        x = get_remainders(vec_blend(is_negative, ~x, x, width), rule, width);
        return vec_blend(is_negative, subtract_lanes(rule->last, x, width), x, width);
    default: return x;
    }
}

/* As SIMDC_WRAP in apply_bounds. Below eight lanes, scalar multiplications are faster. */
INLINE bool wrap_singly(uint8_t *indices, size_t n, const struct index_rule *rule, size_t width) {
    const uint64_t length = rule->length;
    const uint64_t reciprocal = get_unsigned_max(width) / length;
    const uint64_t is_signed_type = rule->is_signed;
    for (size_t i = 0; i < n; i++, indices += width) {
        uint64_t x = load_lane(indices, width);
        const uint64_t flip = -(x >> (8 * width - 1) & is_signed_type);
        x = (x ^ flip) & get_unsigned_max(width);
#ifdef __SIZEOF_INT128__
        x -= length *
             (width == 4 ? x * reciprocal >> 32 : (uint64_t)((__uint128_t)x * reciprocal >> 64));
#else
        x -= length * (width == 4 ? x * reciprocal >> 32 : x / length);
#endif
        x = x < length ? x : x - length;
        store_lane(indices, (x ^ flip) + (length & flip), width);
    }
    return true;
}

INLINE bool resolve_by_bounds(uint8_t *indices, size_t n, const struct index_rule *rule,
                              uint8_t *invalid_bits, uint32_t bounds, size_t width) {
    if (bounds == SIMDC_WRAP && VEC_BYTES / width < 8)
        return wrap_singly(indices, n, rule, width);
    const struct lane_rule lanes = {
        vec_splat(rule->length, width), vec_splat(rule->length - 1, width),
        vec_splat(rule->is_signed ? get_sign_bit(width) : 0, width),
        bounds == SIMDC_WRAP ? get_unsigned_max(width) / rule->length : 0};
    uint64_t any_invalid = 0;
    for (size_t word = 0; word < count_bitmap_words(n); word++) {
        uint64_t invalid = 0;
        for (size_t i = 0; i < WORD_BITS; i += VEC_BYTES / width, indices += VEC_BYTES) {
            vec x = apply_bounds(vec_load(indices), &lanes, bounds, width);
            if (bounds != SIMDC_WRAP && bounds != SIMDC_CLAMP) {
                const vec_mask is_invalid = is_above(x, lanes.last, width);
                x = vec_blend(is_invalid, (vec){}, x, width);
                invalid |= vec_mask_to_bits(is_invalid, width) << i;
            }
            vec_store(indices, x);
        }
        store_word(invalid_bits, word, invalid);
        any_invalid |= invalid;
    }
    return !any_invalid;
}

INLINE bool resolve_by_width(uint8_t *indices, size_t n, const struct index_rule *rule,
                             uint8_t *invalid_bits, size_t width) {
    switch (rule->bounds) {
    case SIMDC_FROM_END:
        return resolve_by_bounds(indices, n, rule, invalid_bits, SIMDC_FROM_END, width);
    case SIMDC_WRAP: return resolve_by_bounds(indices, n, rule, invalid_bits, SIMDC_WRAP, width);
    case SIMDC_CLAMP: return resolve_by_bounds(indices, n, rule, invalid_bits, SIMDC_CLAMP, width);
    default: return resolve_by_bounds(indices, n, rule, invalid_bits, SIMDC_CHECK, width);
    }
}

static bool resolve(uint8_t *indices, size_t width, size_t n, const struct index_rule *rule,
                    uint8_t *invalid_bits) {
    return WITH_WIDTH(width, resolve_by_width, indices, n, rule, invalid_bits);
}

DEFINE_KERNELS(resolve) = {
    {find_outside_1, find_outside_2, find_outside_4, find_outside_8},
    widen,
    resolve,
};
