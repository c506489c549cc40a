/* A program that each way of linking builds. It is C99 and also C++. */
#include <simdcompact.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    const double readings[] = {0.5, 7.25, -3, 9, 2, 4.5};
    const double limit = 2;
    double kept[6];
    simdc_mask above;
    memset(&above, 0, sizeof above);
    above.data = readings;
    above.type = SIMDC_F64;
    above.test = SIMDC_GT;
    above.operand = &limit;
    int64_t count = simdc_compact(NULL, kept, 6, readings, 6, sizeof *readings, &above);
    for (int64_t i = 0; i < count; i++)
        printf("%g%c", kept[i], i + 1 < count ? ' ' : '\n');
    return count < 0;
}
