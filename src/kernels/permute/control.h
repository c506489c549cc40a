/* Building shuffle control vectors at run time. */
#pragma once

#include "common/tables.h"

#include <permute.h>

/* Repeats the first `width` bytes of `table` across a vector. */
INLINE vec load_repeated_table(const uint8_t *table, size_t width) {
    return width == LANE128_BYTES ? vec_load_table(table) : vec_load(table);
}

/* Each byte's index within its `width` bytes. */
INLINE vec get_positions(size_t width) {
    return vec_byte_indices() % (uint8_t)width;
}

/* Those indices divided by `divisor`, which is 1 to 64. */
INLINE vec divide_positions(size_t width, size_t divisor) {
    return load_repeated_table(simdc_tables.quotients[divisor], width);
}

/* Multiplies each byte. A product above 255 also makes the next byte unspecified. */
INLINE vec multiply_bytes(vec bytes, size_t factor) {
    return (vec)((vec_u16)bytes * (uint16_t)factor);
}
