/* An element of an odd size is a few lanes of a vector size, each with a copy of its mask bit. */
#pragma once

#include "common/block_limits.h"

static constexpr size_t MAX_ELEMENT_LANES = 7;
static constexpr size_t REPEATED_BITMAP_BYTES = MAX_ELEMENT_LANES * BLOCK_BITMAP_BYTES + WORD_BYTES;

/* Writes each bit of a padded bitmap of up to BLOCK_LENGTH bits `times` times, and pads the result.
 */
HIDDEN void simdc_repeat_bits(uint8_t dst[REPEATED_BITMAP_BYTES], const uint8_t *bits, size_t n,
                              size_t times);
