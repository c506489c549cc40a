/* The threads form a binary tree whose root is the caller. Each submits the task to its children,
 * runs it, and then cancels the submissions that are still unclaimed. So no thread pays for more
 * than two wake-ups, and none waits for a worker that has not begun. */
#include "driver/worker_pool.h"

#include "platform/thread.h"

#include <stdlib.h>

enum : uint64_t { SUBMITTED = FUTEX_READY, SHUTDOWN = FUTEX_READY + 1 };

struct worker {
    alignas(CACHE_LINE) futex_word command;
    futex_word is_done;
    struct worker_pool *pool;
    thread_handle thread;
    bool is_started;
    int cpu; /* where it ran in the last call, or CPU_UNKNOWN if it missed that call */
};

struct worker_pool {
    atomic_uint lock_generation; /* of the call that holds the pool, or 0 */
    unsigned thread_generation;  /* in which the threads were started */
    simdc_task task;
    void *argument;
    size_t task_count, thread_count;
    struct worker tree[];
};

/* It differs in the child of a fork, which has none of its parent's other threads. Only the child's
 * handler writes it, while the child has one thread. */
static unsigned generation = 1;
static bool has_fork_handler;

static void advance_generation(void) {
    generation++;
}

static void install_fork_handler(void) {
    has_fork_handler = simdc_add_fork_handler(advance_generation);
}

static void reset_workers(struct worker_pool *pool) {
    pool->thread_generation = generation;
    for (size_t i = 0; i < pool->thread_count; i++)
        pool->tree[i] = (struct worker){.pool = pool, .cpu = CPU_UNKNOWN};
}

struct worker_pool *simdc_create_worker_pool(size_t thread_count) {
    static once_state once = ONCE_STATE_INIT;
    simdc_call_once(&once, install_fork_handler);
    const size_t bytes = sizeof(struct worker_pool) + thread_count * sizeof(struct worker);
    struct worker_pool *pool = has_fork_handler ? aligned_alloc(CACHE_LINE, bytes) : nullptr;
    if (pool) {
        atomic_init(&pool->lock_generation, 0);
        pool->thread_count = thread_count;
        reset_workers(pool);
    }
    return pool;
}

void simdc_free_worker_pool(struct worker_pool *pool) {
    for (size_t i = 0; pool->thread_generation == generation && i < pool->thread_count; i++) {
        if (pool->tree[i].is_started) {
            simdc_store_and_wake(&pool->tree[i].command, SHUTDOWN);
            simdc_join_thread(pool->tree[i].thread);
        }
    }
    free(pool);
}

/* Either the worker or its parent succeeds. Acquire, since the submission that a worker claims may
 * be a later one than it has seen. */
static bool claim_submission(struct worker *worker) {
    return atomic_compare_exchange_strong_explicit(&worker->command, &(uint64_t){SUBMITTED},
                                                   FUTEX_EMPTY, memory_order_acquire,
                                                   memory_order_acquire);
}

static void run_subtree(struct worker_pool *pool, size_t root);

static void *run_worker(void *argument) {
    struct worker *self = argument;
    while (simdc_wait_for_message(&self->command, true) != SHUTDOWN) {
        if (claim_submission(self)) {
            self->cpu = simdc_get_current_cpu();
            run_subtree(self->pool, (size_t)(self - self->pool->tree));
            simdc_store_and_wake(&self->is_done, FUTEX_READY);
        }
    }
    return nullptr;
}

static void submit_task(struct worker *child) {
    if (!child->is_started)
        child->is_started = simdc_start_thread(&child->thread, run_worker, child);
    /* In a virtual machine Linux takes a halted CPU for a busy one, and may queue a worker behind
     * its parent call after call. It is migrated before the submission, so that no thread that it
     * starts inherits the temporary affinity. */
    const int cpu = simdc_get_current_cpu();
    if (child->is_started && (child->cpu == cpu || child->cpu == CPU_UNKNOWN))
        simdc_wake_on_other_cpu(child->thread, &child->command, cpu);
    child->cpu = CPU_UNKNOWN;
    /* Relaxed: the submission publishes it. */
    atomic_store_explicit(&child->is_done, FUTEX_EMPTY, memory_order_relaxed);
    simdc_store_and_wake(&child->command, SUBMITTED);
}

static void run_subtree(struct worker_pool *pool, size_t root) {
    const size_t first = 2 * root + 1;
    const size_t end = min_size(first + 2, pool->task_count);
    for (size_t i = first; i < end; i++)
        submit_task(&pool->tree[i]);
    pool->task(pool->argument, root);
    for (size_t i = first; i < end; i++)
        if (!claim_submission(&pool->tree[i]))
            simdc_wait_for_message(&pool->tree[i].is_done, false);
}

void simdc_run_on_workers(void *opaque_pool, simdc_task task, void *argument, size_t count) {
    struct worker_pool *pool = opaque_pool;
    /* A try-lock: acquire here, release below. A call that held it during a fork left an older
     * generation in it, so the child finds it free. */
    if (atomic_exchange_explicit(&pool->lock_generation, generation, memory_order_acquire) ==
        generation) {
        task(argument, 0);
        return;
    }
    if (pool->thread_generation != generation)
        reset_workers(pool);
    pool->task = task;
    pool->argument = argument;
    pool->task_count = count;
    run_subtree(pool, 0);
    atomic_store_explicit(&pool->lock_generation, 0, memory_order_release);
}
