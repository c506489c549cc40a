/* Contexts with threads or an executor, through the public API and the driver. */
#include "driver/job.h"
#include "support/contexts.h"
#include "support/harness.h"

#include <fenv.h>
#include <float.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

TEST_ONCE(threads_returns_the_thread_count) {
    simdc_context *context = nullptr;
    assert_int_equal(simdc_threads(nullptr), 1);
    assert_int_equal(simdc_context_new(&context, nullptr, 5), 0);
    assert_int_equal(simdc_threads(context), 5);
    simdc_context_free(context);
    assert_int_equal(simdc_context_new(&context, nullptr, SIZE_MAX), 0);
    assert_int_equal(simdc_threads(context), 1024);
    simdc_context_free(context);
}

TEST_ONCE(threads_reject_invalid_executor_arguments) {
    simdc_context *context = (simdc_context *)ctx;
    assert_int_equal(simdc_context_with_executor(&context, nullptr, 2, nullptr, nullptr),
                     SIMDC_EINVAL);
    assert_null(context);
    assert_int_equal(simdc_context_with_executor(nullptr, nullptr, 2, run_in_reverse, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_context_with_executor(&context, "mmx", 2, run_in_reverse, nullptr),
                     SIMDC_EINVAL);
}

static bool is_prefix_sum_correct(const simdc_context *context, size_t n) {
    uint32_t *values = malloc(n * sizeof *values);
    for (size_t i = 0; i < n; i++)
        values[i] = 1;
    uint32_t carry = 1000;
    bool is_correct = simdc_scan(context, values, SIMDC_U32, values, SIMDC_U32, n, SIMDC_ADD,
                                 &carry, 0) == (int64_t)n &&
                      carry == 1000 + n;
    for (size_t i = 0; i < n; i++)
        is_correct &= values[i] == 1001 + i;
    free(values);
    return is_correct;
}

SLOW_EXAMPLE(threads_count_the_carry_once) {
    simdc_context *context = nullptr;
    assert_int_equal(simdc_context_new(&context, simdc_backend(ctx), 3), 0);
    assert_true(is_prefix_sum_correct(context, 1 << 20));
    simdc_context_free(context);
}

static void record_and_run(void *pool, simdc_task task, void *argument, size_t count) {
    *(size_t *)pool = count;
    run_in_reverse(nullptr, task, argument, count);
}

TEST_CASE(threads_of_an_executor_get_long_calls_only, .round_count = 1, .is_slow = true) {
    size_t task_count = 0;
    simdc_context *context = nullptr;
    assert_int_equal(simdc_context_with_executor(&context, nullptr, 9, record_and_run, &task_count),
                     0);
    assert_true(is_prefix_sum_correct(context, 1 << 16));
    assert_int_equal(task_count, 0);
    assert_true(is_prefix_sum_correct(context, 1 << 23));
    assert_int_equal(task_count, 9);
    simdc_context_free(context);
}

static void *call_repeatedly(void *context) {
    for (size_t i = 0; i < 10; i++)
        if (!is_prefix_sum_correct(context, 5000 + i))
            return nullptr;
    return context;
}

TEST_ONCE(threads_of_the_host_share_one_context) {
    simdc_context *context = nullptr;
    assert_int_equal(simdc_context_new(&context, nullptr, 3), 0);
    set_small_tiles(context, 1024);
    pthread_t callers[6];
    for (size_t i = 0; i < 6; i++)
        assert_int_equal(pthread_create(&callers[i], nullptr, call_repeatedly, context), 0);
    size_t correct_count = 0;
    for (size_t i = 0; i < 6; i++) {
        void *result = nullptr;
        pthread_join(callers[i], &result);
        correct_count += result == context;
    }
    simdc_context_free(context);
    assert_int_equal(correct_count, 6);
}

static constexpr size_t BARRIER_THREADS = 4;

struct barrier {
    atomic_size_t arrived_count;
    float thirds[BARRIER_THREADS];
};

/* No item ends until all have begun, so each is on a thread of its own. */
static int64_t divide_and_wait(const void *arguments, struct block *block) {
    struct barrier *barrier = (struct barrier *)arguments;
    volatile float one = 1;
    barrier->thirds[block->first] = one / 3;
    for (barrier->arrived_count++; barrier->arrived_count < BARRIER_THREADS;)
        usleep(100);
    if (block->first == BARRIER_THREADS - 1)
        one = FLT_MAX * (one + one);
    return 0;
}

TEST_ONCE(threads_use_the_callers_rounding_mode_and_exception_flags) {
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TONEAREST};
    simdc_context *context = nullptr;
    assert_int_equal(simdc_context_new(&context, nullptr, BARRIER_THREADS), 0);
    set_small_tiles(context, 1);
    for (size_t i = 0; i < 3; i++) {
        struct barrier barrier = {};
        fesetround(modes[i]);
        feclearexcept(FE_ALL_EXCEPT);
        const int64_t result = simdc_run_job(
            &(struct job){context, BARRIER_THREADS, BARRIER_THREADS}, divide_and_wait, &barrier);
        fesetround(FE_TONEAREST);
        assert_int_equal(result, 0);
        assert_true(fetestexcept(FE_OVERFLOW));
        for (size_t j = 0; j < BARRIER_THREADS; j++)
            assert_true(barrier.thirds[j] ==
                        (modes[i] == FE_DOWNWARD ? 0x1.555554p-2F : 0x1.555556p-2F));
    }
    simdc_context_free(context);
}

static void run_rounding_down(void *pool, simdc_task task, void *argument, size_t count) {
    fesetround(FE_DOWNWARD);
    run_in_reverse(nullptr, task, argument, count);
    *(int *)pool = fegetround();
    fesetround(FE_TONEAREST);
}

TEST_ONCE(threads_of_an_executor_have_their_rounding_mode_restored) {
    constexpr size_t N = 9000;
    int mode_after = FE_TONEAREST;
    simdc_context *context = nullptr;
    assert_int_equal(
        simdc_context_with_executor(&context, nullptr, 2, run_rounding_down, &mode_after), 0);
    float *tenths = allocate_zeroed(N * sizeof *tenths);
    for (size_t i = 0; i < N; i++)
        tenths[i] = 0.1F;
    float sums[2] = {};
    simdc_scan(set_small_tiles(context, 1), nullptr, SIMDC_F32, tenths, SIMDC_F32, N, SIMDC_ADD,
               sums, 0);
    simdc_scan(nullptr, nullptr, SIMDC_F32, tenths, SIMDC_F32, N, SIMDC_ADD, sums + 1, 0);
    simdc_context_free(context);
    assert_bytes_equal(sums, sums + 1, sizeof *sums);
    assert_int_equal(mode_after, FE_DOWNWARD);
}

static int64_t count_visits(const void *visits, struct block *block) {
    for (size_t i = 0; i < block->n; i++)
        ((uint8_t *)visits)[block->first + i]++;
    return 0;
}

TEST_CASE(threads_visit_each_item_once, .round_count = 300) {
    size_t n = draw_length();
    uint8_t *visits = memset(allocate_guarded(n), 0, n);
    const struct job job = {ctx, n, n * draw_element_size(n), .block_length = draw_below(5000),
                            .head_length = draw_below(3)};
    assert_int_equal(simdc_run_job(&job, count_visits, visits), 0);
    assert_bytes_equal(visits, memset(allocate_zeroed(n), 1, n), n);
}
