#include "support/numbers.h"

#include <math.h>
#include <string.h>

size_t get_type_size(uint32_t type) {
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return sizes[type - SIMDC_U8];
}

#define LOAD(type, src) (*(type *)memcpy(&(type){}, src, sizeof(type)))
#define STORE(type, dst, value) memcpy(dst, &(type){(type)(value)}, sizeof(type))

uint64_t load_unsigned(const void *src, size_t size) {
    switch (size) {
    case 1: return LOAD(uint8_t, src);
    case 2: return LOAD(uint16_t, src);
    case 4: return LOAD(uint32_t, src);
    default: return LOAD(uint64_t, src);
    }
}

void store_unsigned(void *dst, size_t size, uint64_t bits) {
    switch (size) {
    case 1: STORE(uint8_t, dst, bits); break;
    case 2: STORE(uint16_t, dst, bits); break;
    case 4: STORE(uint32_t, dst, bits); break;
    default: STORE(uint64_t, dst, bits); break;
    }
}

int64_t load_signed(const void *src, size_t size) {
    switch (size) {
    case 1: return LOAD(int8_t, src);
    case 2: return LOAD(int16_t, src);
    case 4: return LOAD(int32_t, src);
    default: return LOAD(int64_t, src);
    }
}

double load_float(const void *src, uint32_t type) {
    return type == SIMDC_F32 ? LOAD(float, src) : LOAD(double, src);
}

bool get_bit(const void *bitmap, size_t i) {
    return ((const uint8_t *)bitmap)[i / 8] >> i % 8 & 1;
}

void set_bit(void *bitmap, size_t i, bool value) {
    uint8_t *byte = (uint8_t *)bitmap + i / 8;
    *byte = (uint8_t)((*byte & ~(1U << i % 8)) | (unsigned)value << i % 8);
}

#define COMPARE(a, relation, b)                                                                    \
    ((relation) == SIMDC_EQ   ? (a) == (b)                                                         \
     : (relation) == SIMDC_LT ? (a) < (b)                                                          \
     : (relation) == SIMDC_LE ? (a) <= (b)                                                         \
     : (relation) == SIMDC_GT ? (a) > (b)                                                          \
     : (relation) == SIMDC_GE ? (a) >= (b)                                                         \
                              : (a) != (b))

bool compare_values(uint32_t type, const void *a, uint32_t relation, const void *b) {
    size_t size = get_type_size(type);
    if (type == SIMDC_F32 || type == SIMDC_F64)
        return COMPARE(load_float(a, type), relation, load_float(b, type));
    if (type == SIMDC_I8 || type == SIMDC_I16 || type == SIMDC_I32 || type == SIMDC_I64)
        return COMPARE(load_signed(a, size), relation, load_signed(b, size));
    return COMPARE(load_unsigned(a, size), relation, load_unsigned(b, size));
}

/* Rounding a double sum, difference or product to float gives the exact float result. */
static double combine_floats(double a, uint32_t op, double b) {
    bool a_is_lower = isless(a, b) || (a == b && signbit(a));
    switch (op) {
    case SIMDC_ADD: return a + b;
    case SIMDC_SUB: return a - b;
    case SIMDC_MUL: return a * b;
    default: return isnan(a) || isnan(b) ? NAN : a_is_lower == (op == SIMDC_MIN) ? a : b;
    }
}

static uint64_t combine_integers(uint32_t type, const void *a, uint32_t op, const void *b) {
    uint64_t x = load_unsigned(a, get_type_size(type));
    uint64_t y = load_unsigned(b, get_type_size(type));
    switch (op) {
    case SIMDC_ADD: return x + y;
    case SIMDC_SUB: return x - y;
    case SIMDC_MUL: return x * y;
    case SIMDC_AND: return x & y;
    case SIMDC_OR: return x | y;
    case SIMDC_XOR: return x ^ y;
    default: return compare_values(type, a, op == SIMDC_MIN ? SIMDC_LT : SIMDC_GT, b) ? x : y;
    }
}

void combine_values(uint32_t type, void *result, const void *a, uint32_t op, const void *b) {
    if (type == SIMDC_F32)
        STORE(float, result, combine_floats(load_float(a, type), op, load_float(b, type)));
    else if (type == SIMDC_F64)
        STORE(double, result, combine_floats(load_float(a, type), op, load_float(b, type)));
    else
        store_unsigned(result, get_type_size(type), combine_integers(type, a, op, b));
}

bool is_same_value(uint32_t type, const void *a, const void *b) {
    return !memcmp(a, b, get_type_size(type)) ||
           (type >= SIMDC_F32 && isnan(load_float(a, type)) && isnan(load_float(b, type)));
}
