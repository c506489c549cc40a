/* simdcompact info. The library says which backends run; cpu_features says why others do not. */
#include "tool.h"

#include <simdcompact.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#ifdef HAS_X86_BACKENDS
#include <cpu_features/cpuinfo_x86.h>
#define NAME_IF_MISSING(field, name) (GetX86Info().features.field ? "" : " " name)
#endif

static constexpr size_t MAX_FEATURES = 32;

struct backend {
    const char *name;
    bool is_built;
    /* For each feature that it requires: a space and its name if the CPU lacks it, or else "". */
    const char *missing_features[MAX_FEATURES];
};

static void print_cpu(void) {
    struct utsname system;
    char line[256];
    char model[256] = "";
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file && !*model && fgets(line, sizeof line, file))
        sscanf(line, "model name : %255[^\n]", model);
    if (file)
        fclose(file);
    uname(&system);
    printf("cpu:      %s%s%s\n", system.machine, *model ? ", " : "", model);
}

/* Returns 0 if the backend `name` can run, or the library's error. */
static int64_t probe_backend(const char *name) {
    simdc_context *context;
    int64_t error = simdc_context_new(&context, name, 1);
    simdc_context_free(context);
    return error;
}

static void print_backend(const struct backend *backend) {
    printf("  %-12s ", backend->name);
    if (probe_backend(backend->name) == 0) {
        puts("runs");
    } else if (!backend->is_built) {
        puts("is not in this build");
    } else {
        fputs("cannot run: the CPU or the system lacks", stdout);
        for (size_t i = 0; i < MAX_FEATURES && backend->missing_features[i]; i++)
            fputs(backend->missing_features[i], stdout);
        putchar('\n');
    }
}

static void print_bound_backend(void) {
    const char *cap = getenv("SIMDCOMPACT_BACKEND");
    const char *bound = simdc_backend(nullptr);
    printf("bound:    %s, the best that runs here", bound);
    if (strcmp(bound, simdc_backend_at(0)) != 0)
        printf(" up to SIMDCOMPACT_BACKEND=%s", cap);
    else if (cap && *cap && probe_backend(cap) == SIMDC_EINVAL)
        printf("; SIMDCOMPACT_BACKEND=%s names no backend and is ignored", cap);
    else if (cap && *cap)
        printf("; SIMDCOMPACT_BACKEND=%s does not lower it", cap);
    putchar('\n');
}

enum status run_info(void) {
    simdc_context *context;
    int64_t error = simdc_context_new(&context, nullptr, 0);
    if (error)
        exit_with_error(CANNOT_RUN, "simdc_context_new: %s", simdc_strerror(error));
    printf("library:  %s, version %s\n", get_library_path(), simdc_version());
    print_cpu();
    printf("threads:  %d available\n", (int)simdc_threads(context));
    simdc_context_free(context);
    /* Those of this architecture, best first. The build generates the list. */
    const struct backend backends[] = {BACKENDS};
    puts("backends:");
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        print_backend(&backends[i]);
    print_bound_backend();
    return PASSED;
}
