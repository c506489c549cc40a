#include "kernels/compaction/compress_if.h"

#include "kernels/bitmap/vector_predicate.h"
#include "kernels/compaction/compress_lanes.h"

#if HAS_BYTE_SHUFFLE
INLINE uint8_t *compress_if(uint8_t *dst, const uint8_t *src, const uint8_t *values, size_t n,
                            const struct predicate *predicate, size_t size, struct shape shape) {
    const size_t value_size = get_type_size(shape.type);
    /* The lanes that are compressed at a time, and those that are evaluated at a time. */
    const size_t compressed = max_size(VEC_BYTES / size, COMPRESS_LANES(size));
    const size_t lanes = max_size(VEC_BYTES / value_size, compressed);
    const size_t step = min_size(max_size(4 * VEC_BYTES / size, lanes), WORD_BITS);
    const struct vector_predicate constants = load_predicate(predicate, shape);
    const uint64_t flip = predicate->is_inverted ? make_low_mask(lanes) : 0;
    for (const uint8_t *end = src + n * size; src < end; values += step * value_size) {
        UNROLLED
        for (size_t i = 0; i < step; i += lanes) {
            uint64_t bits = flip;
            UNROLLED
            for (size_t j = 0; j < lanes; j += VEC_BYTES / value_size)
                bits ^= vec_mask_to_bits(vec_evaluate_at(constants, values, nullptr,
                                                         (i + j) * value_size, shape),
                                         value_size)
                        << j;
            /* This spares each vector a second truncation of its bits. */
            if (bits > make_low_mask(lanes))
                unreachable();
            UNROLLED
            for (size_t j = 0; j < lanes; j += compressed, src += compressed * size) {
                prefetch_lines(dst, src, size);
                dst = compress_lanes(dst, src, bits >> j, compressed, size);
            }
        }
    }
    return dst;
}

#define DEFINE_KERNEL(name, size, shape)                                                           \
    static uint8_t *name(uint8_t *dst, const uint8_t *src, const uint8_t *values, size_t n,        \
                         const struct predicate *predicate, size_t) {                              \
        return compress_if(dst, src, values, n, predicate, size, shape);                           \
    }

#define DEFINE_SAME_SIZE(kind, type)                                                               \
    DEFINE_KERNEL(compress_if_##kind##_##type, get_type_size(SIMDC_##type), MAKE_SHAPE(kind, type))
FOR_EACH_UNARY_SHAPE(DEFINE_SAME_SIZE)
DEFINE_KERNEL(compress_2_by_bytes, 2, MAKE_SHAPE(GREATER, I8))
DEFINE_KERNEL(compress_4_by_bytes, 4, MAKE_SHAPE(GREATER, I8))
DEFINE_KERNEL(compress_8_by_bytes, 8, MAKE_SHAPE(GREATER, I8))

#define LIST_SAME_SIZE(kind, type) compress_if_##kind##_##type,
DEFINE_KERNELS(compress_if) = {
    {FOR_EACH_UNARY_SHAPE(LIST_SAME_SIZE)},
    {[2] = compress_2_by_bytes, [4] = compress_4_by_bytes, [8] = compress_8_by_bytes},
};
#else
DEFINE_KERNELS(compress_if) = {};
#endif
