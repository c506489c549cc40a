/* Plain C baselines, with the inputs of simdcompact.c. They check nothing, and the padded variants
 * read and write past their arrays. */
#include "job.h"

#include <string.h>

/* Returns the new size of the result. A `width` of 0 copies exactly. */
static inline uint32_t append_string(char *out, uint32_t out_size, const uint32_t *offsets,
                                     const char *data, size_t width) {
    uint32_t length = offsets[1] - offsets[0];
    if (width && length <= width)
        memcpy(out + out_size, data + offsets[0], width);
    else
        memcpy(out + out_size, data + offsets[0], length);
    return out_size + length;
}

static inline int64_t compact_strings(struct job job, size_t width) {
    const uint64_t *bits = job.in[0];
    uint32_t *end = job.out[1];
    uint32_t out_size = *end = 0;
    for (size_t first = 0; first < job.n; first += 64) {
        uint64_t word = bits[first / 64];
        if (job.n - first < 64)
            word &= (UINT64_C(1) << (job.n - first)) - 1;
        for (; word; word &= word - 1) {
            const uint32_t *offsets = (const uint32_t *)job.in[1] + first + __builtin_ctzll(word);
            *++end = out_size = append_string(job.out[0], out_size, offsets, job.in[2], width);
        }
    }
    return out_size;
}

static inline int64_t gather_strings(struct job job, size_t width) {
    const uint32_t *indices = job.in[0];
    uint32_t *end = job.out[1];
    uint32_t out_size = *end = 0;
    for (size_t i = 0; i < job.n; i++)
        *++end = out_size = append_string(
            job.out[0], out_size, (const uint32_t *)job.in[1] + indices[i], job.in[2], width);
    return out_size;
}

IMPLEMENTATION(plain_compact_strings) {
    return compact_strings(*job, 0);
}

IMPLEMENTATION(plain_compact_strings_padded) {
    return job->size <= 16 ? compact_strings(*job, 16) : compact_strings(*job, 64);
}

IMPLEMENTATION(plain_gather_strings) {
    return gather_strings(*job, 0);
}

IMPLEMENTATION(plain_gather_strings_padded) {
    return job->size <= 16 ? gather_strings(*job, 16) : gather_strings(*job, 64);
}
