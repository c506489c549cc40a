/* The ways that a full-width byte shuffle speeds up. */
#include <primitives.h>

static constexpr uint16_t SUPPORTED_WAYS = 1 << 2 | HAS_BYTE_SHUFFLE << 3;

#include "kernels/permute/interleave_loop.h"

DEFINE_KERNELS(interleave) = INTERLEAVE_KERNELS;
