/* The oracle's arithmetic: one value at a time, in scalar C, independent of the library. */
#pragma once

#include <simdcompact.h>

size_t get_type_size(uint32_t type);

uint64_t load_unsigned(const void *src, size_t size);
void store_unsigned(void *dst, size_t size, uint64_t bits);
int64_t load_signed(const void *src, size_t size);
double load_float(const void *src, uint32_t type);

bool get_bit(const void *bitmap, size_t i);
void set_bit(void *bitmap, size_t i, bool value);

/* `relation` is one of the six comparisons. */
bool compare_values(uint32_t type, const void *a, uint32_t relation, const void *b);

/* *result = *a OP *b. `result` may alias `a` or `b`. */
void combine_values(uint32_t type, void *result, const void *a, uint32_t op, const void *b);

/* Whether two values have the same bits, or are both NaN. */
bool is_same_value(uint32_t type, const void *a, const void *b);
