#include "fixture.h"

void test_scan_exports(const struct fixture *f) {
    /* The carry follows the output, where it is compared too. */
    uint64_t sum = load_element(f->expected, f->n, sizeof sum);
    for (size_t i = 0; i < f->n; i++)
        store_element(f->expected, i, sizeof sum, sum += get_element(f, f->a, i));
    store_element(f->expected, f->n, sizeof sum, sum);
    EXPECT_CALL(f, f->n, "simdc_scan", P(f->dst), U64, P(f->a), f->type, f->n, ADD,
                P(f->dst + f->n * sizeof sum), 0);

    sum = 0;
    for (size_t i = 0; i < f->n; sum += get_element(f, f->a, i++)) {
        sum = is_selected(f, i) ? 0 : sum;
        set_expected(f, i, sum);
    }
    EXPECT_CALL(f, f->n, "simdc_scan_segments", P(f->dst), f->type, P(f->a), f->type, f->n, ADD,
                f->mask, 0, EXCLUSIVE);
}
