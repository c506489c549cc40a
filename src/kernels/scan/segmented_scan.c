#include "kernels/scan/segmented_scan.h"

#include "kernels/scan/scan_loop.h"

DEFINE_SCAN_KERNEL_SET(WITH_CANONICAL_OP, true)

DEFINE_KERNELS(segmented_scan) = {SCAN_KERNEL_SET};
