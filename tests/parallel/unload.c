/* Loads the library, runs threads, frees them and unloads it, three times. A fork then shows
 * that no handler is left pointing into it. */
#include "../support/process.h"

#include <dlfcn.h>
#include <simdcompact.h>
#include <stdio.h>
#include <sys/wait.h>

#define CALL(name) ((typeof(name) *)dlsym(library, #name))

static void require(bool condition, const char *expectation) {
    if (!condition) {
        fprintf(stderr, "expected that %s\n", expectation);
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    constexpr size_t N = 1 << 23;
    static uint32_t values[N];
    require(argc == 2, "the argument is the library's path");
    for (uint32_t round = 1; round <= 3; round++) {
        void *library = dlopen(argv[1], RTLD_NOW);
        require(library, "the library loads");
        simdc_context *ctx = nullptr;
        require(CALL(simdc_context_new)(&ctx, nullptr, 3) == 0, "simdc_context_new returns 0");
        require(!list_other_threads(nullptr, 0), "no thread has started yet");
        uint32_t carry = 1;
        CALL(simdc_scan)(ctx, values, SIMDC_U32, values, SIMDC_U32, N, SIMDC_MAX, &carry, 0);
        require(values[N - 1] == 1 && list_other_threads(nullptr, 0) == 2,
                "the call ran on threads");
        CALL(simdc_context_free)(ctx);
        dlclose(library);
        require(!dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD), "the library is unloaded");
        require(wait_for_thread_count(0), "its threads have exited");
    }
    int status = 1;
    if (!fork())
        _exit(0);
    require(wait(&status) > 0 && status == 0, "a forked child exits with status 0");
    return EXIT_SUCCESS;
}
