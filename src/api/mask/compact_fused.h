#pragma once

#include "driver/job.h"

/* The arguments of the compaction of one column. */
struct compaction {
    uint8_t *dst;
    const uint8_t *src;
    size_t size, capacity;
    struct mask *mask;
};

/* The fused function of such a job, whose mask has one link. */
block_function simdc_compact_fused;
