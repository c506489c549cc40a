#include "kernels/elementwise/apply.h"

#include "kernels/arithmetic.h"
#include "kernels/elementwise/masked_loop.h"

/* The constant is that of get_canonical_xor. */
INLINE vec compute_lanes(vec_mask selected, vec first, vec second,
                         struct lane_operation operation) {
    const size_t size = operation.size;
    vec left = first ^ operation.constant;
    vec right = second ^ operation.constant;
    /* No op raises an exception for two zeros. */
    if (is_float(operation.typed_op.type)) {
        left = vec_blend(selected, left, (vec){}, size);
        right = vec_blend(selected, right, (vec){}, size);
    }
    return vec_blend(selected, vec_combine(left, right, operation.typed_op) ^ operation.constant,
                     first, size);
}

INLINE void apply_typed(uint8_t *dst, const struct apply_inputs *inputs, const uint8_t *bits,
                        size_t vector_count, struct typed_op typed_op) {
    const size_t size = get_type_size(typed_op.type);
    const vec constant = vec_splat(get_canonical_xor(typed_op, inputs->type, inputs->op), size);
    vec buffer[4];
    run_vectors(dst, (struct vector_input){inputs->values, SIZE_MAX},
                make_vector_input(inputs->src, buffer, size), bits, vector_count,
                (struct lane_operation){size, typed_op, constant});
}

NOINLINE static void apply_vectors(uint8_t *dst, const struct apply_inputs *inputs,
                                   const uint8_t *bits, size_t vector_count) {
    WITH_CANONICAL_OP(inputs->type, inputs->op, apply_typed, dst, inputs, bits, vector_count);
}

/* The partial vector goes through the same loop, from copies. */
NOINLINE static void apply_with_tail(uint8_t *dst, const struct apply_inputs *inputs,
                                     const uint8_t *bits, size_t n, size_t size) {
    vec buffer[4];
    struct partial_vector tail =
        load_partial_vector((struct vector_input){inputs->values, SIZE_MAX},
                            make_vector_input(inputs->src, buffer, size), bits, n, size);
    const struct apply_inputs copies = {(const uint8_t *)&tail.first,
                                        {(const uint8_t *)&tail.second, size},
                                        inputs->type,
                                        inputs->op};
    uint8_t tail_bits[WORD_BYTES];
    store_word(tail_bits, 0, tail.bits);
    apply_vectors((uint8_t *)&tail.first, &copies, tail_bits, 1);
    vec_store_partial(dst + tail.offset, tail.first, tail.bytes);
    if (tail.offset)
        apply_vectors(dst, inputs, bits, tail.offset / VEC_BYTES);
}

static void apply(uint8_t *dst, const struct apply_inputs *inputs, const uint8_t *bits, size_t n) {
    const size_t size = get_type_size(inputs->type);
    if (n * size % VEC_BYTES)
        apply_with_tail(dst, inputs, bits, n, size);
    else
        apply_vectors(dst, inputs, bits, n * size / VEC_BYTES);
}

DEFINE_KERNELS(apply) = {apply};
