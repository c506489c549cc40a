#pragma once

#include "kernels/scan/scan_state.h"

struct segmented_scan_kernels {
    struct scan_kernel_set set; /* Requires has_vector_scan, has_segmented_loop and `starts`. */
};

DECLARE_KERNELS(segmented_scan);
