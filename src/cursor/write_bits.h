#pragma once

#include "common/base.h"

/* Writes the first `n` bits of a padded bitmap at bit `offset` of `dst`, and keeps their
 * neighbours. */
void simdc_write_bits(uint8_t *dst, size_t offset, const uint8_t *bits, size_t n);
