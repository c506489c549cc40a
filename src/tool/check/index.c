#include "fixture.h"

/* Every other element of a table, by wrapped and masked indices: a use for every field. */
static void test_masked_strided_gather(const struct fixture *f, size_t length) {
    word index = RECORD(INDEX, P(f->b), U16, WRAP, f->mask, 2 * f->size);
    for (size_t i = 0; i < f->n; i++)
        set_expected(f, i,
                     is_selected(f, i) ? get_element(f, f->a, load_element(f->b, i, 2) % length * 2)
                                       : get_element(f, f->b, 0));
    EXPECT_CALL(f, f->n, "simdc_gather", P(f->dst), f->n, P(f->a), length, f->size, index, P(f->b));
}

void test_index_exports(const struct fixture *f) {
    size_t length = f->n / 3 + 1;
    uint32_t *indices = allocate_random(f->n * sizeof *indices);
    word index = RECORD(INDEX, P(indices), U32, CHECKED);
    for (size_t i = 0; i < f->n; i++)
        indices[i] %= (uint32_t)length;

    for (size_t i = 0; i < f->n; i++)
        set_expected(f, i, get_element(f, f->a, indices[i]));
    EXPECT_CALL(f, f->n, "simdc_gather", P(f->dst), f->n, P(f->a), length, f->size, index, 0);
    test_masked_strided_gather(f, length);

    for (size_t i = 0; i < f->n; i++)
        set_expected_bit(f, DST_OFFSET + i, get_bit(f->a, SRC_OFFSET + indices[i]));
    EXPECT_CALL(f, f->n, "simdc_gather_bits", P(f->dst), DST_OFFSET, f->n, P(f->a), SRC_OFFSET,
                length, index);

    for (size_t i = 0; i < f->n; i++)
        set_expected(f, indices[i], get_element(f, f->a, i));
    EXPECT_CALL(f, f->n, "simdc_scatter", P(f->dst), length, P(f->a), f->n, f->size, index, 0);

    for (size_t i = 0; i < f->n; i++)
        set_expected(f, indices[i],
                     get_element(f, f->expected, indices[i]) + get_element(f, f->a, i));
    EXPECT_CALL(f, f->n, "simdc_scatter_reduce", P(f->dst), length, P(f->a), f->n, f->type, ADD,
                index, 0);

    indices[f->n / 2] = (uint32_t)length;
    EXPECT_CALL(f, f->n / 2, "simdc_find_bad_index", f->n, length, index);
    EXPECT_CALL(f, E_RANGE, "simdc_scatter", P(f->dst), length, P(f->a), f->n, f->size, index, 0);
}
