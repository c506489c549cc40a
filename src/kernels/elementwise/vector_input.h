/* The inputs of loops that take four vectors at a step. */
#pragma once

#include "common/operand.h"

#include <repeat.h>

static constexpr size_t STEP_BYTES = 4 * VEC_BYTES;

/* Byte i is at data + (i & offset_mask): in an array, or in one step's worth that is reused. */
struct vector_input {
    const uint8_t *data;
    size_t offset_mask;
};

INLINE const uint8_t *get_input_address(struct vector_input input, size_t offset) {
    return input.data + (offset & input.offset_mask);
}

/* A scalar operand of a vector size is repeated into `buffer`. */
INLINE struct vector_input make_vector_input(struct operand operand, vec buffer[4], size_t size) {
    if (operand.stride)
        return (struct vector_input){operand.data, SIZE_MAX};
    buffer[0] = buffer[1] = buffer[2] = buffer[3] = vec_load_repeated(operand.data, size);
    return (struct vector_input){(const uint8_t *)buffer, 0};
}
