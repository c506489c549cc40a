/* c-blosc's byte shuffle, which picks its SSE2 or AVX2 code at run time. Its planes are contiguous,
 * and blosc.h does not declare it. */
#include "job.h"

void blosc_internal_shuffle(size_t element_size, size_t bytes, const uint8_t *src, uint8_t *dst);
void blosc_internal_unshuffle(size_t element_size, size_t bytes, const uint8_t *src, uint8_t *dst);

IMPLEMENTATION(blosc_deinterleave) {
    blosc_internal_shuffle(job->arg[0], job->n, job->in[0], job->out[0]);
    return 0;
}

IMPLEMENTATION(blosc_interleave) {
    blosc_internal_unshuffle(job->arg[0], job->n, job->in[0], job->out[0]);
    return 0;
}
