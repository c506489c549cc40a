/* Storing single elements of any size at the positions that a mask selects. */
#pragma once

#include "common/operand.h"

/* dst[positions[i]] = src[i] */
HIDDEN void simdc_patch_from_packed(uint8_t *dst, const uint8_t *src, const uint16_t *positions,
                                    size_t count, size_t size);

/* dst[positions[i]] = src[positions[i]] */
HIDDEN void simdc_patch_from_operand(uint8_t *dst, struct operand src, const uint16_t *positions,
                                     size_t count, size_t size);
