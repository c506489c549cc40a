/* OpenCL's select(a, b, c), which takes b where the sign bit of c is set, and a multiplication of
 * only the selected lanes. */
#include <simdcompact.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    const int32_t a[] = {1, 2, 3, 4};
    const int32_t b[] = {10, 20, 30, 40};
    const int32_t c[] = {-1, 0, INT32_MIN, 1};
    simdc_mask sign_bit = {.data = c, .type = SIMDC_I32, .test = SIMDC_LT};

    /* Unlike OpenCL's select, simdc_select takes `if_true` first. */
    int32_t selected[4];
    simdc_select(nullptr, selected, b, a, 4, sizeof *a, &sign_bit, 0);
    printf("select: %d %d %d %d\n", selected[0], selected[1], selected[2], selected[3]);

    const int32_t factor = 100;
    int32_t scaled[4];
    simdc_apply(nullptr, scaled, a, &factor, 4, SIMDC_I32, SIMDC_MUL, &sign_bit, SIMDC_SCALAR_SRC);
    printf("multiply: %d %d %d %d\n", scaled[0], scaled[1], scaled[2], scaled[3]);

    return memcmp(selected, (int32_t[]){10, 2, 30, 4}, sizeof selected) != 0 ||
           memcmp(scaled, (int32_t[]){100, 2, 300, 4}, sizeof scaled) != 0;
}
