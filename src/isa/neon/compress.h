/* TBL looks up in two registers as well, which halves the instructions for 8-byte elements. */
#pragma once

#include <primitives.h>

#define PAIRED_SIZE 0
#define HAS_DOUBLE_VECTORS 1

INLINE void compress_double(uint8_t *dst, const uint8_t *src, uint64_t bits) {
    const uint8x16x2_t lanes = vld1q_u8_x2(src);
    const uint8_t *row = simdc_tables.compress_4x8[bits];
    vec low = vqtbl2q_u8(lanes, vec_load(row));
    vec high = vqtbl2q_u8(lanes, vec_load(row + VEC_BYTES));
    vec_store(dst, low);
    vec_store(dst + VEC_BYTES, high);
}

INLINE void expand_double(uint8_t *dst, const uint8_t *src, const uint8_t *others, uint64_t bits) {
    const uint8x16x2_t lanes = vld1q_u8_x2(src);
    const uint8_t *row = simdc_tables.expand_4x8[bits];
    vec low = vqtbx2q_u8(vec_load(others), lanes, vec_load(row));
    vec high = vqtbx2q_u8(vec_load(others + VEC_BYTES), lanes, vec_load(row + VEC_BYTES));
    vec_store(dst, low);
    vec_store(dst + VEC_BYTES, high);
}

#include "isa/generic/compress128.h"
