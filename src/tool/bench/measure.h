#pragma once

#include "workload.h"

/* Nanoseconds per element. */
struct timings {
    double library, best_baseline;
};

/* Times calls on `n` elements of `size` bytes. Exits if the library and a baseline disagree. */
struct timings measure_workload(const struct workload *workload, size_t n, size_t size);
