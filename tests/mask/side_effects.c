/* What a masked call must not do to the elements that its mask does not select. */
#include "support/masks.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

static void store_float(uint8_t *array, size_t i, uint32_t type, double value) {
    if (type == SIMDC_F32)
        memcpy(array + 4 * i, &(float){(float)value}, 4);
    else
        memcpy(array + 8 * i, &value, 8);
}

static void store_signaling_nan(uint8_t *array, size_t i, uint32_t type) {
    const size_t size = get_type_size(type);
    store_unsigned(array + i * size, size, size == 4 ? 0x7F800001 : 0x7FF0000000000001);
}

PROPERTY(apply_raises_no_exception_for_unselected_elements, 300) {
    static const uint32_t ops[] = {SIMDC_ADD, SIMDC_SUB, SIMDC_MUL, SIMDC_MIN, SIMDC_MAX};
    const size_t n = draw_length();
    const uint32_t type = draw_one_in(2) ? SIMDC_F32 : SIMDC_F64;
    const double largest = type == SIMDC_F32 ? FLT_MAX : DBL_MAX;
    const double hazards[] = {largest, -largest, INFINITY, -INFINITY, 0, 1e-30, 0.1};
    const bool is_scalar = draw_one_in(3);
    uint8_t *values = allocate_guarded(n * get_type_size(type));
    uint8_t *src = allocate_guarded((is_scalar ? 1 : n) * get_type_size(type));
    uint8_t *selected = allocate_zeroed(n);
    fill_random_booleans(selected, n);
    for (size_t i = 0; i < n; i++) {
        store_float(values, i, type, selected[i] ? 3 : DRAW_ELEMENT(hazards));
        if (!is_scalar)
            store_float(src, i, type, selected[i] ? 2 : DRAW_ELEMENT(hazards));
        if (!selected[i] && i % 7 == 0)
            store_signaling_nan(values, i, type);
    }
    if (is_scalar)
        store_float(src, 0, type, draw_one_in(2) ? 2 : INFINITY);
    const uint32_t op = DRAW_ELEMENT(ops);
    feclearexcept(FE_ALL_EXCEPT);
    const int64_t result =
        simdc_apply(ctx, values, values, src, n, type, op, &(simdc_mask){selected, SIMDC_U8},
                    is_scalar ? SIMDC_SCALAR_SRC : 0);
    assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
    assert_int_equal(result, n);
}

EXAMPLE(apply_raises_the_exceptions_of_selected_elements) {
    double values[] = {1, DBL_MAX};
    feclearexcept(FE_ALL_EXCEPT);
    simdc_apply(ctx, values, values, &(double){2}, 2, SIMDC_F64, SIMDC_MUL, nullptr,
                SIMDC_SCALAR_SRC);
    assert_true(fetestexcept(FE_OVERFLOW));
}

PROPERTY(predicates_raise_no_exception_for_a_quiet_nan, 400) {
    static const uint32_t relations[] = {SIMDC_NE, SIMDC_EQ, SIMDC_LT,      SIMDC_LE,
                                         SIMDC_GT, SIMDC_GE, SIMDC_BETWEEN, SIMDC_IN};
    static const double numbers[] = {NAN, -NAN, 0, 1, -1, INFINITY};
    const size_t n = draw_length();
    const uint32_t type = draw_one_in(2) ? SIMDC_F32 : SIMDC_F64;
    const size_t size = get_type_size(type);
    uint8_t *data = allocate_guarded(n * size);
    uint8_t *operand = allocate_guarded((n + 2) * size);
    for (size_t i = 0; i < n + 2; i++) {
        store_float(operand, i, type, DRAW_ELEMENT(numbers));
        if (i < n)
            store_float(data, i, type, DRAW_ELEMENT(numbers));
    }
    simdc_mask mask = {data, type, DRAW_ELEMENT(relations), .operand = operand};
    mask.operand_count = mask.test == SIMDC_IN ? 2 : 0;
    mask.test |= mask.test < SIMDC_BETWEEN && draw_one_in(3) ? SIMDC_PAIRWISE : 0;
    const size_t expected = evaluate_mask(&mask, n).count;
    uint8_t *dst = allocate_guarded(n * size);
    feclearexcept(FE_ALL_EXCEPT);
    const int64_t results[] = {simdc_count(ctx, n, &mask),
                               simdc_compact(ctx, dst, n, data, n, size, &mask),
                               simdc_select(ctx, dst, data, operand, n, size, &mask, 0)};
    assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
    assert_int_equal(results[0], expected);
    assert_int_equal(results[1], expected);
    assert_int_equal(results[2], n);
}

/* The plain loop reaches no signaling NaN: an earlier link or the answer comes first. */
PROPERTY(predicates_raise_no_exception_for_skipped_elements, 100) {
    const size_t n = 1 + draw_length();
    const uint32_t type = draw_one_in(2) ? SIMDC_F32 : SIMDC_F64;
    uint8_t *data = allocate_guarded(n * get_type_size(type));
    uint8_t *is_valid = allocate_zeroed(n);
    fill_random_booleans(is_valid, n);
    is_valid[0] = 1;
    size_t valid_count = 0;
    for (size_t i = 0; i < n; valid_count += is_valid[i++]) {
        if (is_valid[i])
            store_float(data, i, type, 1);
        else
            store_signaling_nan(data, i, type);
    }
    const simdc_mask positive = {data, type, SIMDC_GT};
    feclearexcept(FE_ALL_EXCEPT);
    if (draw_one_in(2))
        feenableexcept(FE_INVALID);
    const int64_t results[] = {
        simdc_count(ctx, n, &(simdc_mask){is_valid, SIMDC_U8, .also = &positive}),
        simdc_count(ctx, n, &(simdc_mask){is_valid, SIMDC_U8, SIMDC_EQ, .otherwise = &positive}),
        simdc_find(ctx, 0, n, &positive)};
    fedisableexcept(FE_INVALID);
    assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
    assert_int_equal(results[0], valid_count);
    assert_int_equal(results[1], n);
    assert_int_equal(results[2], 0);
}

/* The elements that are not selected lie on a read-only page, in the middle of dense ones. */
PROPERTY(expand_without_a_fill_stores_only_to_selected_elements, 100) {
    const size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    const size_t size = draw_element_size(3 * page_bytes);
    uint8_t *pages =
        mmap(nullptr, 3 * page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED);
    assert_int_equal(mprotect(pages + page_bytes, page_bytes, PROT_READ), 0);
    const size_t offset = draw_below(page_bytes);
    const size_t n = (3 * page_bytes - offset) / size;
    uint8_t *selected = allocate_zeroed(n);
    size_t count = 0;
    for (size_t i = 0, start = offset; i < n; i++, start += size)
        count += selected[i] = (start + size <= page_bytes || start >= 2 * page_bytes) && i % 11;
    assert_int_equal(simdc_expand(ctx, pages + offset, n, allocate_guarded(count * size), count,
                                  size, &(simdc_mask){selected, SIMDC_U8}, nullptr),
                     count);
    munmap(pages, 3 * page_bytes);
}
