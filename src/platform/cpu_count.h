/* How many threads the process can run at the same time. */
#pragma once

#include <stddef.h>

/* Returns the lower of the calling thread's affinity count and the cgroup quota, at least 1. */
size_t simdc_count_usable_cpus(void);
