#pragma once

#include "common/base.h"

/* Packs `n` elements of a lane size that are `stride` bytes apart. */
HIDDEN void simdc_pack_lanes(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, size_t n,
                             size_t size);
