#include <simdcompact.h>
#include <stdio.h>

int main(void) {
    float x[] = {1.5F, -2, 0, 4, -0.5F, 3};
    simdc_mask positive = {.data = x, .type = SIMDC_F32, .test = SIMDC_GT};
    int64_t count = simdc_compact(NULL, x, 6, x, 6, sizeof *x, &positive);
    for (int64_t i = 0; i < count; i++)
        printf("%g ", x[i]);
    printf("on %s\n", simdc_backend(NULL)); /* 1.5 4 3 on avx2 */
    return count != 3;
}
