/* Strips the whitespace from a file, checks the result against a scalar loop, and times both. */
#define _POSIX_C_SOURCE 200809L
#include <simdcompact.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static size_t strip_with_simd(char *dst, const char *text, size_t n) {
    simdc_mask visible = {.data = text,
                          .type = SIMDC_U8,
                          .test = SIMDC_IN | SIMDC_NOT,
                          .operand = " \t\r\n",
                          .operand_count = 4};
    return (size_t)simdc_compact(nullptr, dst, n, text, n, 1, &visible);
}

static size_t strip_with_scalar_loop(char *dst, const char *text, size_t n) {
    static const bool is_space[256] = {[' '] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true};
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        dst[count] = text[i];
        count += !is_space[(unsigned char)text[i]];
    }
    return count;
}

static double read_clock_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Repeats `loop` for 50 ms, and returns the minimum time of one call. */
static double measure_seconds(size_t (*volatile loop)(char *, const char *, size_t), char *dst,
                              const char *text, size_t n) {
    double best = 1e9;
    for (double end = read_clock_seconds() + 0.05; read_clock_seconds() < end;) {
        double start = read_clock_seconds();
        loop(dst, text, n);
        double elapsed = read_clock_seconds() - start;
        best = elapsed < best ? elapsed : best;
    }
    return best;
}

static void *exit_if_null(void *pointer, const char *path) {
    if (!pointer) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return pointer;
}

static char *read_file(const char *path, size_t *n) {
    FILE *file = exit_if_null(fopen(path, "rb"), path);
    char *text = nullptr;
    for (size_t capacity = 1 << 16; !feof(file); capacity *= 2) {
        text = exit_if_null(realloc(text, capacity), path);
        *n += fread(text + *n, 1, capacity - *n, file);
        exit_if_null(ferror(file) ? nullptr : text, path);
    }
    fclose(file);
    return text;
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "include/simdcompact.h";
    size_t n = 0;
    char *text = read_file(path, &n);
    char *actual = exit_if_null(malloc(n + 1), path);
    char *expected = exit_if_null(malloc(n + 1), path);

    size_t count = strip_with_simd(actual, text, n);
    bool is_correct =
        count == strip_with_scalar_loop(expected, text, n) && !memcmp(actual, expected, count);
    printf("%s: kept %zu of %zu bytes, %s the scalar loop\n", path, count, n,
           is_correct ? "identical to" : "DIFFERENT from");
    printf("backend %s: %.1fx the speed of a branchless scalar loop\n", simdc_backend(nullptr),
           measure_seconds(strip_with_scalar_loop, expected, text, n) /
               measure_seconds(strip_with_simd, actual, text, n));
    free(text);
    free(actual);
    free(expected);
    return is_correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
