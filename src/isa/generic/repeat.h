#pragma once

#include <primitives.h>

/* Repeats one element of a vector size across a vector. */
INLINE vec vec_load_repeated(const uint8_t *element, size_t size) {
    return size == 16 ? vec_load_table(element) : vec_splat(load_lane(element, size), size);
}
