#pragma once

#include "kernels/scan/scan_state.h"

/* One element after another, for any op but a float sum. */
scan_kernel simdc_scan_sequential;
