#include <primitives.h>

static constexpr uint16_t SUPPORTED_WAYS = 1 << 4 | 1 << 6 | 1 << 8;

#include "kernels/permute/interleave_loop.h"

DEFINE_KERNELS(wide_interleave) = {INTERLEAVE_KERNELS};
