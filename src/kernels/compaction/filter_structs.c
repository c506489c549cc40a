#include "kernels/compaction/filter_structs.h"

#include "common/copy.h"

/* The float comparisons are quiet. */
INLINE bool evaluate_scalar(const struct predicate *predicate, uint64_t value, struct shape shape) {
    const size_t size = get_type_size(shape.type);
    /* An unsigned comparison gives its mask in one instruction. */
    if (!is_float(shape.type))
        return ((predicate->limit ^ get_sign_bit(size)) & get_unsigned_max(size)) <
               ((value + (predicate->bias ^ get_sign_bit(size))) & get_unsigned_max(size));
    const bool is_interval = shape.kind == PREDICATE_INTERVAL;
    const union lane x = make_lane(is_interval ? value : value + predicate->bias, shape.type);
    const union lane low = make_lane(predicate->low, shape.type);
    const union lane high = make_lane(predicate->high, shape.type);
    if (shape.type == SIMDC_F32)
        return is_interval
                   ? __builtin_islessequal(low.f32, x.f32) & __builtin_islessequal(x.f32, high.f32)
                   : __builtin_isgreater(x.f32, high.f32);
    return is_interval
               ? __builtin_islessequal(low.f64, x.f64) & __builtin_islessequal(x.f64, high.f64)
               : __builtin_isgreater(x.f64, high.f64);
}

/* Every struct is copied, and the next one overwrites one that fails. */
INLINE uint8_t *copy_passing(uint8_t *dst, const uint8_t *src, const uint8_t *values, size_t n,
                             struct predicate predicate, struct shape shape,
                             struct copy_widths widths) {
    const size_t flip = make_opaque_mask(predicate.is_inverted);
    const size_t size = widths.size;
    for (const uint8_t *end = src + n * size; src < end; src += 4 * size, values += 4 * size) {
        UNROLLED
        for (size_t i = 0; i < 4; i++) {
            const uint64_t value = load_lane(values + i * size, get_type_size(shape.type));
            copy_element(dst, src + i * size, widths);
            dst += size & (flip ^ -(size_t)evaluate_scalar(&predicate, value, shape));
        }
    }
    return dst;
}

INLINE uint8_t *compress_by_member(uint8_t *dst, const uint8_t *src, const uint8_t *values,
                                   size_t n, const struct predicate *predicate, size_t size,
                                   struct shape shape) {
#define COPY_PASSING(size, width)                                                                  \
    copy_passing(dst, src, values, n, *predicate, shape, make_copy_widths(size, width))
    return size == 12  ? copy_passing(dst, src, values, n, *predicate, shape, make_triple_widths(4))
           : size < 16 ? COPY_PASSING(size, 8)
           : size == 16 ? COPY_PASSING(16, 16)
           : size < 32  ? COPY_PASSING(size, 16)
           : size == 32 ? COPY_PASSING(32, 32)
                        : COPY_PASSING(size, 32);
}

#define DEFINE_BY_MEMBER(kind, type)                                                               \
    static uint8_t *by_member_##kind##_##type(uint8_t *dst, const uint8_t *src,                    \
                                              const uint8_t *values, size_t n,                     \
                                              const struct predicate *predicate, size_t size) {    \
        return compress_by_member(dst, src, values, n, predicate, size, MAKE_SHAPE(kind, type));   \
    }
#define FOR_EACH_MEMBER_SHAPE(X)                                                                   \
    FOR_EACH_NUMERIC_SHAPE(X, GREATER) FOR_EACH_FLOAT_SHAPE(X, INTERVAL)
FOR_EACH_MEMBER_SHAPE(DEFINE_BY_MEMBER)

#define LIST_BY_MEMBER(kind, type) by_member_##kind##_##type,
DEFINE_KERNELS(filter_structs) = {{FOR_EACH_MEMBER_SHAPE(LIST_BY_MEMBER)}};
