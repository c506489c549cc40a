/* Extreme lengths and strides, overlaps among many columns, and the cause that an error records. */
#include "cursor/diagnostic.h"

#include "support/harness.h"

TEST_ONCE(a_stride_that_leaves_the_address_space_overflows) {
    static const ptrdiff_t strides[] = {PTRDIFF_MAX, PTRDIFF_MIN, -PTRDIFF_MAX, PTRDIFF_MAX - 3};
    int32_t values[2] = {};
    for (size_t i = 0; i < sizeof strides / sizeof *strides; i++) {
        simdc_mask mask = {values, SIMDC_I32, .stride = strides[i]};
        assert_int_equal(simdc_count(ctx, 2, &mask), SIMDC_EOVERFLOW);
        assert_int_equal(simdc_count(ctx, 1, &mask), 0);
    }
    /* Element 1 would lie below address 0. */
    uint8_t *low_address = (uint8_t *)4096;
    assert_int_equal(simdc_count(ctx, 2, &(simdc_mask){low_address, SIMDC_U8, .stride = -4097}),
                     SIMDC_EOVERFLOW);
}

TEST_ONCE(calls_with_no_array_take_no_time) {
    const size_t n = SIZE_MAX / 2;
    assert_int_equal(simdc_compact_columns(ctx, nullptr, 0, n, n, nullptr), n);
    assert_int_equal(simdc_compact_columns(ctx, nullptr, 0, n - 1, n, nullptr), SIMDC_ECAPACITY);
    assert_int_equal(simdc_count(ctx, n, nullptr), n);
    assert_int_equal(simdc_find(ctx, n - 1, n, nullptr), n - 1);
    assert_int_equal(simdc_indices(ctx, nullptr, 0, SIMDC_U64, 0, n, nullptr), SIMDC_ECAPACITY);
}

static bool do_arrays_overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes) {
    return (uintptr_t)a < (uintptr_t)b + b_bytes && (uintptr_t)b < (uintptr_t)a + a_bytes;
}

TEST_CASE(overlaps_among_many_columns_match_reference, .round_count = 2000) {
    constexpr size_t MAX_SIZE = 8;
    const size_t count = 2 + draw_below(draw_one_in(4) ? SIMDC_MAX_COLUMNS - 1 : 8);
    const size_t n = 1 + draw_below(20);
    const size_t slot_bytes = n * MAX_SIZE;
    uint8_t *memory = allocate_guarded((2 * count + 1) * slot_bytes);
    size_t slots[2 * SIMDC_MAX_COLUMNS];
    const bool is_shuffled = draw_one_in(2);
    for (size_t i = 0; i < 2 * count; i++) {
        const size_t other = is_shuffled ? draw_below(i + 1) : i;
        slots[i] = i;
        slots[i] = slots[other];
        slots[other] = i;
    }
    simdc_column columns[SIMDC_MAX_COLUMNS];
    for (size_t i = 0; i < count; i++) {
        uint8_t *src = memory + slots[2 * i] * slot_bytes;
        uint8_t *dst = draw_one_in(4) ? src : memory + slots[2 * i + 1] * slot_bytes;
        columns[i] = (simdc_column){dst, src, 1 + draw_below(MAX_SIZE)};
    }
    simdc_column *moved = &columns[draw_below(count)];
    uint8_t *address = memory + draw_below(2 * count * slot_bytes);
    *moved = draw_one_in(2) ? (simdc_column){address, moved->src, moved->size}
                            : (simdc_column){moved->dst, address, moved->size};
    bool overlaps = false;
    for (size_t i = 0; i < count; i++) {
        const size_t bytes = n * columns[i].size;
        for (size_t j = 0; j < count; j++)
            overlaps |=
                ((i != j || columns[i].dst > columns[i].src) &&
                 do_arrays_overlap(columns[i].dst, bytes, columns[j].src, n * columns[j].size)) ||
                (i != j &&
                 do_arrays_overlap(columns[i].dst, bytes, columns[j].dst, n * columns[j].size));
    }
    assert_int_equal(simdc_compact_columns(ctx, columns, count, n, n, nullptr),
                     overlaps ? SIMDC_EOVERLAP : (int64_t)n);
}

static void assert_cause(const struct diagnostic *cause, const char *argument, size_t index,
                         uint64_t value) {
    assert_string_equal(cause->argument, argument);
    assert_int_equal(cause->index, index);
    assert_int_equal(cause->value, value);
}

TEST_ONCE(an_error_records_its_argument_and_reason) {
    struct diagnostic cause = {};
    simdc_context context = *ctx;
    context.diagnostic = &cause;
    int32_t values[8] = {1, 2, 3, 4};
    assert_int_equal(simdc_compact(&context, values + 4, 4, values, 4, 4, nullptr), 4);
    assert_null(cause.argument);

    const simdc_mask second = {values, SIMDC_I32, .operand_count = 2};
    assert_int_equal(simdc_count(&context, 4, &(simdc_mask){values, SIMDC_I32, .also = &second}),
                     SIMDC_EINVAL);
    assert_cause(&cause, "mask.operand_count", 1, 2);
    assert_string_equal(cause.expected, "0 unless test is SIMDC_IN");

    assert_int_equal(simdc_compact(&context, values + 1, 4, values, 4, 4, nullptr), SIMDC_EOVERLAP);
    assert_cause(&cause, "dst", 0, (uintptr_t)(values + 1));
    assert_string_equal(cause.expected, "src");

    assert_int_equal(simdc_compact(&context, values + 4, 3, values, 4, 4, nullptr),
                     SIMDC_ECAPACITY);
    assert_cause(&cause, "capacity", 0, 3);

    const simdc_mask none = {values, SIMDC_I32, SIMDC_EQ};
    assert_int_equal(simdc_partition(&context, nullptr, 0, values + 4, 3, values, 4, 4, &none),
                     SIMDC_ECAPACITY);
    assert_cause(&cause, "rest_capacity", 0, 3);

    const simdc_column columns[] = {{values, values, 4}, {values + 4, nullptr, 4}};
    assert_int_equal(simdc_compact_columns(&context, columns, 2, 4, 4, nullptr), SIMDC_EINVAL);
    assert_cause(&cause, "columns[].src", 1, 0);
}
