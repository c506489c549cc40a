#include "fixture.h"

#include <string.h>

/* Long enough for the library to parallelize the call. */
static constexpr size_t PARALLEL_LENGTH = 1 << 22;
static constexpr size_t THREAD_COUNT = 3;

/* The pool is a count of the tasks that have run. */
static void run_in_reverse(const word *arguments) {
    size_t *pool = POINTER(arguments[0]);
    for (word i = arguments[3]; i--; ++*pool)
        call_address(arguments[1], TASK, WORDS(arguments[2], i));
}

static void scan_and_free(void *ctx, const char *creator) {
    long long thread_count = (int64_t)CALL("simdc_threads", P(ctx));
    expect_true(thread_count == (long long)THREAD_COUNT, "simdc_threads",
                "returns %lld, expected %zu as passed to %s", thread_count, THREAD_COUNT, creator);
    uint32_t *values = allocate_zeroed(PARALLEL_LENGTH * sizeof *values);
    for (size_t i = 0; i < PARALLEL_LENGTH; i++)
        values[i] = 1;
    bool is_correct = CALL("simdc_scan", P(ctx), P(values), U32, P(values), U32, PARALLEL_LENGTH,
                           ADD, 0, 0) == PARALLEL_LENGTH;
    for (size_t i = 0; i < PARALLEL_LENGTH; i++)
        is_correct &= values[i] == i + 1;
    expect_true(is_correct, "simdc_scan", "differs from the scalar reference on a context from %s",
                creator);
    CALL("simdc_context_free", P(ctx));
}

static void test_threads(void) {
    void *ctx = nullptr;
    expect_true(!CALL("simdc_context_new", P(&ctx), 0, THREAD_COUNT), "simdc_context_new",
                "fails with threads=%zu", THREAD_COUNT);
    scan_and_free(ctx, "simdc_context_new");

    static const char name[] = "simdc_context_with_executor";
    size_t tasks = 0;
    word executor = create_closure(EXECUTOR, run_in_reverse);
    expect_true(!CALL(name, P(&ctx), 0, THREAD_COUNT, executor, P(&tasks)), name,
                "fails with threads=%zu", THREAD_COUNT);
    scan_and_free(ctx, name);
    expect_true(tasks > 0, name, "never calls its executor");
}

static void test_errors(void) {
    void *ctx;
    expect_true((int64_t)CALL("simdc_context_new", P(&ctx), P("no such backend"), 1) == E_INVALID,
                "simdc_context_new", "does not return SIMDC_EINVAL for backend 'no such backend'");
    const char *invalid = POINTER(CALL("simdc_strerror", (word)E_INVALID));
    const char *range = POINTER(CALL("simdc_strerror", (word)E_RANGE));
    expect_true(invalid && range && strcmp(invalid, range) != 0, "simdc_strerror",
                "has no distinct messages for SIMDC_EINVAL and SIMDC_ERANGE");
}

void test_context_exports(void) {
    test_errors();
    test_threads();
}
