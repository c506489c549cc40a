/* A gather of strings. `src` and `dst` hold the bytes, `second_src` and `second_dst` the offsets.
 */
#include "arrays.h"
#include "workload.h"

#include <string.h>

static constexpr uint32_t MAX_STRING_BYTES = 16;

static void prepare_strings(struct call *call) {
    uint32_t *offsets = allocate_random((call->n + 1) * sizeof *offsets);
    offsets[0] = 0;
    for (size_t i = 1; i <= call->n; i++)
        offsets[i] = offsets[i - 1] + offsets[i] % (MAX_STRING_BYTES + 1);
    call->second_src = offsets;
    prepare_indices(call);
}

static int64_t call_gather_strings(const struct call *call) {
    size_t bytes = call->n * MAX_STRING_BYTES;
    simdc_strings table = {call->second_src, call->src, bytes, SIMDC_I32};
    return simdc_gather_strings(nullptr, call->second_dst, call->n, call->dst, bytes, &table,
                                call->n, INDICES(call));
}

/* Copies MAX_STRING_BYTES of every string, which is faster than a memcpy of variable length. */
static int64_t gather_strings(const struct call *restrict call) {
    const uint32_t *src_offsets = call->second_src;
    uint32_t *dst_offsets = call->second_dst;
    uint32_t end = dst_offsets[0] = 0;
    for (size_t i = 0; i < call->n; i++) {
        const uint32_t *bounds = src_offsets + call->indices[i];
        memcpy((char *)call->dst + end, (const char *)call->src + bounds[0], MAX_STRING_BYTES);
        dst_offsets[i + 1] = end += bounds[1] - bounds[0];
    }
    memset((char *)call->dst + end, 0, MAX_STRING_BYTES);
    return (int64_t)call->n;
}

const struct workload string_workloads[] = {
    {"gather_strings", {MAX_STRING_BYTES}, call_gather_strings, {gather_strings}, prepare_strings},
    {},
};
