/* Evaluating a predicate on an array, to a bitmap. */
#pragma once

#include "common/predicate.h"
#include "kernels/kernel_table.h"

/* Evaluates `n` packed elements, at least one. Writes a padded bitmap of those that pass and whose
 * bit is set in `candidates`, which may be `bits`. Only pairwise shapes read `b`. Returns the
 * number of set bits. */
typedef size_t predicate_kernel(uint8_t *bits, const uint8_t *candidates, const uint8_t *a,
                                const uint8_t *b, size_t n, const struct predicate *predicate);

struct predicate_kernels {
    predicate_kernel *evaluate[SHAPE_COUNT];
};

DECLARE_KERNELS(predicate);
