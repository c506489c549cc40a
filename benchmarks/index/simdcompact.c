/* in[0] holds indices of arg[1] bytes, for a table of arg[0] elements. in[1] is the table of a
 * gather, or the values of a scatter. in[2] is a bitmap, and arg[2] the bounds. */
#include "job.h"

#include <simdcompact.h>

static const uint32_t unsigned_types[] = {
    [1] = SIMDC_U8, [2] = SIMDC_U16, [4] = SIMDC_U32, [8] = SIMDC_U64};

#define INDEX(mask)                                                                                \
    (&(simdc_index){job->in[0], unsigned_types[job->arg[1]], (uint32_t)job->arg[2], mask})

IMPLEMENTATION(simdcompact_gather) {
    return simdc_gather(job->ctx, job->out[0], job->n, job->in[1], job->arg[0], job->size,
                        INDEX(nullptr), nullptr);
}

IMPLEMENTATION(simdcompact_gather_masked) {
    static const uint64_t zero[2];
    const simdc_mask bitmap = {job->in[2], SIMDC_BIT};
    return simdc_gather(job->ctx, job->out[0], job->n, job->in[1], job->arg[0], job->size,
                        INDEX(&bitmap), zero);
}

IMPLEMENTATION(simdcompact_gather_wrapped) {
    return simdcompact_gather(job);
}

IMPLEMENTATION(simdcompact_gather_bits) {
    return simdc_gather_bits(job->ctx, job->out[0], 0, job->n, job->in[1], 0, job->arg[0],
                             INDEX(nullptr));
}

IMPLEMENTATION(simdcompact_scatter) {
    return simdc_scatter(job->ctx, job->out[0], job->arg[0], job->in[1], job->n, job->size,
                         INDEX(nullptr), 0);
}

IMPLEMENTATION(simdcompact_bin_counts) {
    return simdc_scatter_reduce(job->ctx, job->out[0], job->arg[0], &(uint32_t){1}, job->n,
                                SIMDC_U32, SIMDC_ADD, INDEX(nullptr), SIMDC_SCALAR_SRC);
}

IMPLEMENTATION(simdcompact_bin_integers) {
    return simdc_scatter_reduce(job->ctx, job->out[0], job->arg[0], job->in[1], job->n, SIMDC_U64,
                                SIMDC_ADD, INDEX(nullptr), 0);
}

IMPLEMENTATION(simdcompact_bin_floats) {
    return simdc_scatter_reduce(job->ctx, job->out[0], job->arg[0], job->in[1], job->n, SIMDC_F64,
                                SIMDC_ADD, INDEX(nullptr), 0);
}

IMPLEMENTATION(simdcompact_invert) {
    return simdc_invert_permutation(job->ctx, job->out[0], job->in[0], job->n,
                                    unsigned_types[job->size]);
}
