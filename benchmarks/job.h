/* The argument of every timed function. Job in case.py has the same layout. */
#pragma once

#include <stddef.h>
#include <stdint.h>

constexpr size_t MAX_JOB_INPUTS = 6;

struct job {
    void *out[2];
    const void *in[MAX_JOB_INPUTS];
    /* Repetition r adds (r % window_count) * window_stride[i] bytes to in[i], so that the branch
     * predictor cannot learn the data. */
    size_t window_stride[MAX_JOB_INPUTS];
    size_t window_count;
    size_t n, size;
    size_t arg[4];
    const void *ctx;
};

/* A baseline returns a negative value for a job that it does not support. */
typedef int64_t implementation(const struct job *job);

#ifdef __cplusplus
#define IMPLEMENTATION(name) extern "C" int64_t name(const struct job *job)
#else
#define IMPLEMENTATION(name)                                                                       \
    implementation name;                                                                           \
    int64_t name(const struct job *job)
#endif

/* For loops that are specialized on literal arguments. */
#define ALWAYS_INLINE [[gnu::always_inline]] static inline

/* Tells GCC that the iterations of the next loop do not depend on each other. */
#ifdef __clang__
#define INDEPENDENT_ITERATIONS
#else
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif
