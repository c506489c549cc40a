/* For a source that is narrower than the results, or shorter than a cache line. */
#pragma once

#include "kernels/scan/scan_state.h"

struct widen_kernels {
    /* A sum that converts its source as it loads it. Requires has_vector_scan, and no `starts`. */
    scan_kernel *scan_sum;
    /* Converts `n` elements of the scan's source to whole cache lines of its type. */
    void (*widen)(uint8_t *dst, const uint8_t *src, size_t n, const struct scan *scan);
    /* Fills a cache line with 1 to 63 bytes of `src`, and then with lanes of the word `padding`. */
    void (*pad_line)(uint8_t *line, const uint8_t *src, size_t bytes, uint64_t padding);
};

DECLARE_KERNELS(widen);
