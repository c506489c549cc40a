/* What a caller can do without the library's threads. The last input of the job is the address of
 * the simdcompact implementation to call, and no job here has a context. */
#include "job.h"

#include <pthread.h>
#include <semaphore.h>

/* A persistent thread that blocks while idle, as the library's workers do. */
static struct {
    sem_t submitted, completed;
    const struct job *job;
} worker;

static implementation *get_function(const struct job *job) {
    return (implementation *)(uintptr_t)job->in[MAX_JOB_INPUTS - 1];
}

static void wait_for(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0) /* Interrupted by a signal. */
        continue;
}

[[noreturn]] static void *run_worker(void *) {
    for (;;) {
        wait_for(&worker.submitted);
        get_function(worker.job)(worker.job->in[1]);
        sem_post(&worker.completed);
    }
}

static bool start_worker() {
    pthread_t thread;
    return sem_init(&worker.submitted, 0, 0) == 0 && sem_init(&worker.completed, 0, 0) == 0 &&
           pthread_create(&thread, nullptr, run_worker, nullptr) == 0;
}

IMPLEMENTATION(plain_one_thread) {
    return get_function(job)(job);
}

/* Runs the jobs in in[0] and in[1] concurrently. */
IMPLEMENTATION(plain_two_calls) {
    static bool is_started;
    is_started = is_started || start_worker();
    if (!is_started)
        return -1;
    worker.job = job;
    sem_post(&worker.submitted);
    int64_t result = get_function(job)(job->in[0]);
    wait_for(&worker.completed);
    return result;
}
