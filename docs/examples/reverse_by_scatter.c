/* Reverses 16 floats by scatter, and shows that a scatter with an out-of-range index writes
 * nothing. */
#include <simdcompact.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    constexpr int N = 16;
    float values[N];
    int32_t indices[N];
    for (int i = 0; i < N; i++) {
        values[i] = (float)i;
        indices[i] = N - 1 - i; /* elements, not bytes */
    }
    float reversed[N];
    simdc_index index = {.data = indices, .type = SIMDC_I32};
    bool is_correct = simdc_scatter(nullptr, reversed, N, values, N, sizeof(float), &index, 0) == N;

    indices[0] = 0;
    indices[9] = N;
    int64_t error = simdc_scatter(nullptr, reversed, N, values, N, sizeof(float), &index, 0);
    int64_t position = simdc_find_bad_index(nullptr, N, N, &index);
    printf("position %d: %s\n", (int)position, simdc_strerror(error));
    is_correct &= error == SIMDC_ERANGE && position == 9;

    for (int i = 0; i < N; i++) {
        printf("%g%c", reversed[i], i < N - 1 ? ' ' : '\n');
        is_correct &= reversed[i] == values[N - 1 - i];
    }
    return is_correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
