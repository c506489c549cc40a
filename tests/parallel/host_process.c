/* The effects of the library's threads on the host process. */
#include "driver/job.h"
#include "support/contexts.h"
#include "support/harness.h"
#include "support/process.h"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/wait.h>

static simdc_context *create_parallel_context(size_t threads) {
    simdc_context *context = nullptr;
    assert_int_equal(simdc_context_new(&context, nullptr, threads), 0);
    return set_small_tiles(context, 1024);
}

static bool is_rank_correct(const simdc_context *context) {
    constexpr size_t N = 20000;
    uint8_t mask_bytes[N];
    uint32_t ranks[N];
    for (size_t i = 0; i < N; i++)
        mask_bytes[i] = i % 3 == 2;
    bool is_correct =
        simdc_rank(context, ranks, SIMDC_U32, 0, N, &(simdc_mask){mask_bytes, SIMDC_U8}) == N / 3;
    for (size_t i = 0; i < N; i++)
        is_correct &= ranks[i] == i / 3;
    return is_correct;
}

/* Runs `test` in a child process, which has no threads from other test cases and may change
 * process-wide state. */
static bool run_in_child(bool (*test)(simdc_context *), simdc_context *context) {
    pid_t child = fork();
    if (!child) {
        alarm(120);
        _exit(!test(context));
    }
    int status = 1;
    waitpid(child, &status, 0);
    return status == 0;
}

static void assert_passes_in_child(bool (*test)(simdc_context *), simdc_context *context) {
    bool has_passed = run_in_child(test, context);
    simdc_context_free(context);
    assert_true(has_passed);
}

static bool verify_thread_lifetime(simdc_context *context) {
    simdc_context *serial = create_parallel_context(1);
    bool is_lazy = is_rank_correct(serial) &&
                   simdc_count(context, 100, &(simdc_mask){serial, SIMDC_BIT}) >= 0 &&
                   !list_other_threads(nullptr, 0);
    bool has_started = is_rank_correct(context) && list_other_threads(nullptr, 0) == 2;
    simdc_context_free(context);
    return is_lazy && has_started && wait_for_thread_count(0);
}

NATIVE_TEST(host_process_threads_start_lazily_and_exit_with_their_context) {
    assert_passes_in_child(verify_thread_lifetime, create_parallel_context(3));
}

/* Reads one field of the status of the only other thread. */
static bool read_worker_status(const char *format, void *value) {
    long id = 0;
    char text[128];
    list_other_threads(&id, 1);
    (void)snprintf(text, sizeof text, "/proc/self/task/%ld/status", id);
    FILE *file = fopen(text, "r");
    bool is_found = false;
    while (!is_found && fgets(text, sizeof text, file))
        is_found = sscanf(text, format, value) == 1;
    (void)fclose(file);
    return is_found;
}

static bool wait_until_worker_sleeps(void) {
    char state = 'R';
    while (read_worker_status("State: %c", &state) && state != 'S')
        usleep(1000);
    return state == 'S';
}

static bool verify_idle_sleep(simdc_context *context) {
    unsigned long switches[2] = {0, 1};
    bool is_asleep = is_rank_correct(context) && wait_until_worker_sleeps();
    for (size_t i = 0; i < 2; i++) {
        usleep(20000);
        is_asleep &= wait_until_worker_sleeps() &&
                     read_worker_status("voluntary_ctxt_switches: %lu", switches + i);
    }
    return is_asleep && switches[0] == switches[1];
}

NATIVE_TEST(host_process_threads_sleep_when_idle) {
    assert_passes_in_child(verify_idle_sleep, create_parallel_context(2));
}

static bool verify_signal_mask(simdc_context *context) {
    unsigned long long blocked = 0;
    sigset_t caller_set;
    sigemptyset(&caller_set);
    pthread_sigmask(SIG_SETMASK, &caller_set, nullptr);
    bool has_run = is_rank_correct(context) && wait_until_worker_sleeps() &&
                   read_worker_status("SigBlk: %llx", &blocked);
    pthread_sigmask(SIG_SETMASK, nullptr, &caller_set);
    return has_run && !sigismember(&caller_set, SIGINT) && blocked >> (SIGINT - 1) & 1 &&
           blocked >> (SIGPROF - 1) & 1 && blocked >> (SIGRTMIN - 1) & 1 &&
           !(blocked >> (SIGBUS - 1) & 1);
}

NATIVE_TEST(host_process_threads_block_signals_but_not_faults) {
    assert_passes_in_child(verify_signal_mask, create_parallel_context(2));
}

static bool free_context(simdc_context *context) {
    simdc_context_free(context);
    return true;
}

static bool verify_restart_and_fork(simdc_context *context) {
    return is_rank_correct(context) && list_other_threads(nullptr, 0) == 2 &&
           run_in_child(verify_thread_lifetime, context);
}

