#include "measure.h"

#include "arrays.h"
#include "tool.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

static constexpr size_t ROUND_COUNT = 5;
static constexpr double MIN_ROUND_NS = 2e6;

static double read_clock_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* Returns the total nanoseconds of `call_count` calls. */
static double time_calls(implementation *function, const struct call *call, size_t call_count) {
    struct call current = *call;
    size_t mask_index = 0;
    double start = read_clock_ns();
    while (call_count--) {
        function(&current);
        if (call->mask) {
            mask_index = mask_index + 1 < call->mask_count ? mask_index + 1 : 0;
            current.mask = (const char *)call->mask + mask_index * call->mask_stride;
        }
    }
    return read_clock_ns() - start;
}

static size_t calibrate_call_count(implementation *function, const struct call *call) {
    size_t call_count = 1;
    while (time_calls(function, call, call_count) < MIN_ROUND_NS)
        call_count *= 2;
    return call_count;
}

/* The implementations alternate, so that a change of clock speed or load affects them equally. */
static struct timings time_workload(const struct workload *workload, const struct call *call) {
    implementation *functions[] = {workload->library, workload->baselines[0],
                                   workload->baselines[1]};
    size_t call_counts[COUNT_OF(functions)] = {};
    struct timings best = {INFINITY, INFINITY};
    for (size_t round = 0; round < ROUND_COUNT; round++) {
        for (size_t i = 0; i < COUNT_OF(functions) && functions[i]; i++) {
            if (!round)
                call_counts[i] = calibrate_call_count(functions[i], call);
            double ns = time_calls(functions[i], call, call_counts[i]) / (double)call_counts[i];
            double *minimum = i ? &best.best_baseline : &best.library;
            *minimum = fmin(*minimum, ns / (double)call->n);
        }
    }
    return best;
}

static size_t get_output_bytes(const struct call *call) {
    return call->n * call->size + OUTPUT_PADDING;
}

static struct call allocate_outputs(struct call call) {
    call.dst = allocate_zeroed(get_output_bytes(&call));
    call.second_dst = allocate_zeroed(get_output_bytes(&call));
    return call;
}

static void verify_output(const char *name, const struct call *call, const void *actual,
                          const void *expected) {
    size_t offset = find_mismatch(actual, expected, get_output_bytes(call));
    if (offset < get_output_bytes(call))
        exit_with_error(FAILED,
                        "%s: output differs from the scalar reference at byte %zu "
                        "(element_size=%zu, length=%zu)",
                        name, offset, call->size, call->n);
}

static void verify_workload(const struct workload *workload, const struct call *call) {
    int64_t result = workload->library(call);
    if (result < 0)
        exit_with_error(FAILED, "%s: %s (element_size=%zu, length=%zu)", workload->name,
                        simdc_strerror(result), call->size, call->n);
    for (size_t i = 0; i < COUNT_OF(workload->baselines) && workload->baselines[i]; i++) {
        struct call reference = allocate_outputs(*call);
        int64_t expected = workload->baselines[i](&reference);
        verify_output(workload->name, call, call->dst, reference.dst);
        verify_output(workload->name, call, call->second_dst, reference.second_dst);
        if (result != expected)
            exit_with_error(FAILED,
                            "%s: returns %" PRId64 ", expected %" PRId64
                            " (element_size=%zu, length=%zu)",
                            workload->name, result, expected, call->size, call->n);
    }
}

struct timings measure_workload(const struct workload *workload, size_t n, size_t size) {
    struct call call = {
        .n = n,
        .size = size,
        .src = allocate_random(n * size),
        .second_src = allocate_random(n * size),
    };
    if (workload->prepare)
        workload->prepare(&call);
    call = allocate_outputs(call);
    verify_workload(workload, &call);
    struct timings timings = time_workload(workload, &call);
    free_all_arrays();
    return timings;
}
