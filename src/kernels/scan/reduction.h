/* Scans of which only the last result is needed. */
#pragma once

#include "kernels/scan/scan_state.h"

/* One iteration of a float sum on the widest vectors. */
static constexpr size_t REDUCTION_MULTIPLE_BYTES = SUM_GROUP_LENGTH * CACHE_LINE;

struct reduction_kernels {
    /* As a scan_kernel without `dst` and `starts`, for a multiple of REDUCTION_MULTIPLE_BYTES of
     * results. Requires has_reduction_loop. */
    void (*reduce)(const uint8_t *src, size_t n, struct scan *scan);
};

DECLARE_KERNELS(reduction);
