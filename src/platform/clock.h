#pragma once

#include <stdint.h>

/* Reads a monotonic clock. */
uint64_t simdc_get_nanoseconds(void);
