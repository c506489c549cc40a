/* A filter like TPC-H's query 6: range predicates on three columns select the rows of two other
 * columns, in one pass. */
#include <simdcompact.h>
#include <stdio.h>

static constexpr int ROW_COUNT = 50000;

static int32_t ship_day[ROW_COUNT], order[ROW_COUNT], kept_order[ROW_COUNT];
static float discount[ROW_COUNT];
static uint8_t quantity[ROW_COUNT];
static double price[ROW_COUNT], kept_price[ROW_COUNT];

int main(void) {
    for (int i = 0; i < ROW_COUNT; i++) {
        ship_day[i] = i * 37 % 2526;
        discount[i] = (float)(i % 11) / 100;
        quantity[i] = (uint8_t)(1 + i * 7 % 50);
        price[i] = 900 + i % 977;
        order[i] = i;
    }

    const int32_t year[] = {731, 1095};
    const float discounts[] = {0.05F, 0.07F};
    const uint8_t quantity_limit = 24;
    simdc_mask below_limit = {
        .data = quantity, .type = SIMDC_U8, .test = SIMDC_LT, .operand = &quantity_limit};
    simdc_mask discounted = {.data = discount,
                             .type = SIMDC_F32,
                             .test = SIMDC_BETWEEN,
                             .operand = discounts,
                             .also = &below_limit};
    simdc_mask predicate = {.data = ship_day,
                            .type = SIMDC_I32,
                            .test = SIMDC_BETWEEN,
                            .operand = year,
                            .also = &discounted};
    simdc_column columns[] = {{.dst = kept_price, .src = price, .size = sizeof *price},
                              {.dst = kept_order, .src = order, .size = sizeof *order}};
    int64_t count = simdc_compact_columns(nullptr, columns, 2, ROW_COUNT, ROW_COUNT, &predicate);
    printf("%d of %d rows match\n", (int)count, ROW_COUNT);

    int64_t k = 0;
    for (int i = 0; i < ROW_COUNT; i++) {
        if (ship_day[i] < year[0] || ship_day[i] > year[1] || discount[i] < discounts[0] ||
            discount[i] > discounts[1] || quantity[i] >= quantity_limit)
            continue;
        if (kept_order[k] != i || kept_price[k] != price[i])
            return 1;
        k++;
    }
    return k != count;
}
