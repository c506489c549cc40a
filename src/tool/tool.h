/* Declarations that the tool's commands share. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum status { PASSED, FAILED, BAD_USAGE, CANNOT_RUN };

struct bench_options {
    const char *pattern;
    size_t length;
    bool as_csv;
};

enum status run_info(void);
enum status run_check(const char *path);
enum status run_bench(struct bench_options options);

/* The file that this program's own copy of the library was loaded from. */
const char *get_library_path(void);

/* Prints a line to standard error and exits. */
[[noreturn, gnu::format(printf, 2, 3)]]
void exit_with_error(enum status status, const char *format, ...);
