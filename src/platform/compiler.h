/* Attributes and loop pragmas for GCC and Clang. */
#pragma once

#define NOINLINE __attribute__((noinline))
#define HIDDEN __attribute__((visibility("hidden")))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#ifdef __clang__
#define UNPREDICTABLE(condition) __builtin_unpredictable(condition)
#else
#define UNPREDICTABLE(condition) __builtin_expect_with_probability(!!(condition), 1, 0.5)
#endif

/* Sizes, types and ops reach an INLINE function as literals, so its branches on them fold away. A
 * loop whose count is then a literal, 16 at most, may be UNROLLED; for Clang that count must not
 * depend on an outer loop. UNROLL is for any other loop. */
#ifdef INSTRUMENTED
/* With a sanitizer's checks in every copy, the specialized loops take many minutes to compile. */
#define INLINE static inline __attribute__((unused))
#define UNROLL(times)
#else
#define INLINE static inline __attribute__((always_inline))
#define PRAGMA(text) _Pragma(#text)
#define UNROLL(times) PRAGMA(GCC unroll times)
#endif

#if defined(__clang__) && !defined(INSTRUMENTED)
/* Given a number, Clang unrolls before it inlines, and never again once it knows the count. */
#define UNROLLED PRAGMA(clang loop unroll(full))
#else
#define UNROLLED UNROLL(16)
#endif
