/* Inclusive prefix sums. */
#include "arrays.h"
#include "workload.h"

static int64_t call_scan(const struct call *call) {
    uint32_t type = get_signed_type(call->size);
    return simdc_scan(nullptr, call->dst, type, call->src, type, call->n, SIMDC_ADD, nullptr, 0);
}

#define SCAN_BASELINE(name, type)                                                                  \
    static int64_t name(const struct call *restrict call) {                                        \
        type sum = 0;                                                                              \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < call->n; i++) {                             \
            sum += ((const type *)call->src)[i];                                                   \
            ((type *)call->dst)[i] = sum;                                                          \
        }                                                                                          \
        return (int64_t)call->n;                                                                   \
    }

SCAN_BASELINE(scan_u8, uint8_t)
SCAN_BASELINE(scan_u32, uint32_t)
SCAN_BASELINE(scan_u64, uint64_t)
SCAN_BASELINE(scan_floats, float)

/* Integers with a small sum, so that the order of the additions does not change the result. */
static void prepare_floats(struct call *call) {
    float *values = allocate_zeroed(call->n * sizeof *values);
    for (size_t i = 0; i < call->n; i++)
        values[i] = (float)(i % 3) - 1;
    call->src = values;
}

static int64_t call_scan_floats(const struct call *call) {
    return simdc_scan(nullptr, call->dst, SIMDC_F32, call->src, SIMDC_F32, call->n, SIMDC_ADD,
                      nullptr, 0);
}

static int64_t call_scan_segments(const struct call *call) {
    uint32_t type = get_signed_type(call->size);
    return simdc_scan_segments(nullptr, call->dst, type, call->src, type, call->n, SIMDC_ADD,
                               BITMAP(call), nullptr, 0);
}

BASELINE(scan_segments) {
    const uint8_t *starts = call.mask;
    uint64_t sum = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < call.n; i++) {
        sum = (starts[i / 8] >> i % 8 & 1 ? 0 : sum) + load_integer(call.src, i, size);
        store_integer(call.dst, i, size, sum);
    }
    return (int64_t)call.n;
}

const struct workload scan_workloads[] = {
    {"scan", {1}, call_scan, {scan_u8}},
    {"scan", {4}, call_scan, {scan_u32}},
    {"scan", {8}, call_scan, {scan_u64}},
    {"scan_floats", {4}, call_scan_floats, {scan_floats}, prepare_floats},
    {"scan_segments", {4}, call_scan_segments, {scan_segments}, prepare_bitmaps},
    {},
};
