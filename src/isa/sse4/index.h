#pragma once

#include "isa/x86/index_common.h"

#define LOOKUP_BYTES 128
#define LOOKUP_CHUNK_BYTES 16
#define LANE_LOOKUP_BYTES 0

INLINE vec reorder_packed_bytes(vec bytes, size_t, size_t) {
    return bytes;
}
