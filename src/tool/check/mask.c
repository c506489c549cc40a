#include "fixture.h"

static void test_count_and_find(const struct fixture *f) {
    size_t k = f->count / 2;
    size_t position = 0;
    for (size_t seen = 0; position < f->n && (seen += is_selected(f, position)) <= k;)
        position++;
    EXPECT_CALL(f, f->count, "simdc_count", f->n, f->mask);
    EXPECT_CALL(f, position, "simdc_find", k, f->n, f->mask);
}

/* (a[2i] < b[2i] and m[i]) or b[i] in a[0..2): a use for every field of a mask. */
static void test_mask_chain(const struct fixture *f) {
    word in = RECORD(MASK, P(f->b), f->type, IN, 0, 0, P(f->a), 2);
    word mask =
        RECORD(MASK, P(f->a), f->type, LT | PAIRWISE, 0, 2 * f->size, P(f->b), 0, f->mask, in);
    size_t k = 0;
    for (size_t i = 0; i < f->n; i++) {
        uint64_t value = get_element(f, f->b, i);
        if ((get_element(f, f->a, 2 * i) < get_element(f, f->b, 2 * i) && is_selected(f, i)) ||
            value == get_element(f, f->a, 0) || value == get_element(f, f->a, 1))
            set_expected(f, k++, value);
    }
    EXPECT_CALL(f, k, "simdc_compact", P(f->dst), f->n, P(f->b), f->n, f->size, mask);
}

static void test_errors(const struct fixture *f) {
    word reserved = RECORD(MASK, P(f->bits), BIT, NE, 0, 0, 0, 0, 0, 0, 1);
    EXPECT_CALL(f, E_INVALID, "simdc_count", f->n, reserved);
    EXPECT_CALL(f, E_CAPACITY, "simdc_compact", P(f->dst), 0, P(f->a), f->n, f->size, 0);
    EXPECT_CALL(f, E_OVERLAP, "simdc_compact", P(f->dst + 1), f->n, P(f->dst), f->n, f->size, 0);
}

static void set_expected_compaction(const struct fixture *f, size_t first, const void *src,
                                    bool polarity) {
    for (size_t i = 0; i < f->n; i++)
        if (is_selected(f, i) == polarity)
            set_expected(f, first++, get_element(f, src, i));
}

static void test_compaction(const struct fixture *f) {
    word second = P(f->dst + f->n * f->size);
    set_expected_compaction(f, 0, f->a, true);
    EXPECT_CALL(f, f->count, "simdc_compact", P(f->dst), f->count, P(f->a), f->n, f->size, f->mask);

    word columns = RECORD(COLUMN, P(f->dst), P(f->a), f->size, 0, second, P(f->b), f->size);
    set_expected_compaction(f, 0, f->a, true);
    set_expected_compaction(f, f->n, f->b, true);
    EXPECT_CALL(f, f->count, "simdc_compact_columns", columns, 2, f->count, f->n, f->mask);

    set_expected_compaction(f, 0, f->a, true);
    set_expected_compaction(f, f->n, f->a, false);
    EXPECT_CALL(f, f->count, "simdc_partition", P(f->dst), f->count, second, f->n - f->count,
                P(f->a), f->n, f->size, f->mask);
}

static void test_expand(const struct fixture *f) {
    for (size_t i = 0, k = 0; i < f->n; i++)
        set_expected(f, i, is_selected(f, i) ? get_element(f, f->a, k++) : get_element(f, f->b, 0));
    EXPECT_CALL(f, f->count, "simdc_expand", P(f->dst), f->n, P(f->a), f->count, f->size, f->mask,
                P(f->b));
}

static void test_bitmap_outputs(const struct fixture *f) {
    for (size_t i = 0, k = 0; i < f->n; i++)
        if (is_selected(f, i))
            set_expected_bit(f, DST_OFFSET + k++, get_bit(f->a, SRC_OFFSET + i));
    EXPECT_CALL(f, f->count, "simdc_compact_bits", P(f->dst), DST_OFFSET, f->count, P(f->a),
                SRC_OFFSET, f->n, f->mask);

    for (size_t i = 0; i < f->n; i++)
        set_expected_bit(f, DST_OFFSET + i, !is_selected(f, i));
    EXPECT_CALL(f, f->n - f->count, "simdc_mask_store", P(f->dst), DST_OFFSET, BIT, f->n,
                RECORD(MASK, P(f->bits), BIT, NE | NOT, MASK_OFFSET));
}

static void test_indices_and_rank(const struct fixture *f) {
    size_t size = f->size == 8 ? 8 : 4;
    uint32_t type = size == 8 ? U64 : U32;
    uint64_t base = size == 8 ? UINT64_C(7) << 40 : 7;
    for (size_t i = 0, k = 0; i < f->n; i++)
        if (is_selected(f, i))
            store_element(f->expected, k++, size, base + i);
    EXPECT_CALL(f, f->count, "simdc_indices", P(f->dst), f->count, type, base, f->n, f->mask);

    for (size_t i = 0, k = 0; i < f->n; k += is_selected(f, i++))
        store_element(f->expected, i, size, base + k);
    EXPECT_CALL(f, f->count, "simdc_rank", P(f->dst), type, base, f->n, f->mask);
}

static void test_elementwise(const struct fixture *f) {
    for (size_t i = 0; i < f->n; i++)
        set_expected(f, i, is_selected(f, i) ? get_element(f, f->a, i) : get_element(f, f->b, 0));
    EXPECT_CALL(f, f->n, "simdc_select", P(f->dst), P(f->a), P(f->b), f->n, f->size, f->mask,
                SCALAR_FALSE);

    for (size_t i = 0; i < f->n; i++)
        f->expected[i] = (uint8_t)((f->a[i] & f->bits[i]) | (f->b[i] & ~f->bits[i]));
    EXPECT_CALL(f, f->n, "simdc_bitselect", P(f->dst), P(f->a), P(f->b), f->n, P(f->bits));

    for (size_t i = 0; i < f->n; i++)
        set_expected(f, i,
                     get_element(f, f->a, i) - (is_selected(f, i) ? get_element(f, f->b, i) : 0));
    EXPECT_CALL(f, f->n, "simdc_apply", P(f->dst), P(f->a), P(f->b), f->n, f->type, SUB, f->mask,
                0);
}

void test_mask_exports(const struct fixture *f) {
    test_count_and_find(f);
    test_mask_chain(f);
    test_errors(f);
    test_compaction(f);
    test_expand(f);
    test_bitmap_outputs(f);
    test_indices_and_rank(f);
    test_elementwise(f);
}
