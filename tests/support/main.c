/* Runs the test cases: those that need no backend, and then the others on each backend.
 *
 *     checks [PATTERN]        only those whose name matches, as in a shell
 *
 * CHECK_BACKENDS   the backends to run, separated by commas (default: all)
 * CHECK_BOUND      the backend that must have been bound at load time
 * CHECK_EFFORT     the percentage of rounds to run; below 100, slow test cases are skipped
 * CHECK_THREADS    if set, every round runs on worker threads
 * CHECK_TIME       if set, only the timings of tests/kernels run
 * CHECK_SEED       the seed of the random inputs (default: 0)
 */
#include "support/harness.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

static const char *backend;
static size_t round_number;

static bool is_runnable(const char *name) {
    for (size_t i = 0; simdc_backend_at(i); i++)
        if (!strcmp(simdc_backend_at(i), name))
            return true;
    return false;
}

static bool is_requested(const char *name) {
    const char *requested = getenv("CHECK_BACKENDS");
    return !requested || is_in_list(requested, name);
}

static void run_test_case(void **state) {
    const struct test_case *test = *state;
    uint64_t seed = get_env_integer("CHECK_SEED", 0);
    for (const char *character = test->name; *character; character++)
        seed = seed * 131 + (uint8_t)*character;
    const size_t round_count = scale_round_count(test->round_count);
    for (round_number = 1; round_number <= round_count; round_number++) {
        seed_random(draw_from_stream(&seed));
        run_round(test, backend);
    }
    round_number = 0;
}

static int tear_down_test_case(void **state) {
    if (round_number && ((const struct test_case *)*state)->round_count > 1)
        print_error("in round %zu on %s\n", round_number,
                    backend ? backend : simdc_backend(nullptr));
    release_arrays();
    return 0;
}

static int run_group(const char *pattern) {
    struct CMUnitTest tests[512];
    size_t count = 0;
    for (struct test_case *test = test_cases; test && count < 512; test = test->next)
        if (test->on_every_backend == (backend != nullptr) && !fnmatch(pattern, test->name, 0) &&
            test->is_timing == (getenv("CHECK_TIME") != nullptr) &&
            (!test->is_slow || get_env_integer("CHECK_EFFORT", 100) >= 100))
            tests[count++] =
                (struct CMUnitTest){test->name, run_test_case, nullptr, tear_down_test_case, test};
    printf("== %s\n", backend ? backend : "any backend");
    return _cmocka_run_group_tests(backend ? backend : "any", tests, count, nullptr, nullptr);
}

static void skip_unsupported_backend(void **) {
    /* A backend that CHECK_BACKENDS names must not be skipped. */
    assert_null(getenv("CHECK_BACKENDS"));
    skip();
}

int main(int argc, char **argv) {
    static const char *const backend_names[] = {"scalar", "sse4",        "avx2",
                                                "avx512", "avx512vbmi2", "neon"};
    const char *pattern = argc > 1 ? argv[1] : "*";
    const char *expected_backend = getenv("CHECK_BOUND");
    (void)setvbuf(stdout, nullptr, _IOLBF, 0);
    if (expected_backend && strcmp(expected_backend, simdc_backend(nullptr)) != 0) {
        printf("the default backend is %s, expected %s (CHECK_BOUND)\n", simdc_backend(nullptr),
               expected_backend);
        return EXIT_FAILURE;
    }
    int failure_count = run_group(pattern);
    for (size_t i = 0; i < sizeof backend_names / sizeof *backend_names; i++) {
        backend = backend_names[i];
        const struct CMUnitTest skipped[] = {
            {.name = backend, .test_func = skip_unsupported_backend}};
        if (is_requested(backend))
            failure_count += is_runnable(backend)
                                 ? run_group(pattern)
                                 : cmocka_run_group_tests(skipped, nullptr, nullptr);
    }
    return failure_count ? EXIT_FAILURE : EXIT_SUCCESS;
}
