/* The command line. */
#include "tool.h"

#include <dlfcn.h>
#include <errno.h>
#include <getopt.h>
#include <simdcompact.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static constexpr size_t DEFAULT_LENGTH = 16384;
static constexpr long MIN_LENGTH = 64;
static constexpr long MAX_LENGTH = 1 << 26;

static const char help[] =
    "Usage: simdcompact info\n"
    "       simdcompact check [LIBRARY]\n"
    "       simdcompact bench [--csv] [--length N] [PATTERN]\n"
    "\n"
    "  info    Show the CPU, the backends that it can run, and which is bound and why.\n"
    "  check   Call every export of the file LIBRARY, or of the installed library, through\n"
    "          libffi, and compare every backend with scalar reference loops.\n"
    "  bench   Time the operations whose name contains PATTERN against baseline C loops.\n"
    "\n"
    "  -c, --csv        print comma-separated values\n"
    "  -n, --length N   time N elements a call (default: 16384)\n"
    "  -h, --help       print this text\n"
    "  -V, --version    print the version\n"
    "\n"
    "SIMDCOMPACT_BACKEND in the environment caps the backend that is bound.\n"
    "Exit status: 0 passed, 1 failed, 2 bad usage, 3 could not run.\n";

void exit_with_error(enum status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("simdcompact: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs(status == BAD_USAGE ? "\nTry 'simdcompact --help'.\n" : "\n", stderr);
    va_end(arguments);
    exit(status);
}

const char *get_library_path(void) {
    Dl_info object;
    dladdr(simdc_version(), &object);
    return object.dli_fname;
}

static size_t parse_length(const char *text) {
    char *end;
    long length = strtol(text, &end, 10);
    if (*end || length < MIN_LENGTH || length > MAX_LENGTH)
        exit_with_error(BAD_USAGE, "--length must be an integer from %ld to %ld, not '%s'",
                        MIN_LENGTH, MAX_LENGTH, text);
    return (size_t)length;
}

static enum status run_command(int argc, char **argv) {
    static const struct option long_options[] = {{"csv", no_argument, nullptr, 'c'},
                                                 {"length", required_argument, nullptr, 'n'},
                                                 {"help", no_argument, nullptr, 'h'},
                                                 {"version", no_argument, nullptr, 'V'},
                                                 {}};
    struct bench_options options = {.length = DEFAULT_LENGTH};
    bool has_options = false;
    for (int option; (option = getopt_long(argc, argv, "cn:hV", long_options, nullptr)) != -1;) {
        has_options = true;
        switch (option) {
        case 'c': options.as_csv = true; break;
        case 'n': options.length = parse_length(optarg); break;
        case 'h': fputs(help, stdout); return PASSED;
        case 'V': printf("simdcompact %s\n", simdc_version()); return PASSED;
        default:
            exit_with_error(BAD_USAGE,
                            "invalid option, expected --csv, --length N, --help or --version");
        }
    }
    if (optind == argc)
        exit_with_error(BAD_USAGE, "expected a command: info, check or bench");

    const char *command = argv[optind++];
    bool is_info = !strcmp(command, "info");
    bool is_bench = !strcmp(command, "bench");
    if (!is_info && !is_bench && strcmp(command, "check") != 0)
        exit_with_error(BAD_USAGE, "unknown command '%s', expected info, check or bench", command);
    const char *operand = !is_info && optind < argc ? argv[optind++] : nullptr;
    if (optind < argc)
        exit_with_error(BAD_USAGE, "unexpected argument '%s': %s takes %s", argv[optind], command,
                        is_info ? "none" : "at most one");
    if (has_options && !is_bench)
        exit_with_error(BAD_USAGE, "only bench takes --csv and --length, but the command is %s",
                        command);

    options.pattern = operand ? operand : "";
    return is_info    ? run_info()
           : is_bench ? run_bench(options)
                      : run_check(operand ? operand : get_library_path());
}

int main(int argc, char **argv) {
    enum status status = run_command(argc, argv);
    if (fflush(stdout) || ferror(stdout))
        exit_with_error(CANNOT_RUN, "cannot write the output: %s", strerror(errno));
    return status;
}
