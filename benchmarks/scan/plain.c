/* Plain C baselines. Their float MIN and MAX do not propagate NaN. */
#include "arguments.h"

#define ADD(c, x) ((c) + (x))
#define MUL(c, x) ((c) * (x))
#define XOR(c, x) ((c) ^ (x))
#define MAX(c, x) ((x) > (c) ? (x) : (c))
#define MIN(c, x) ((x) < (c) ? (x) : (c))

#define CASE(LOOP, type, T, src_type, S, op, identity)                                             \
    if (IS_CASE(job, type, src_type, op)) {                                                        \
        T *restrict dst = job->out[0];                                                             \
        const S *restrict src = job->in[0];                                                        \
        const size_t n = job->n;                                                                   \
        T c = identity;                                                                            \
        LOOP(T, op, identity)                                                                      \
        return 0;                                                                                  \
    }

#define FOR_EACH_ELEMENT _Pragma("GCC unroll 4") for (size_t i = 0; i < n; i++)

#define INCLUSIVE(T, op, identity) FOR_EACH_ELEMENT dst[i] = c = (T)op(c, src[i]);

#define EXCLUSIVE(T, op, identity)                                                                 \
    FOR_EACH_ELEMENT {                                                                             \
        dst[i] = c;                                                                                \
        c = (T)op(c, src[i]);                                                                      \
    }

#define SEGMENTED(T, op, identity)                                                                 \
    FOR_EACH_ELEMENT dst[i] = c = (T)op(starts[i / 8] >> i % 8 & 1 ? identity : c, src[i]);

#define REDUCED(T, op, identity)                                                                   \
    c = 0;                                                                                         \
    FOR_EACH_ELEMENT c = (T)op(c, src[i]);                                                         \
    *dst = c;

IMPLEMENTATION(plain_scan) {
    if (job->arg[ARG_FLAGS]) {
        FOR_EACH_CASE(EXCLUSIVE)
    } else {
        FOR_EACH_CASE(INCLUSIVE)
    }
    return -1;
}

IMPLEMENTATION(plain_scan_segments) {
    const uint8_t *starts = job->in[1];
    FOR_EACH_CASE(SEGMENTED)
    return -1;
}

IMPLEMENTATION(plain_scan_reduce) {
    FOR_EACH_CASE(REDUCED)
    return -1;
}
