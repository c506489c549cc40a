/* The loops of a strided copy. */
#pragma once

#include "common/base.h"

/* One loop, with its strides in bytes. */
struct axis {
    size_t length;
    ptrdiff_t dst, src;
};

/* Two loops over elements of `size` bytes. */
struct matrix {
    struct axis inner, outer;
    size_t size;
};

INLINE ptrdiff_t scale_stride(size_t count, ptrdiff_t stride) {
    return (ptrdiff_t)count * stride;
}

/* Adds `stride` to an address, and hides the sum from the compiler. In unrolled code it would
 * otherwise precompute every multiple of `stride`, and spill them. */
INLINE uintptr_t advance_address(uintptr_t address, ptrdiff_t stride) {
    address += (uintptr_t)stride;
    __asm__("" : "+r"(address));
    return address;
}
