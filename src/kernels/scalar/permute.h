/* Element-by-element copies, in the order of their loops. Each element is copied as by memmove. */
#pragma once

#include "kernels/permute/matrix.h"
#include "kernels/permute/shuffle.h"

/* Where one element is copied from and to. */
struct offset_pair {
    int32_t dst, src;
};

void simdc_copy_elements(uint8_t *dst, const uint8_t *src, const struct matrix *matrix);

/* `matrix->inner.length` counts the `pairs`, which replace that axis's strides. */
void simdc_copy_offsets(uint8_t *dst, const uint8_t *src, const struct offset_pair *pairs,
                        const struct matrix *matrix);

/* The loop of simdc_shuffle. */
void simdc_shuffle_elements(uint8_t *dst, const uint8_t *a, const uint8_t *b, size_t group_count,
                            const struct group *group);
