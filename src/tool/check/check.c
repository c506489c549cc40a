/* simdcompact check. */
#include "exports.h"
#include "fixture.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_listed(const char *name, const char **exports) {
    while (*exports && strcmp(*exports, name) != 0)
        exports++;
    return *exports;
}

static bool is_described(const char *name) {
    for (size_t i = 0; i < function_count; i++)
        if (!strcmp(functions[i].name, name))
            return true;
    return false;
}

/* Returns whether every described function can be called. */
static bool compare_exports(const char *path) {
    const char **exports = read_exports(path);
    if (!is_listed("simdc_version", exports))
        exit_with_error(CANNOT_RUN, "%s: not libsimdcompact (it does not export simdc_version)",
                        path);
    for (size_t i = 0; i < function_count; i++)
        expect_true(is_listed(functions[i].name, exports), functions[i].name, "is not exported");
    bool is_complete = !failure_count;
    for (; *exports; exports++)
        expect_true(is_described(*exports), *exports, "is exported, but unknown to this check");
    return is_complete;
}

static void report_crash(int) {
    const char *name = running_export;
    const char *parts[] = {"FAILED: ", name ? name : "the library", " crashes\n"};
    for (size_t i = 0; i < COUNT_OF(parts) && write(STDOUT_FILENO, parts[i], strlen(parts[i])) > 0;)
        i++;
    _exit(FAILED);
}

static void install_crash_handler(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = report_crash}, nullptr);
}

static void test_backend(const char *name) {
    /* Within one vector, within one block, and across blocks. */
    static const size_t lengths[] = {5, 203, 9001};
    size_t initial_failure_count = failure_count;
    void *ctx = nullptr;
    expect_true(!CALL("simdc_context_new", P(&ctx), P(name), 1), "simdc_context_new",
                "rejects backend '%s', which simdc_backend_at lists", name);
    const char *actual = POINTER(CALL("simdc_backend", P(ctx)));
    expect_true(!strcmp(actual, name), "simdc_backend", "returns '%s', expected '%s'", actual,
                name);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        for (size_t size = 1; size <= 8 && failure_count == initial_failure_count; size *= 2) {
            struct fixture fixture = create_fixture(P(ctx), lengths[i], size);
            test_mask_exports(&fixture);
            test_index_exports(&fixture);
            test_permute_exports(&fixture);
            test_scan_exports(&fixture);
            test_string_exports(&fixture);
            test_arrow_exports(&fixture);
            free_all_arrays();
        }
    }
    CALL("simdc_context_free", P(ctx));
    printf("  %-12s %s\n", name, failure_count == initial_failure_count ? "ok" : "FAILED");
}

static void test_all_exports(const char *path) {
    install_crash_handler();
    load_library(path);
    const char *version = POINTER(call_export("simdc_version", (struct words){}));
    printf("%s, version %s\n", path, version);
    const char *backend;
    for (size_t i = 0; (backend = POINTER(CALL("simdc_backend_at", i))); i++)
        test_backend(backend);
    size_t initial_failure_count = failure_count;
    test_context_exports();
    printf("  %-12s %s\n", "threads", failure_count == initial_failure_count ? "ok" : "FAILED");
    for (size_t i = 0; i < function_count; i++)
        expect_true(was_called(&functions[i]), functions[i].name, "was never called");
}

enum status run_check(const char *path) {
    /* Line buffering keeps the output if the library crashes. */
    setvbuf(stdout, nullptr, _IOLBF, 0);
    if (compare_exports(path))
        test_all_exports(path);
    free_all_arrays();
    if (failure_count)
        exit_with_error(FAILED, "%s: %zu %s", path, failure_count,
                        failure_count == 1 ? "failure" : "failures");
    printf("All %zu exports conform.\n", function_count);
    return PASSED;
}
