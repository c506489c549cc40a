#include "index/indices.h"

static uint32_t indices[8], table[8], values[8];
static const simdc_index valid_index = {indices, SIMDC_U32};

/* Asserts that every function that takes an index returns `expected`. */
static void assert_index_result(int64_t expected, size_t n, size_t length,
                                const simdc_index *index) {
    assert_int_equal(simdc_gather(nullptr, values, n, table, length, 4, index, nullptr), expected);
    assert_int_equal(simdc_gather_bits(nullptr, values, 0, n, table, 0, length, index), expected);
    assert_int_equal(simdc_scatter(nullptr, table, length, values, n, 4, index, 0), expected);
    assert_int_equal(
        simdc_scatter_reduce(nullptr, table, length, values, n, SIMDC_U32, SIMDC_ADD, index, 0),
        expected);
    assert_int_equal(simdc_find_bad_index(nullptr, n, length, index),
                     expected == SIMDC_ERANGE ? 0 : expected);
}

TEST_ONCE(index_descriptors_are_validated) {
    const simdc_index invalid[] = {
        {nullptr, SIMDC_U32},
        {indices},
        {indices, SIMDC_BIT},
        {indices, SIMDC_F32},
        {indices, SIMDC_WRAP, SIMDC_U32},
        {indices, SIMDC_U32, SIMDC_FROM_END - 1},
        {indices, SIMDC_U32, SIMDC_TRUST + 1},
        {indices, SIMDC_U32, .mask = &(simdc_mask){indices}},
        {indices, SIMDC_U32, .reserved = 1},
    };
    assert_index_result(8, 8, 8, &valid_index);
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        assert_index_result(SIMDC_EINVAL, 8, 8, &invalid[i]);
    assert_index_result(SIMDC_EINVAL, 0, 8, nullptr);
    assert_index_result(SIMDC_EOVERFLOW, SIZE_MAX / 2, 8, &valid_index);
    if (sizeof(size_t) == 8)
        assert_index_result(SIMDC_EOVERFLOW, 8, SIZE_MAX, &valid_index);
}

TEST_ONCE(index_into_an_empty_table_is_out_of_range) {
    static const uint32_t modes[] = {SIMDC_CHECK, SIMDC_FROM_END, SIMDC_WRAP, SIMDC_CLAMP};
    for (size_t i = 0; i < 4; i++) {
        assert_index_result(SIMDC_ERANGE, 8, 0, &(simdc_index){indices, SIMDC_I32, modes[i]});
        assert_index_result(0, 0, 0, &(simdc_index){nullptr, SIMDC_I32, modes[i]});
    }
    assert_index_result(8, 8, 0, &(simdc_index){indices, SIMDC_I32, SIMDC_SKIP});
}

TEST_ONCE(index_calls_accept_null_for_empty_arrays) {
    const simdc_index empty_index = {nullptr, SIMDC_U8};
    assert_int_equal(simdc_gather(nullptr, nullptr, 0, nullptr, 0, 4, &empty_index, nullptr), 0);
    assert_int_equal(simdc_gather_bits(nullptr, nullptr, 3, 0, nullptr, 5, 0, &empty_index), 0);
    assert_int_equal(
        simdc_scatter(nullptr, nullptr, 0, nullptr, 0, 4, &empty_index, SIMDC_SCALAR_SRC), 0);
    assert_int_equal(simdc_scatter_reduce(nullptr, nullptr, 0, nullptr, 0, SIMDC_U8, SIMDC_ADD,
                                          &empty_index, SIMDC_SCALAR_SRC),
                     0);
    assert_int_equal(simdc_invert_permutation(nullptr, nullptr, nullptr, 0, SIMDC_U8), 0);
}

static void assert_all_equal(int64_t error, const int64_t *results, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof *results; i++)
        if (results[i] != error)
            fail_msg("results[%zu] is \"%s\", expected \"%s\"", i, simdc_strerror(results[i]),
                     simdc_strerror(error));
}

TEST_ONCE(index_calls_reject_invalid_arguments) {
    const simdc_index strided = {indices, SIMDC_U32, .table_stride = 3};
    const int64_t results[] = {
        simdc_gather(nullptr, nullptr, 8, table, 8, 4, &valid_index, nullptr),
        simdc_gather(nullptr, values, 8, nullptr, 8, 4, &valid_index, nullptr),
        simdc_gather(nullptr, values, 8, table, 8, 0, &valid_index, nullptr),
        simdc_gather(nullptr, values, 8, table, 8, 4, &strided, nullptr),
        simdc_gather_bits(nullptr, nullptr, 0, 8, table, 0, 8, &valid_index),
        simdc_gather_bits(nullptr, values, 0, 8, nullptr, 0, 8, &valid_index),
        simdc_gather_bits(nullptr, values, 0, 8, table, 0, 8, &strided),
        simdc_scatter(nullptr, nullptr, 8, values, 8, 4, &valid_index, 0),
        simdc_scatter(nullptr, table, 8, nullptr, 8, 4, &valid_index, SIMDC_SCALAR_SRC),
        simdc_scatter(nullptr, table, 8, values, 8, 0, &valid_index, 0),
        simdc_scatter(nullptr, table, 8, values, 8, 4, &strided, 0),
        simdc_scatter(nullptr, table, 8, values, 8, 4, &valid_index, SIMDC_SCALAR_TRUE),
        simdc_scatter_reduce(nullptr, table, 8, values, 8, SIMDC_F32, SIMDC_XOR, &valid_index, 0),
        simdc_scatter_reduce(nullptr, table, 8, values, 8, SIMDC_BIT, SIMDC_OR, &valid_index, 0),
        simdc_scatter_reduce(nullptr, table, 8, values, 8, SIMDC_ADD, SIMDC_U32, &valid_index, 0),
        simdc_scatter_reduce(nullptr, table, 8, values, 8, SIMDC_U32, SIMDC_ADD, &valid_index, 1),
        simdc_invert_permutation(nullptr, nullptr, indices, 8, SIMDC_U32),
        simdc_invert_permutation(nullptr, values, nullptr, 8, SIMDC_U32),
        simdc_invert_permutation(nullptr, values, indices, 8, SIMDC_F32),
    };
    assert_all_equal(SIMDC_EINVAL, results, sizeof results);
}

