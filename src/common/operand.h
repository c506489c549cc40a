#pragma once

#include "common/base.h"

/* An input that is an array, or one element that is broadcast. */
struct operand {
    const uint8_t *data;
    size_t stride; /* the element size, or 0 */
};

INLINE struct operand make_operand(const void *data, size_t size, bool is_scalar) {
    return (struct operand){data, is_scalar ? 0 : size};
}

INLINE struct operand advance_operand(struct operand operand, size_t count) {
    return (struct operand){operand.data + count * operand.stride, operand.stride};
}
