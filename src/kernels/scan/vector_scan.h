#pragma once

#include "kernels/scan/scan_state.h"

struct vector_scan_kernels {
    struct scan_kernel_set set; /* Requires has_vector_scan, and no `starts`. */
    struct scan_traits traits;
};

DECLARE_KERNELS(vector_scan);