TEST_ONCE(index_calls_reject_overlaps) {
    const simdc_index masked = {indices, SIMDC_U32, .mask = &(simdc_mask){values, SIMDC_U32}};
    const simdc_index strided = {indices, SIMDC_U32, .table_stride = 28};
    const int64_t results[] = {
        simdc_gather(nullptr, table, 8, table, 8, 4, &valid_index, nullptr),
        simdc_gather(nullptr, table + 7, 1, table, 2, 4, &strided, nullptr),
        simdc_gather(nullptr, indices, 8, table, 8, 4, &valid_index, nullptr),
        simdc_gather(nullptr, values, 8, table, 8, 4, &valid_index, values + 7),
        simdc_gather(nullptr, values, 8, table, 8, 4, &masked, nullptr),
        simdc_gather_bits(nullptr, table, 2, 8, table, 0, 3, &valid_index),
        simdc_gather_bits(nullptr, indices, 0, 8, table, 0, 8, &valid_index),
        simdc_gather_bits(nullptr, values, 0, 8, table, 0, 8, &masked),
        simdc_scatter(nullptr, table, 8, table + 7, 8, 4, &valid_index, SIMDC_SCALAR_SRC),
        simdc_scatter(nullptr, indices, 8, values, 8, 4, &valid_index, 0),
        simdc_scatter(nullptr, values, 8, table, 8, 4, &masked, 0),
        simdc_scatter_reduce(nullptr, table, 8, table, 8, SIMDC_U32, SIMDC_ADD, &valid_index, 0),
        simdc_invert_permutation(nullptr, indices, indices, 8, SIMDC_U32),
    };
    assert_all_equal(SIMDC_EOVERLAP, results, sizeof results);
    assert_int_equal(simdc_gather_bits(nullptr, table, 3, 8, table, 0, 3, &valid_index), 8);
}

TEST_ONCE(index_calls_reject_sizes_that_overflow) {
    const simdc_index strided = {indices, SIMDC_U32, .table_stride = SIZE_MAX / 2};
    const int64_t results[] = {
        simdc_gather(nullptr, values, 8, table, 1, SIZE_MAX / 4, &valid_index, nullptr),
        simdc_gather(nullptr, values, 8, table, SIZE_MAX / 4, 4, &valid_index, nullptr),
        simdc_gather(nullptr, values, 8, table, 2, 4, &strided, nullptr),
        simdc_gather_bits(nullptr, values, SIZE_MAX, 8, table, 0, 8, &valid_index),
        simdc_gather_bits(nullptr, values, 0, 8, table, SIZE_MAX, 8, &valid_index),
        simdc_scatter(nullptr, table, 8, values, 8, 4, &strided, 0),
        simdc_scatter(nullptr, table, 2, values, 8, 4,
                      &(simdc_index){indices, SIMDC_U32, .table_stride = SIZE_MAX - 3}, 0),
        simdc_invert_permutation(nullptr, values, indices, SIZE_MAX / 2, SIMDC_U32),
    };
    assert_all_equal(SIMDC_EOVERFLOW, results, sizeof results);
}

TEST_ONCE(index_calls_reject_extents_that_wrap_the_address_space) {
    void *last_bytes = (void *)(UINTPTR_MAX - 15);
    const simdc_index strided = {indices, SIMDC_U32, .table_stride = 16};
    assert_index_result(SIMDC_EOVERFLOW, 8, 8, &(simdc_index){last_bytes, SIMDC_U32});
    const int64_t results[] = {
        simdc_gather(nullptr, values, 8, last_bytes, 8, 4, &valid_index, nullptr),
        simdc_gather(nullptr, values, 8, last_bytes, 2, 4, &strided, nullptr),
        simdc_gather_bits(nullptr, values, 0, 8, last_bytes, 0, 200, &valid_index),
        simdc_gather_bits(nullptr, values, 0, 8, last_bytes, 200, 8, &valid_index),
        simdc_scatter(nullptr, last_bytes, 8, values, 8, 4, &valid_index, 0),
        simdc_scatter_reduce(nullptr, last_bytes, 8, values, 8, SIMDC_U32, SIMDC_ADD, &valid_index,
                             0),
        simdc_invert_permutation(nullptr, last_bytes, indices, 8, SIMDC_U32),
    };
    assert_all_equal(SIMDC_EOVERFLOW, results, sizeof results);
}
