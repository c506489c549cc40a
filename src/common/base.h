/* What every file of the library includes first. */
#pragma once

#include "platform/compiler.h"

#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The library is built with hidden visibility; what the public header declares is the exception. */
#pragma GCC visibility push(default)
#include <simdcompact.h>
#pragma GCC visibility pop

/* meson.build rejects these flags by name, but cannot see a parent project's global arguments. */
#if __FINITE_MATH_ONLY__ || defined(__NO_SIGNED_ZEROS__) || defined(__RECIPROCAL_MATH__)
#error "Compile without -ffast-math, -Ofast, -ffinite-math-only and -funsafe-math-optimizations"
#endif

/* Returns a negative `result` from the calling function. */
#define TRY(result)                                                                                \
    do {                                                                                           \
        int64_t error_ = (result);                                                                 \
        if (UNLIKELY(error_ < 0))                                                                  \
            return error_;                                                                         \
    } while (0)

static constexpr size_t CACHE_LINE = 64;

INLINE size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

INLINE size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

INLINE size_t add_saturating(size_t a, size_t b) {
    return a + min_size(b, SIZE_MAX - a);
}

INLINE size_t divide_round_up(size_t a, size_t b) {
    return a / b + (a % b != 0);
}

INLINE size_t get_magnitude(ptrdiff_t stride) {
    return stride < 0 ? -(size_t)stride : (size_t)stride;
}

/* All ones or all zeros, which the compiler cannot turn back into a branch. */
INLINE uintptr_t make_opaque_mask(bool condition) {
    uintptr_t mask = -(uintptr_t)condition;
    __asm__("" : "+r"(mask));
    return mask;
}

/* A conditional move, for a `condition` that is not predictable. */
INLINE void *select_address(bool condition, const void *if_true, const void *if_false) {
    /* With both addresses in registers, neither compiler turns the choice into a branch. */
    __asm__("" : "+r"(if_true), "+r"(if_false));
    return (void *)(UNPREDICTABLE(condition) ? if_true : if_false);
}

/* A hint, so the address may lie outside any array. */
INLINE void prefetch(const void *base, size_t offset) {
    __builtin_prefetch((const void *)((uintptr_t)base + offset));
}
