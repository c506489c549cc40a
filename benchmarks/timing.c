/* The timing loop, in C so that its overhead is small beside the shortest calls. */
#include "job.h"

#include <string.h>
#include <time.h>

double measure_seconds(implementation *function, const struct job *job, size_t repetitions);

const char *const compiler_name = COMPILER_NAME;

static double read_clock() {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double measure_seconds(implementation *function, const struct job *job, size_t repetitions) {
    struct job current = *job;
    size_t windowed_count = MAX_JOB_INPUTS;
    while (windowed_count && !job->window_stride[windowed_count - 1])
        windowed_count--;
    /* Each round resumes at the next window, so that a short round gets no warmer a cache. */
    static size_t total_repetitions;
    size_t window = total_repetitions % job->window_count;
    total_repetitions += repetitions;
    double start = read_clock();
    for (; repetitions; repetitions--) {
        for (size_t i = 0; i < windowed_count; i++)
            current.in[i] = (const char *)job->in[i] + window * job->window_stride[i];
        function(&current);
        window = window + 1 == job->window_count ? 0 : window + 1;
    }
    return read_clock() - start;
}

IMPLEMENTATION(copy_bytes) {
    memcpy(job->out[0], job->in[0], job->n);
    return 0;
}
