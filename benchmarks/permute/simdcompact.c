/* The inputs are as cases.py describes them. */
#include "job.h"

#include <simdcompact.h>

constexpr size_t MAX_WAYS = 256;

IMPLEMENTATION(simdcompact_shuffle) {
    static const uint8_t opaque[16] = {255};
    return simdc_shuffle(job->ctx, job->out[0], job->arg[0], job->in[0], nullptr, job->arg[1],
                         job->arg[2], job->size, job->in[1], opaque);
}

IMPLEMENTATION(simdcompact_deinterleave) {
    void *ways[MAX_WAYS];
    for (size_t i = 0; i < job->arg[0]; i++)
        ways[i] = (char *)job->out[0] + i * job->arg[1];
    return simdc_deinterleave(job->ctx, ways, job->arg[0], job->in[0], job->n, job->size);
}

IMPLEMENTATION(simdcompact_interleave) {
    const void *ways[MAX_WAYS];
    for (size_t i = 0; i < job->arg[0]; i++)
        ways[i] = (const char *)job->in[0] + i * job->arg[1];
    return simdc_interleave(job->ctx, job->out[0], job->n, ways, job->arg[0], job->size);
}

IMPLEMENTATION(simdcompact_reverse) {
    return simdc_reverse(job->ctx, job->out[0], job->in[0], job->n, job->size);
}

IMPLEMENTATION(simdcompact_strided) {
    const ptrdiff_t *strides = job->in[2];
    size_t rank = job->arg[0];
    return simdc_copy_strided(job->ctx, job->out[0], strides, job->in[0], strides + rank,
                              job->in[1], rank, job->size);
}

IMPLEMENTATION(simdcompact_transpose) {
    return simdcompact_strided(job);
}
