#pragma once

#include "common/base.h"

/* How many bytes ahead a loop prefetches, if its arrays fit the last-level cache and if not. */
static constexpr size_t PREFETCH_DISTANCE_CACHED = 2048;
static constexpr size_t PREFETCH_DISTANCE_STREAMING = 8192;

/* For a loop over memory that reads `bytes` at `src`: prefetches as many for a later iteration. */
INLINE void prefetch_stream(const uint8_t *src, size_t bytes) {
    for (size_t i = 0; i < bytes; i += CACHE_LINE)
        prefetch(src, i + PREFETCH_DISTANCE_STREAMING);
}
