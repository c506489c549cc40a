#include "kernels/elementwise/blend.h"

#include "kernels/elementwise/masked_loop.h"

INLINE vec compute_lanes(vec_mask selected, vec first, vec second,
                         struct lane_operation operation) {
    return vec_blend(selected, second, first, min_size(operation.size, 8));
}

INLINE void blend(uint8_t *dst, struct operand if_true, struct operand if_false,
                  const uint8_t *bits, size_t n, size_t size) {
    vec buffers[2][4];
    const struct vector_input first = make_vector_input(if_false, buffers[0], size);
    const struct vector_input second = make_vector_input(if_true, buffers[1], size);
    const struct lane_operation operation = {size};
    if (n * size % VEC_BYTES) {
        const struct partial_vector tail = load_partial_vector(first, second, bits, n, size);
        vec_store_partial(
            dst + tail.offset,
            compute_lanes(make_lane_mask(tail.bits, 0, size), tail.first, tail.second, operation),
            tail.bytes);
    }
    run_vectors(dst, first, second, bits, n * size / VEC_BYTES, operation);
}

#define DEFINE_SIZE(size)                                                                          \
    static void blend_##size(uint8_t *dst, struct operand if_true, const struct operand *if_false, \
                             const uint8_t *bits, size_t n) {                                      \
        blend(dst, if_true, *if_false, bits, n, size);                                             \
    }
DEFINE_SIZE(1)
DEFINE_SIZE(2)
DEFINE_SIZE(4)
DEFINE_SIZE(8)
DEFINE_SIZE(16)

DEFINE_KERNELS(blend) = {
    {[1] = blend_1, [2] = blend_2, [4] = blend_4, [8] = blend_8, [16] = blend_16},
    HAS_BYTE_SHUFFLE,
};
