/* Random masks of every kind, and the oracle that evaluates them. */
#pragma once

#include "support/harness.h"

struct mask_fixture {
    const simdc_mask *mask;     /* may be NULL */
    const uint8_t *is_selected; /* 0 or 1 for each element */
    size_t count;
};

/* Evaluates a mask one element at a time. */
struct mask_fixture evaluate_mask(const simdc_mask *mask, size_t n);

struct mask_fixture generate_mask(size_t n);

/* Returns a mask of one link, on a field of at most `size` bytes in each element of `array`. It
 * overwrites that field. */
struct mask_fixture generate_mask_on_array(void *array, size_t n, size_t size);
