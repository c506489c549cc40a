/* Lookup tables, indexed by mask bits. tables.py generates them. */
#pragma once

#include "common/base.h"

/* compress_LxU and expand_LxU are shuffle indices for L lanes of U units each. A unit is a byte to
 * a byte shuffle and four bytes to a 32-bit one. Lanes that expansion leaves alone hold 0x80. */
struct tables {
    alignas(CACHE_LINE) uint8_t bit_counts[256];
    uint8_t ranks[256][8];            /* set bits below each bit */
    uint16_t positions[256][8];       /* where the set bits are */
    uint32_t repeated_nibbles[8][16]; /* each bit, so many times */
    uint8_t compress_8x1[256][8], expand_8x1[256][8];
    uint8_t compress_8x2[256][16], expand_8x2[256][16];
    uint8_t compress_4x2[16][8], expand_4x2[16][8];
    uint8_t compress_4x4[16][16], expand_4x4[16][16];
    uint8_t compress_4x8[16][32], expand_4x8[16][32];
    uint8_t compress_2x8[4][16], expand_2x8[4][16];
    uint8_t compress_2x4[4][8], expand_2x4[4][8];
    uint8_t quotients[65][65]; /* quotients[divisor][dividend] */
};

extern const struct tables simdc_tables HIDDEN;
