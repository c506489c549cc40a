#include "arguments.h"

#include <string.h>

#define ARRAYS                                                                                     \
    (uint32_t)job->arg[ARG_TYPE], job->in[0], (uint32_t)job->arg[ARG_SRC_TYPE], job->n,            \
        (uint32_t)job->arg[ARG_OP]

IMPLEMENTATION(simdcompact_scan) {
    return simdc_scan(job->ctx, job->out[0], ARRAYS, nullptr, (uint32_t)job->arg[ARG_FLAGS]);
}

IMPLEMENTATION(simdcompact_scan_segments) {
    simdc_mask starts = {.data = job->in[1], .type = SIMDC_BIT};
    return simdc_scan_segments(job->ctx, job->out[0], ARRAYS, &starts, nullptr, 0);
}

IMPLEMENTATION(simdcompact_scan_reduce) {
    return simdc_scan(job->ctx, nullptr, ARRAYS, memset(job->out[0], 0, 8), 0);
}
