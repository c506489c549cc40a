/* simdcompact bench: selects the workloads and prints their timings. */
#include "measure.h"
#include "tool.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* With `done` equal to `total`, it erases the bar. */
static void show_progress(size_t done, size_t total) {
    static const char bar[] = "##############################";
    int width = sizeof bar - 1;
    if (!isatty(STDERR_FILENO))
        return;
    if (done < total)
        fprintf(stderr, "\r[%-*.*s]", width, (int)((size_t)width * done / total), bar);
    else
        fprintf(stderr, "\r%*s\r", width + 2, "");
}

static void print_heading(struct bench_options options) {
    if (options.as_csv)
        puts("operation,size,length,backend,library_ns,plain_ns,speedup");
    else
        printf("Backend %s, %zu elements a call, nanoseconds an element\n\n"
               "operation         size   library     plain  speed-up\n",
               simdc_backend(nullptr), options.length);
}

static void print_row(struct bench_options options, const char *name, size_t size,
                      struct timings timings) {
    double speedup = timings.best_baseline / timings.library;
    if (options.as_csv)
        printf("%s,%zu,%zu,%s,%.5f,%.5f,%.2f\n", name, size, options.length, simdc_backend(nullptr),
               timings.library, timings.best_baseline, speedup);
    else
        printf("%-17s %4zu %9.3f %9.3f %8.1fx\n", name, size, timings.library,
               timings.best_baseline, speedup);
    fflush(stdout);
}

struct row {
    const struct workload *workload;
    size_t size;
};

/* Finds row `index` among the workloads whose name contains `pattern`. Past the last row, its
 * `workload` is null. */
static struct row find_row(const char *pattern, size_t index) {
    static const struct workload *const families[] = {
        mask_workloads, index_workloads, permute_workloads, scan_workloads, string_workloads};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (const struct workload *workload = families[i]; workload->name; workload++)
            for (size_t j = 0; j < COUNT_OF(workload->sizes) && workload->sizes[j]; j++)
                if (strcasestr(workload->name, pattern) && index-- == 0)
                    return (struct row){workload, workload->sizes[j]};
    return (struct row){};
}

enum status run_bench(struct bench_options options) {
    size_t row_count = 0;
    while (find_row(options.pattern, row_count).workload)
        row_count++;
    if (!row_count)
        exit_with_error(BAD_USAGE,
                        "no operation's name contains '%s'; omit PATTERN to time them all",
                        options.pattern);

    print_heading(options);
    for (size_t i = 0; i < row_count; i++) {
        struct row row = find_row(options.pattern, i);
        show_progress(i, row_count);
        struct timings timings = measure_workload(row.workload, options.length, row.size);
        show_progress(row_count, row_count);
        print_row(options, row.workload->name, row.size, timings);
    }
    return PASSED;
}
