/* Deinterleaves 1024 elements into those at even and odd indices, and interleaves them again. */
#include <simdcompact.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static constexpr int N = 1024;

int main(void) {
    int32_t numbers[N];
    for (int32_t i = 0; i < N; i++)
        numbers[i] = i;

    int32_t evens[N / 2];
    int32_t odds[N / 2];
    int32_t interleaved[N];
    int64_t result =
        simdc_deinterleave(nullptr, (void *[]){evens, odds}, 2, numbers, N, sizeof *numbers);
    if (result >= 0)
        result = simdc_interleave(nullptr, interleaved, N, (const void *[]){evens, odds}, 2,
                                  sizeof *interleaved);
    if (result < 0) {
        fprintf(stderr, "%s\n", simdc_strerror(result));
        return EXIT_FAILURE;
    }

    printf("evens: %d %d ... %d\n", evens[0], evens[1], evens[N / 2 - 1]);
    printf("odds:  %d %d ... %d\n", odds[0], odds[1], odds[N / 2 - 1]);
    for (int32_t i = 0; i < N / 2; i++)
        if (evens[i] != 2 * i || odds[i] != 2 * i + 1)
            return EXIT_FAILURE;
    return memcmp(interleaved, numbers, sizeof numbers) ? EXIT_FAILURE : EXIT_SUCCESS;
}
