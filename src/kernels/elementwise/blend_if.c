#include "kernels/elementwise/blend_if.h"

#include "kernels/bitmap/vector_predicate.h"
#include "kernels/elementwise/vector_input.h"

INLINE void blend_if(uint8_t *dst, const struct blend_if_inputs *inputs, size_t bytes,
                     const struct predicate *predicate, struct shape shape) {
    const size_t size = get_type_size(shape.type);
    const struct vector_predicate constants = load_predicate(predicate, shape);
    const bool is_inverted = predicate->is_inverted;
    vec buffers[2][4];
    const struct vector_input if_passed =
        make_vector_input(is_inverted ? inputs->if_false : inputs->if_true, buffers[0], size);
    const struct vector_input if_failed =
        make_vector_input(is_inverted ? inputs->if_true : inputs->if_false, buffers[1], size);
    const uint8_t *a = inputs->a;
    const uint8_t *b = inputs->b;
    for (size_t offset = 0; offset < bytes; offset += STEP_BYTES) {
        const uint8_t *passed = get_input_address(if_passed, offset);
        const uint8_t *failed = get_input_address(if_failed, offset);
        UNROLLED
        for (size_t i = 0; i < STEP_BYTES; i += VEC_BYTES)
            vec_store(dst + offset + i,
                      vec_blend(vec_evaluate_at(constants, a, b, offset + i, shape),
                                vec_load_once(passed + i), vec_load(failed + i), size));
    }
}

#define DEFINE_KERNEL(kind, type)                                                                  \
    static void blend_if_##kind##_##type(uint8_t *dst, const struct blend_if_inputs *inputs,       \
                                         size_t bytes, const struct predicate *predicate) {        \
        blend_if(dst, inputs, bytes, predicate, MAKE_SHAPE(kind, type));                           \
    }
FOR_EACH_SHAPE(DEFINE_KERNEL)

#define LIST_KERNEL(kind, type) blend_if_##kind##_##type,
DEFINE_KERNELS(blend_if) = {{FOR_EACH_SHAPE(LIST_KERNEL)}};
