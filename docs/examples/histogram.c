/* Counts the orders placed in each hour of a day, and sums their prices. */
#include <simdcompact.h>
#include <stdio.h>
#include <stdlib.h>

static constexpr int ORDER_COUNT = 10000;
static constexpr int HOUR_COUNT = 24;
static constexpr int UNKNOWN_HOUR = -1;

int main(void) {
    static int8_t hours[ORDER_COUNT];
    static double prices[ORDER_COUNT];
    for (int i = 0; i < ORDER_COUNT; i++) {
        hours[i] = (int8_t)(i % 50 ? i % 13 + i % 12 : UNKNOWN_HOUR);
        prices[i] = 0.99 + i % 37;
    }

    uint32_t counts[HOUR_COUNT] = {};
    double sums[HOUR_COUNT] = {};
    const uint32_t one = 1;
    simdc_index by_hour = {.data = hours, .type = SIMDC_I8, .bounds = SIMDC_SKIP};
    if (simdc_scatter_reduce(nullptr, counts, HOUR_COUNT, &one, ORDER_COUNT, SIMDC_U32, SIMDC_ADD,
                             &by_hour, SIMDC_SCALAR_SRC) < 0 ||
        simdc_scatter_reduce(nullptr, sums, HOUR_COUNT, prices, ORDER_COUNT, SIMDC_F64, SIMDC_ADD,
                             &by_hour, 0) < 0)
        return EXIT_FAILURE;

    /* Each sum is accumulated in input order, so it is bit-identical to this scalar loop's. */
    bool is_correct = true;
    for (int hour = 0; hour < HOUR_COUNT; hour++) {
        uint32_t count = 0;
        double sum = 0;
        for (int i = 0; i < ORDER_COUNT; i++) {
            count += hours[i] == hour;
            sum += hours[i] == hour ? prices[i] : 0;
        }
        printf("%02d:00 %4u orders %9.2f\n", hour, (unsigned)counts[hour], sums[hour]);
        is_correct &= counts[hour] == count && sums[hour] == sum;
    }
    return is_correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
