/* First, since its parameters would shadow the harness's `ctx`. */
#include "dispatch/strategy.h"

#include "kernels/strategy_test.h"
#include "platform/clock.h"
#include "support/contexts.h"

#include <fnmatch.h>
#include <stdio.h>

struct strategy_test *strategy_tests;

void register_strategy(struct strategy_test *test) {
    struct strategy_test **last = &strategy_tests;
    while (*last)
        last = &(*last)->next;
    *last = test;
}

/* Returns whether the round used the strategy. */
static bool run_forced_round(const struct test_case *property, const char *backend,
                             uint16_t strategy) {
    static struct forced_strategy forced;
    forced.strategy = strategy;
    forced.use_count = 0;
    simdc_context *context = draw_context(backend);
    context->forced_strategy = &forced;
    ctx = context;
    property->run();
    release_arrays();
    return forced.use_count;
}

void test_strategy(const struct strategy_test *test) {
    const char *backend = simdc_backend(ctx);
    if (test->backends && !is_in_list(test->backends, backend))
        skip();
    const size_t expected_count = scale_round_count(150);
    size_t use_count = 0;
    /* A strategy with a narrow precondition needs many rounds for each use. */
    for (size_t i = 0; use_count < expected_count && (i < 10 * expected_count || !use_count); i++) {
        assert_in_range(i, 0, 5000);
        for (const struct test_case *other = test_cases; other; other = other->next)
            if (other->round_count > 1 && !fnmatch(test->properties, other->name, 0))
                use_count += run_forced_round(other, backend, test->strategy);
    }
}

typedef void timed_call(const simdc_context *context, const void *arguments, size_t repetition);

/* Returns the best time of one call, in nanoseconds. */
static double time_call(timed_call *call, const simdc_context *context, const void *arguments) {
    constexpr uint64_t ROUND_NANOSECONDS = 500'000;
    double best = 0;
    size_t repetition = 0;
    for (size_t round = 0, count = 1; round < 5;) {
        const uint64_t start = simdc_get_nanoseconds();
        for (size_t i = 0; i < count; i++)
            call(context, arguments, repetition++);
        const uint64_t elapsed = simdc_get_nanoseconds() - start;
        if (elapsed < ROUND_NANOSECONDS)
            count *= 2;
        else if (!round++ || (double)elapsed / (double)count < best)
            best = (double)elapsed / (double)count;
    }
    return best;
}

void time_strategies(const char *label, size_t n, timed_call *call, const void *arguments) {
    simdc_context *context = nullptr;
    assert_int_equal(simdc_context_new(&context, simdc_backend(ctx), 1), 0);
    printf("%-40s default %.3f", label, time_call(call, context, arguments) / (double)n);
    for (const struct strategy_test *test = strategy_tests; test; test = test->next) {
        struct forced_strategy forced = {test->strategy};
        context->forced_strategy = &forced;
        call(context, arguments, 0);
        if (forced.use_count)
            printf("  %s %.3f", test->name, time_call(call, context, arguments) / (double)n);
    }
    printf("\n");
    simdc_context_free(context);
}
