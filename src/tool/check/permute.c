#include "fixture.h"

static void test_shuffle(const struct fixture *f) {
    static const int32_t pattern[] = {5, 0, -1, 2};
    for (size_t group = 0; group < f->n; group++) {
        set_expected(f, 4 * group, get_element(f, f->b, 3 * group + 2));
        set_expected(f, 4 * group + 1, get_element(f, f->a, 3 * group));
        set_expected(f, 4 * group + 2, get_element(f, f->b, 0));
        set_expected(f, 4 * group + 3, get_element(f, f->a, 3 * group + 2));
    }
    EXPECT_CALL(f, 4 * f->n, "simdc_shuffle", P(f->dst), 4, P(f->a), P(f->b), 3, f->n, f->size,
                P(pattern), P(f->b));
}

static void test_interleave(const struct fixture *f) {
    size_t total = 3 * f->n - 1;
    size_t plane_bytes = f->n * f->size;
    void *planes[] = {f->dst, f->dst + plane_bytes, f->dst + 2 * plane_bytes};
    for (size_t i = 0; i < total; i++)
        set_expected(f, i % 3 * f->n + i / 3, get_element(f, f->a, i));
    EXPECT_CALL(f, total, "simdc_deinterleave", P(planes), 3, P(f->a), total, f->size);

    const void *sources[] = {f->a, f->b, f->a + plane_bytes};
    for (size_t i = 0; i < total; i++)
        set_expected(f, i, get_element(f, sources[i % 3], i / 3));
    EXPECT_CALL(f, total, "simdc_interleave", P(f->dst), total, P(sources), 3, f->size);
}

static void test_reverse_rotate_and_invert(const struct fixture *f) {
    for (size_t i = 0; i < f->n; i++)
        set_expected(f, i, get_element(f, f->a, f->n - 1 - i));
    EXPECT_CALL(f, f->n, "simdc_reverse", P(f->dst), P(f->a), f->n, f->size);

    /* A left rotation by more than 2^32, so that both halves of the argument matter. */
    uint64_t shift = (UINT64_C(1) << 40) + 1;
    for (size_t i = 0; i < f->n; i++)
        set_expected(f, i, get_element(f, f->a, (i + shift) % f->n));
    EXPECT_CALL(f, f->n, "simdc_rotate", P(f->dst), P(f->a), f->n, f->size, -shift);

    uint32_t *permutation = allocate_zeroed(f->n * sizeof *permutation);
    for (size_t i = 0; i < f->n; i++) {
        permutation[i] = (uint32_t)((i + 2) % f->n);
        store_element(f->expected, permutation[i], sizeof *permutation, i);
    }
    EXPECT_CALL(f, f->n, "simdc_invert_permutation", P(f->dst), P(permutation), f->n, U32);
}

static void test_transpose(const struct fixture *f) {
    size_t shape[] = {f->n, 4};
    ptrdiff_t dst_strides[] = {(ptrdiff_t)f->size, (ptrdiff_t)(f->n * f->size)};
    ptrdiff_t src_strides[] = {(ptrdiff_t)(4 * f->size), (ptrdiff_t)f->size};
    for (size_t i = 0; i < 4 * f->n; i++)
        set_expected(f, i % 4 * f->n + i / 4, get_element(f, f->a, i));
    EXPECT_CALL(f, 4 * f->n, "simdc_copy_strided", P(f->dst), P(dst_strides), P(f->a),
                P(src_strides), P(shape), 2, f->size);
}

/* dst[*] = a[*].last_three[1], where `a` holds structs of four elements. */
static void test_copy_path(const struct fixture *f) {
    word dst_path = RECORD(STEP, STEP_EACH, 0, f->size, 0, f->n);
    word src_path = RECORD(STEP, STEP_EACH, 0, 4 * f->size, 0, f->n, //
                           STEP_FIELD, 0, 3 * f->size, f->size, 0,   //
                           STEP_AT, 0, f->size, 1, 3);
    for (size_t i = 0; i < f->n; i++)
        set_expected(f, i, get_element(f, f->a, 4 * i + 2));
    EXPECT_CALL(f, f->n, "simdc_copy_path", P(f->dst), dst_path, 1, P(f->a), src_path, 3);
}

void test_permute_exports(const struct fixture *f) {
    test_shuffle(f);
    test_interleave(f);
    test_reverse_rotate_and_invert(f);
    test_transpose(f);
    test_copy_path(f);
}
