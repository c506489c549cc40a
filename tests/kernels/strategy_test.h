/* Testing and timing each strategy by itself.
 *
 *     checks 'strategy_*'                 forces each strategy in the property tests of its
 * operation CHECK_TIME=1 checks 'time_*'        prints each strategy's time on each backend */
#pragma once

#include "support/harness.h"

struct strategy_test {
    const char *name;
    uint16_t strategy;
    const char *properties; /* a pattern for the names of property tests, as in a shell */
    const char *backends;   /* a list of those that support the strategy, or nullptr for all */
    struct strategy_test *next;
};

/* In order of registration. */
extern struct strategy_test *strategy_tests;
void register_strategy(struct strategy_test *test);

/* Runs the property tests with the strategy forced, and fails unless they use it. */
void test_strategy(const struct strategy_test *test);

#define TEST_STRATEGY(strategy, ...)                                                               \
    static struct strategy_test test_of_##strategy = {#strategy, strategy, __VA_ARGS__};           \
    [[gnu::constructor]] static void register_##strategy(void) {                                   \
        register_strategy(&test_of_##strategy);                                                    \
    }                                                                                              \
    EXAMPLE(strategy_##strategy) {                                                                 \
        test_strategy(&test_of_##strategy);                                                        \
    }

/* A function that calls time_strategies. It runs only if CHECK_TIME is set. */
#define TIMING(name) TEST_CASE(name, .round_count = 1, .on_every_backend = true, .is_timing = true)

/* Prints the nanoseconds for each of `n` elements that `call` takes: with the default choice, and
 * with each strategy that it supports forced. `repetition` lets it vary its input. */
void time_strategies(const char *label, size_t n,
                     void (*call)(const simdc_context *context, const void *arguments,
                                  size_t repetition),
                     const void *arguments);
