/* A thread's floating-point environment: rounding, treatment of subnormals, and exception flags.
 * <fenv.h> would need libm at run time, so x86-64 and AArch64 access their registers directly.
 *
 * Between hold_float_exceptions and discard_float_exceptions, an invalid comparison neither traps
 * nor leaves a flag. */
#pragma once

#include "platform/compiler.h"

#include <stdint.h>

#if defined(__x86_64__)
typedef uint32_t float_mode;

INLINE void get_float_mode(float_mode *mode) {
    __asm__ volatile("stmxcsr %0" : "=m"(*mode) : : "memory");
}

INLINE void set_float_mode(const float_mode *mode) {
    __asm__ volatile("ldmxcsr %0" : : "m"(*mode) : "memory");
}

INLINE unsigned get_float_exceptions(void) {
    float_mode mode;
    get_float_mode(&mode);
    return mode & 0x3F;
}

INLINE void add_float_exceptions(unsigned exceptions) {
    float_mode mode;
    get_float_mode(&mode);
    mode |= exceptions;
    set_float_mode(&mode);
}

/* Writing the register is slow, and rarely needed. */
INLINE void hold_float_exceptions(float_mode *saved) {
    constexpr float_mode INVALID_MASK = 0x80;
    get_float_mode(saved);
    if (UNLIKELY(!(*saved & INVALID_MASK)))
        set_float_mode(&(float_mode){*saved | INVALID_MASK});
}

INLINE void discard_float_exceptions(const float_mode *saved) {
    float_mode mode;
    get_float_mode(&mode);
    if (UNLIKELY(mode != *saved))
        set_float_mode(saved);
}
#elif defined(__aarch64__)
typedef struct {
    uint64_t control, status;
} float_mode;

INLINE void get_float_mode(float_mode *mode) {
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr"
                     : "=r"(mode->control), "=r"(mode->status)
                     :
                     : "memory");
}

INLINE void set_float_mode(const float_mode *mode) {
    __asm__ volatile("msr fpcr, %0; msr fpsr, %1"
                     :
                     : "r"(mode->control), "r"(mode->status)
                     : "memory");
}

INLINE unsigned get_float_exceptions(void) {
    float_mode mode;
    get_float_mode(&mode);
    return mode.status & 0x9F;
}

INLINE void add_float_exceptions(unsigned exceptions) {
    float_mode mode;
    get_float_mode(&mode);
    mode.status |= exceptions;
    set_float_mode(&mode);
}

INLINE void hold_float_exceptions(float_mode *saved) {
    constexpr uint64_t INVALID_TRAP = 0x100;
    get_float_mode(saved);
    if (UNLIKELY(saved->control & INVALID_TRAP))
        set_float_mode(&(float_mode){saved->control & ~INVALID_TRAP, saved->status});
}

INLINE void discard_float_exceptions(const float_mode *saved) {
    float_mode mode;
    get_float_mode(&mode);
    if (UNLIKELY(mode.control != saved->control || mode.status != saved->status))
        set_float_mode(saved);
}
#else
#include <fenv.h>

typedef fenv_t float_mode;

INLINE void get_float_mode(float_mode *mode) {
    fegetenv(mode);
}

INLINE void set_float_mode(const float_mode *mode) {
    fesetenv(mode);
}

INLINE unsigned get_float_exceptions(void) {
    return (unsigned)fetestexcept(FE_ALL_EXCEPT);
}

INLINE void add_float_exceptions(unsigned exceptions) {
    feraiseexcept((int)(exceptions & ~get_float_exceptions()));
}

INLINE void hold_float_exceptions(float_mode *saved) {
    feholdexcept(saved);
}

INLINE void discard_float_exceptions(const float_mode *saved) {
    fesetenv(saved);
}
#endif
