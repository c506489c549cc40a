/* Facts about the element types and ops of the public header. */
#pragma once

#include "common/base.h"

INLINE bool is_numeric(uint32_t type) {
    return type >= SIMDC_U8 && type <= SIMDC_F64;
}

INLINE bool is_integer(uint32_t type) {
    return type >= SIMDC_U8 && type <= SIMDC_I64;
}

INLINE bool is_float(uint32_t type) {
    return type == SIMDC_F32 || type == SIMDC_F64;
}

INLINE bool is_signed(uint32_t type) {
    return is_integer(type) && (type - SIMDC_U8) % 2 == 1;
}

INLINE size_t get_type_size(uint32_t type) {
    /* One hex digit for each type, from the right. */
    return (size_t)(UINT64_C(0x8488442211) >> (type - SIMDC_U8) * 4 & 15);
}

/* The sizes that are the lanes of a vector. */
INLINE bool is_lane_size(size_t size) {
    return size == 1 || size == 2 || size == 4 || size == 8;
}

/* Calls an INLINE function with a lane size as its last argument, and as a literal. */
#define WITH_LANE_SIZE(size, function, ...)                                                        \
    ((size) == 1   ? function(__VA_ARGS__, 1)                                                      \
     : (size) == 2 ? function(__VA_ARGS__, 2)                                                      \
     : (size) == 4 ? function(__VA_ARGS__, 4)                                                      \
                   : function(__VA_ARGS__, 8))

/* The sizes that vectors hold a whole number of. */
INLINE bool is_vector_size(size_t size) {
    return is_lane_size(size) || size == 16;
}

/* As WITH_LANE_SIZE, for those. */
#define WITH_VECTOR_SIZE(size, function, ...)                                                      \
    ((size) == 16 ? function(__VA_ARGS__, 16) : WITH_LANE_SIZE(size, function, __VA_ARGS__))

/* The largest of those that divides `size`. An element of an odd size is several such lanes. */
INLINE size_t get_vector_lane_size(size_t size) {
    return min_size(size & -size, 16);
}

/* Whether all those lanes of an element are equal, as they are in zero. */
INLINE bool has_equal_lanes(const uint8_t *element, size_t size) {
    const size_t lane_size = get_vector_lane_size(size);
    return size == lane_size || !memcmp(element, element + lane_size, size - lane_size);
}

INLINE uint32_t get_signed_type(size_t size) {
    return SIMDC_I8 + 2 * (uint32_t)__builtin_ctzll(size);
}

INLINE uint64_t get_sign_bit(size_t size) {
    return UINT64_C(1) << (8 * size - 1);
}

INLINE uint64_t get_unsigned_max(size_t size) {
    return 2 * get_sign_bit(size) - 1;
}

INLINE bool is_bitwise(uint32_t op) {
    return op == SIMDC_AND || op == SIMDC_OR || op == SIMDC_XOR;
}

INLINE bool supports_op(uint32_t op, uint32_t type) {
    return op >= SIMDC_ADD && op <= SIMDC_SUB &&
           (is_integer(type) || (is_float(type) && !is_bitwise(op)));
}

/* Any value of a lane size, in the machine's byte order. */
union lane {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
};

/* Bits as a value of a type of 4 or 8 bytes. */
INLINE union lane make_lane(uint64_t bits, uint32_t type) {
    return get_type_size(type) == 4 ? (union lane){.u32 = (uint32_t)bits}
                                    : (union lane){.u64 = bits};
}

/* The bits of an unaligned value, zero-extended. */
INLINE uint64_t load_lane(const void *from, size_t size) {
    union lane lane;
    switch (size) {
    case 1: memcpy(&lane, from, 1); return lane.u8;
    case 2: memcpy(&lane, from, 2); return lane.u16;
    case 4: memcpy(&lane, from, 4); return lane.u32;
    default: memcpy(&lane, from, 8); return lane.u64;
    }
}

INLINE void store_lane(void *to, uint64_t value, size_t size) {
    switch (size) {
    case 1: memcpy(to, &(uint8_t){(uint8_t)value}, 1); break;
    case 2: memcpy(to, &(uint16_t){(uint16_t)value}, 2); break;
    case 4: memcpy(to, &(uint32_t){(uint32_t)value}, 4); break;
    default: memcpy(to, &value, 8); break;
    }
}
