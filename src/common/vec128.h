/* Sixteen bytes in a register, at any alignment and on any ISA. */
#pragma once

#include "common/base.h"

typedef uint8_t vec128 __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint16_t vec128_u16 __attribute__((vector_size(16)));
typedef uint32_t vec128_u32 __attribute__((vector_size(16)));
typedef uint64_t vec128_u64 __attribute__((vector_size(16)));

/* A chunk that is built in memory would stall the load that follows. */
INLINE vec128 insert_lane(vec128 chunk, size_t lane, uint64_t value, size_t size) {
    vec128_u16 u16 = (vec128_u16)chunk;
    vec128_u32 u32 = (vec128_u32)chunk;
    vec128_u64 u64 = (vec128_u64)chunk;
    switch (size) {
    case 1: chunk[lane] = (uint8_t)value; return chunk;
    case 2: u16[lane] = (uint16_t)value; return (vec128)u16;
    case 4: u32[lane] = (uint32_t)value; return (vec128)u32;
    default: u64[lane] = value; return (vec128)u64;
    }
}
