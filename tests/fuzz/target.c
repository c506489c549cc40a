/* A libFuzzer target. Its input drives the random draws of the property tests in DIRECTORIES, which
 * compare the library with the oracle. */
#include "support/harness.h"

#include <stdlib.h>

/* NOLINTBEGIN(misc-use-internal-linkage): libFuzzer calls these. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *input, size_t length);
/* NOLINTEND(misc-use-internal-linkage) */

static const struct test_case *properties[256];
static size_t property_count, backend_count;

int LLVMFuzzerInitialize(int *, char ***) {
    static const char *const directories[] = {DIRECTORIES};
    /* CMocka's assertions then work outside its runner. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    for (const struct test_case *test = test_cases; test; test = test->next)
        for (size_t i = 0; i < sizeof directories / sizeof *directories; i++)
            if (test->round_count > 1 && strstr(test->file, directories[i]))
                properties[property_count++] = test;
    while (simdc_backend_at(backend_count))
        backend_count++;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t length) {
    set_fuzz_input(input, length);
    const struct test_case *test = properties[draw_below(property_count)];
    run_round(test, simdc_backend_at(draw_below(backend_count)));
    return 0;
}