NATIVE_TEST(host_process_context_works_after_a_fork) {
    simdc_context *context = create_parallel_context(3);
    assert_true(is_rank_correct(context));
    assert_true(run_in_child(free_context, context));
    assert_true(run_in_child(verify_restart_and_fork, context));
    assert_true(is_rank_correct(context));
    simdc_context_free(context);
}

static atomic_int stage;

static int64_t block_workers(const void *, struct block *) {
    atomic_compare_exchange_strong(&stage, &(int){0}, 1);
    while (stage != 2)
        usleep(100);
    return 0;
}

static void *run_blocking_call(void *context) {
    (void)simdc_run_job(&(struct job){context, 3, 1 << 20}, block_workers, nullptr);
    return nullptr;
}

NATIVE_TEST(host_process_context_works_after_a_fork_during_a_call) {
    simdc_context *context = create_parallel_context(3);
    pthread_t caller;
    assert_int_equal(pthread_create(&caller, nullptr, run_blocking_call, context), 0);
    while (!stage)
        usleep(100);
    bool has_passed = is_rank_correct(context) && run_in_child(verify_thread_lifetime, context);
    stage = 2;
    pthread_join(caller, nullptr);
    simdc_context_free(context);
    assert_true(has_passed);
}

/* pthread_create fails if the default stack size is three quarters of the address space. */
static bool verify_serial_fallback(simdc_context *context) {
    pthread_attr_t original;
    pthread_attr_t oversized;
    pthread_getattr_default_np(&original);
    pthread_attr_init(&oversized);
    pthread_attr_setstacksize(&oversized, SIZE_MAX / 4 * 3);
    pthread_setattr_default_np(&oversized);
    bool is_serial = is_rank_correct(context) && !list_other_threads(nullptr, 0);
    pthread_setattr_default_np(&original);
    return is_serial && verify_thread_lifetime(context);
}

NATIVE_TEST(host_process_gets_the_serial_result_if_no_thread_starts) {
    assert_passes_in_child(verify_serial_fallback, create_parallel_context(3));
}

static bool verify_single_cpu(simdc_context *context) {
    cpu_set_t single_cpu;
    CPU_ZERO(&single_cpu);
    CPU_SET(sched_getcpu(), &single_cpu);
    simdc_context *automatic = nullptr;
    bool is_correct = !sched_setaffinity(0, sizeof single_cpu, &single_cpu) &&
                      !simdc_context_new(&automatic, nullptr, 0) && simdc_threads(automatic) == 1;
    for (size_t i = 0; i < 50; i++)
        is_correct &= is_rank_correct(context);
    return is_correct;
}

NATIVE_TEST(host_process_affinity_of_one_cpu_is_respected) {
    assert_passes_in_child(verify_single_cpu, create_parallel_context(9));
}

static bool verify_worker_affinity(simdc_context *context) {
    bool is_inherited = true;
    for (size_t i = 0; i < 50; i++)
        is_inherited &= is_rank_correct(context);
    long workers[6];
    cpu_set_t caller_set;
    sched_getaffinity(0, sizeof caller_set, &caller_set);
    for (size_t i = list_other_threads(workers, 6); i--;) {
        cpu_set_t worker_set;
        is_inherited &= !sched_getaffinity((pid_t)workers[i], sizeof worker_set, &worker_set) &&
                        CPU_EQUAL(&caller_set, &worker_set);
    }
    return is_inherited;
}

NATIVE_TEST(host_process_threads_keep_the_affinity_that_they_inherit) {
    assert_passes_in_child(verify_worker_affinity, create_parallel_context(7));
}

static size_t get_heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void measure_heap(void *pool, simdc_task task, void *argument, size_t count) {
    *(size_t *)pool = get_heap_bytes();
    run_in_reverse(nullptr, task, argument, count);
}

NATIVE_TEST(host_process_tile_state_is_a_thousandth_of_the_input) {
    const size_t n = (size_t)1 << 24;
    size_t heap_during = 0;
    simdc_context *context = nullptr;
    assert_int_equal(simdc_context_with_executor(&context, nullptr, 2, measure_heap, &heap_during),
                     0);
    const void *input = allocate_zeroed(4 * n);
    void *output = allocate_zeroed(8 * n);
    const size_t heap_before = get_heap_bytes();
    simdc_scan(context, output, SIMDC_F64, input, SIMDC_F32, n, SIMDC_ADD, nullptr, 0);
    assert_in_range(heap_during, heap_before, heap_before + 4 * n / 1000);
    simdc_scan(context, output, SIMDC_U64, input, SIMDC_U8, n, SIMDC_ADD, nullptr, 0);
    assert_in_range(heap_during, heap_before, heap_before + n / 1000);
    simdc_rank(context, output, SIMDC_U64, 0, n, &(simdc_mask){input, SIMDC_BIT});
    assert_in_range(heap_during, heap_before, heap_before + n / 8 / 1000);
    simdc_context_free(context);
}
