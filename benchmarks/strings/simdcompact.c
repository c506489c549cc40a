/* in[0] is a bitmap or 32-bit indices, in[1] the 32-bit offsets of arg[0] strings, and in[2] their
 * arg[1] bytes. out[0] has a capacity of arg[2] bytes, and out[1] receives their offsets. */
#include "job.h"

#include <simdcompact.h>

#define STRINGS (&(simdc_strings){job->in[1], job->in[2], job->arg[1], SIMDC_I32})

IMPLEMENTATION(simdcompact_compact_strings) {
    return simdc_compact_strings(job->ctx, job->out[1], job->n, job->out[0], job->arg[2], STRINGS,
                                 job->n, &(simdc_mask){job->in[0], SIMDC_BIT});
}

IMPLEMENTATION(simdcompact_gather_strings) {
    return simdc_gather_strings(job->ctx, job->out[1], job->n, job->out[0], job->arg[2], STRINGS,
                                job->arg[0], &(simdc_index){job->in[0], SIMDC_U32});
}
