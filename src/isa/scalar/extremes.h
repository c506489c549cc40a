#pragma once

#include <primitives.h>

/* Integers of up to this many bytes have an instruction for their minimum and maximum. */
#define NATIVE_EXTREME_BYTES 0

/* Only for those types. */
INLINE vec vec_native_extreme([[maybe_unused]] vec a, [[maybe_unused]] vec b,
                              [[maybe_unused]] uint32_t type, [[maybe_unused]] bool is_max) {
    unreachable();
}
