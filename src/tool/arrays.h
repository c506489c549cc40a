/* Arrays for `check` and `bench`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The array is valid until free_all_arrays. Exits if the allocation fails. */
void *allocate_zeroed(size_t bytes);

/* As allocate_zeroed, but filled with pseudorandom bytes from a fixed seed. */
void *allocate_random(size_t bytes);

void free_all_arrays(void);

/* Element `i` of an array of unsigned integers of 1, 2, 4 or 8 bytes. */
uint64_t load_element(const void *array, size_t i, size_t size);
void store_element(void *array, size_t i, size_t size, uint64_t value);

/* The offset of the first byte that differs, or `bytes` if the arrays are equal. */
size_t find_mismatch(const uint8_t *actual, const uint8_t *expected, size_t bytes);
