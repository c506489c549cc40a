#pragma once

#include "platform/compiler.h"

#include <stdint.h>

#define IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* Each converts between the machine's byte order and little-endian, in either direction. */
INLINE uint32_t convert_le32(uint32_t value) {
    return IS_BIG_ENDIAN ? __builtin_bswap32(value) : value;
}

INLINE uint64_t convert_le64(uint64_t value) {
    return IS_BIG_ENDIAN ? __builtin_bswap64(value) : value;
}
