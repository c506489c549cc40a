#include "kernels/scan/vector_scan.h"

#include "kernels/scan/scan_loop.h"

DEFINE_SCAN_KERNEL_SET(WITH_TYPED_OP, false)

DEFINE_KERNELS(vector_scan) = {SCAN_KERNEL_SET, SCAN_TRAITS};
