/* Invalid arguments return the documented error, and a failed update leaves its output unchanged.
 */
#include "support/masks.h"

static const uint8_t ones[64] = {0xFF, 0xFF, 0xFF, 0xFF};
static const simdc_mask all_selected = {ones, SIMDC_BIT};

/* Calls every function that takes a mask, on 8 elements. */
static void assert_mask_error(const simdc_mask *mask, int64_t error) {
    uint32_t src[8] = {};
    uint32_t dst[8];
    uint32_t rest[8];
    assert_int_equal(simdc_count(ctx, 8, mask), error);
    assert_int_equal(simdc_find(ctx, 0, 8, mask), error);
    assert_int_equal(simdc_compact(ctx, dst, 8, src, 8, 4, mask), error);
    assert_int_equal(simdc_compact_columns(ctx, &(simdc_column){dst, src, 4}, 1, 8, 8, mask),
                     error);
    assert_int_equal(simdc_compact_bits(ctx, dst, 0, 8, src, 0, 8, mask), error);
    assert_int_equal(simdc_partition(ctx, dst, 8, rest, 8, src, 8, 4, mask), error);
    assert_int_equal(simdc_expand(ctx, dst, 8, src, 8, 4, mask, nullptr), error);
    assert_int_equal(simdc_indices(ctx, dst, 8, SIMDC_U32, 0, 8, mask), error);
    assert_int_equal(simdc_rank(ctx, dst, SIMDC_U32, 0, 8, mask), error);
    assert_int_equal(simdc_mask_store(ctx, dst, 0, SIMDC_BIT, 8, mask), error);
    assert_int_equal(simdc_mask_store(ctx, dst, 0, SIMDC_U8, 8, mask), error);
    assert_int_equal(simdc_select(ctx, dst, src, src, 8, 4, mask, 0), error);
    assert_int_equal(simdc_apply(ctx, dst, src, src, 8, SIMDC_U32, SIMDC_ADD, mask, 0), error);
}

TEST_ONCE(invalid_masks_are_rejected) {
    const simdc_mask invalid[] = {
        {nullptr, SIMDC_BIT},
        {nullptr, SIMDC_U8},
        {ones, 0},
        {ones, SIMDC_F64 + 1},
        {ones, SIMDC_LT, SIMDC_U8},
        {ones, SIMDC_U8, SIMDC_ADD},
        {ones, SIMDC_U8, SIMDC_CHANGED + 1},
        {ones, SIMDC_U8, SIMDC_EQ | SIMDC_SCALAR_SRC},
        {ones, SIMDC_BIT, SIMDC_LT},
        {ones, SIMDC_BIT, SIMDC_CHANGED},
        {ones, SIMDC_BIT, SIMDC_PAIRWISE, .operand = ones},
        {ones, SIMDC_BIT, .operand = ones},
        {ones, SIMDC_BIT, .stride = 1},
        {ones, SIMDC_BIT, .operand_count = 1},
        {ones, SIMDC_BIT, .reserved = SIZE_MAX / 2 + 1},
        {ones, SIMDC_U8, .reserved = 1},
        {ones, SIMDC_U8, .bit_offset = 1},
        {ones, SIMDC_U8, SIMDC_EQ, .operand = ones, .operand_count = 1},
        {ones, SIMDC_U8, SIMDC_BETWEEN},
        {ones, SIMDC_U8, SIMDC_LT | SIMDC_PAIRWISE},
        {ones, SIMDC_U8, SIMDC_BETWEEN | SIMDC_PAIRWISE, .operand = ones},
        {ones, SIMDC_U8, SIMDC_CHANGED | SIMDC_PAIRWISE, .operand = ones},
        {ones, SIMDC_U8, SIMDC_IN, .operand = ones},
        {ones, SIMDC_U8, SIMDC_IN, .operand_count = 1},
    };
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++) {
        assert_mask_error(&invalid[i], SIMDC_EINVAL);
        assert_mask_error(&(simdc_mask){ones, SIMDC_BIT, .also = &invalid[i]}, SIMDC_EINVAL);
        assert_mask_error(&(simdc_mask){ones, SIMDC_BIT, .otherwise = &invalid[i]}, SIMDC_EINVAL);
    }
    assert_mask_error(&(simdc_mask){ones, SIMDC_BIT, .bit_offset = SIZE_MAX}, SIMDC_EOVERFLOW);
    assert_mask_error(&(simdc_mask){ones, SIMDC_U8, .stride = PTRDIFF_MIN}, SIMDC_EOVERFLOW);
    assert_mask_error(
        &(simdc_mask){ones, SIMDC_U64, SIMDC_IN, .operand = ones, .operand_count = SIZE_MAX / 4},
        SIMDC_EOVERFLOW);
}

/* The header's rules for one link's fields, restated as a list of violations. */
static bool is_invalid(const simdc_mask *mask) {
    uint32_t test = mask->test & ~(uint32_t)SIMDC_NOT;
    bool is_pairwise = test & SIMDC_PAIRWISE;
    test &= ~(uint32_t)SIMDC_PAIRWISE;
    bool is_bit = mask->type == SIMDC_BIT;
    return !mask->data || mask->reserved || mask->type < SIMDC_BIT || mask->type > SIMDC_F64 ||
           (test != SIMDC_NE && (test < SIMDC_EQ || test > SIMDC_CHANGED)) ||
           (is_bit ? mask->stride || mask->operand || test > SIMDC_EQ : mask->bit_offset != 0) ||
           (is_pairwise && (!mask->operand || test > SIMDC_GE)) ||
           (test == SIMDC_BETWEEN && !mask->operand) ||
           (mask->operand_count != 0) != (test == SIMDC_IN && mask->operand);
}

PROPERTY(random_descriptor_is_rejected_or_matches_reference, 2000) {
    constexpr size_t N = 70;
    constexpr size_t BUFFER_BYTES = 4096;
    uint8_t *memory = allocate_guarded(BUFFER_BYTES);
    simdc_mask mask = {
        .data = draw_one_in(20) ? nullptr : memory + BUFFER_BYTES / 2,
        .type = draw_one_in(4) ? SIMDC_BIT : SIMDC_BIT - 1 + (uint32_t)draw_below(13),
        .test = (draw_one_in(4) ? SIMDC_NE : SIMDC_EQ - 1 + (uint32_t)draw_below(10)) |
                (draw_one_in(3) ? 0x100U << draw_below(draw_one_in(8) ? 24 : 2) : 0),
        .bit_offset = draw_one_in(5) ? draw_below(100) : 0,
        .stride = draw_one_in(5) ? (ptrdiff_t)draw_below(33) - 16 : 0,
        .operand = draw_one_in(2) ? nullptr : memory + BUFFER_BYTES / 2 - 64,
        .operand_count = draw_one_in(5) ? draw_below(9) : 0,
        .reserved = draw_one_in(20),
    };
    if (is_invalid(&mask))
        assert_mask_error(&mask, SIMDC_EINVAL);
    else
        assert_int_equal(simdc_count(ctx, N, &mask), evaluate_mask(&mask, N).count);
}

EXAMPLE(chains_have_at_most_64_links) {
    simdc_mask links[SIMDC_MAX_LINKS + 1];
    for (size_t i = 0; i <= SIMDC_MAX_LINKS; i++)
        links[i] =
            (simdc_mask){ones, SIMDC_BIT, .also = i < SIMDC_MAX_LINKS ? &links[i + 1] : nullptr};
    assert_int_equal(simdc_count(ctx, 40, &links[1]), 32);
    assert_mask_error(&links[0], SIMDC_EINVAL);
    links[0].also = nullptr;
    links[0].otherwise = &links[0];
    assert_mask_error(&links[0], SIMDC_EINVAL);
}

TEST_ONCE(invalid_arguments_are_rejected) {
    uint32_t a[8] = {};
    uint32_t b[8] = {};
    const int64_t results[] = {
        simdc_compact(ctx, nullptr, 8, a, 8, 4, &all_selected),
        simdc_compact(ctx, b, 8, nullptr, 8, 4, &all_selected),
        simdc_compact(ctx, b, 8, a, 8, 0, &all_selected),
        simdc_compact(ctx, b, 0, a, 0, 0, &all_selected),
        simdc_compact_columns(ctx, nullptr, 1, 8, 8, &all_selected),
        simdc_compact_columns(ctx, &(simdc_column){b, a, 4, 1}, 1, 8, 8, &all_selected),
        simdc_compact_columns(ctx, &(simdc_column){b, a, 4}, SIMDC_MAX_COLUMNS + 1, 8, 8,
                              &all_selected),
        simdc_compact_bits(ctx, nullptr, 0, 8, a, 0, 8, &all_selected),
        simdc_compact_bits(ctx, b, 0, 8, nullptr, 0, 8, &all_selected),
        simdc_partition(ctx, b, 8, nullptr, 8, a, 8, 4, &all_selected),
        simdc_expand(ctx, b, 8, nullptr, 8, 4, &all_selected, nullptr),
        simdc_expand(ctx, b, 8, a, 8, 0, &all_selected, nullptr),
        simdc_indices(ctx, b, 8, SIMDC_U16, 0, 8, &all_selected),
        simdc_indices(ctx, b, 8, SIMDC_F32, 0, 8, &all_selected),
        simdc_rank(ctx, b, SIMDC_BIT, 0, 8, &all_selected),
        simdc_rank(ctx, nullptr, SIMDC_U32, 0, 8, &all_selected),
        simdc_mask_store(ctx, b, 0, SIMDC_I8, 8, &all_selected),
        simdc_mask_store(ctx, nullptr, 1, SIMDC_U8, 8, &all_selected),
        simdc_select(ctx, b, a, nullptr, 8, 4, &all_selected, SIMDC_SCALAR_FALSE),
        simdc_select(ctx, b, a, a, 8, 4, &all_selected, SIMDC_SCALAR_SRC),
        simdc_select(ctx, b, a, a, 8, 0, &all_selected, 0),
        simdc_bitselect(ctx, b, a, a, 8, nullptr),
        simdc_apply(ctx, b, a, a, 8, SIMDC_F32, SIMDC_XOR, &all_selected, 0),
        simdc_apply(ctx, b, a, a, 8, SIMDC_ADD, SIMDC_U32, &all_selected, 0),
        simdc_apply(ctx, b, a, a, 8, SIMDC_BIT, SIMDC_OR, &all_selected, 0),
        simdc_apply(ctx, b, a, a, 8, SIMDC_U32, SIMDC_ADD, &all_selected, SIMDC_SCALAR_TRUE),
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        assert_int_equal(results[i], SIMDC_EINVAL);
}

TEST_ONCE(sizes_that_overflow_are_rejected) {
    uint32_t a[8] = {};
    uint32_t b[8] = {};
    const int64_t results[] = {
        simdc_compact(ctx, b, 8, a, SIZE_MAX / 4 + 2, 4, nullptr),
        simdc_compact(ctx, b, 8, a, 8, SIZE_MAX / 4 + 2, &all_selected),
        simdc_select(ctx, b, a, a, SIZE_MAX, 1, nullptr, 0),
        simdc_bitselect(ctx, b, a, a, SIZE_MAX, a),
        simdc_compact_bits(ctx, b, SIZE_MAX - 3, 8, a, 0, 8, &all_selected),
        simdc_mask_store(ctx, b, SIZE_MAX - 3, SIMDC_U8, 8, &all_selected),
        simdc_indices(ctx, b, 8, SIMDC_U32, UINT32_MAX - 6, 8, &all_selected),
        simdc_indices(ctx, b, 8, SIMDC_I32, INT32_MAX - 6, 8, &all_selected),
        simdc_indices(ctx, b, 4, SIMDC_U64, UINT64_MAX - 2, 4, &all_selected),
        simdc_rank(ctx, b, SIMDC_I64, UINT64_MAX, 1, &all_selected),
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        assert_int_equal(results[i], SIMDC_EOVERFLOW);
    if (SIZE_MAX > UINT32_MAX)
        assert_int_equal(simdc_count(ctx, SIZE_MAX / 2 + 1, nullptr), SIMDC_EOVERFLOW);
}

TEST_ONCE(overlaps_are_rejected) {
    uint32_t x[32] = {};
    uint32_t y[8] = {};
    const simdc_mask bits_in_x = {&x[7], SIMDC_BIT};
    const simdc_mask shifted_by_one = {x + 1, SIMDC_U32};
    const simdc_mask narrower = {x, SIMDC_U8};
    const simdc_mask operand_in_x = {y, SIMDC_U32, SIMDC_GT, .operand = x};
    const simdc_mask shifted_pairwise = {y, SIMDC_U32, SIMDC_GT | SIMDC_PAIRWISE, .operand = x + 1};
    const simdc_mask negative_stride = {x + 7, SIMDC_U32, .stride = -4};
    const simdc_column output_aliases_input[] = {{x, y, 4}, {x + 8, x, 4}};
    const simdc_column overlapping_outputs[] = {{x, y, 4}, {x + 7, y, 4}};
    const int64_t results[] = {
        simdc_compact(ctx, x + 1, 8, x, 8, 4, &all_selected),
        simdc_compact(ctx, x + 7, 8, x, 8, 4, &all_selected),
        simdc_compact(ctx, x, 8, y, 8, 4, &bits_in_x),
        simdc_compact(ctx, x, 8, y, 8, 4, &shifted_by_one),
        simdc_compact(ctx, x, 8, y, 8, 4, &narrower),
        simdc_compact(ctx, x, 8, y, 8, 4, &operand_in_x),
        simdc_compact(ctx, x, 8, y, 8, 4, &shifted_pairwise),
        simdc_compact(ctx, x, 8, y, 8, 4, &negative_stride),
        simdc_compact_columns(ctx, output_aliases_input, 2, 8, 8, &all_selected),
        simdc_compact_columns(ctx, overlapping_outputs, 2, 8, 8, &all_selected),
        simdc_compact_bits(ctx, x, 0, 8, x, 0, 8, &all_selected),
        simdc_compact_bits(ctx, x, 7, 8, x, 0, 8, &all_selected),
        simdc_compact_bits(ctx, &x[7], 0, 8, y, 0, 8, &bits_in_x),
        simdc_partition(ctx, x, 8, y, 8, x + 1, 8, 4, &all_selected),
        simdc_partition(ctx, y, 8, x, 8, x, 8, 4, &all_selected),
        simdc_partition(ctx, x, 8, x + 7, 8, y, 8, 4, &all_selected),
        simdc_expand(ctx, x, 8, x, 8, 4, &all_selected, nullptr),
        simdc_expand(ctx, x, 8, y, 8, 4, &all_selected, x + 7),
        simdc_indices(ctx, x, 8, SIMDC_U32, 0, 8, &(simdc_mask){x, SIMDC_U32}),
        simdc_mask_store(ctx, &x[7], 1, SIMDC_BIT, 8, &bits_in_x),
        simdc_mask_store(ctx, x, 1, SIMDC_U8, 8, &narrower),
        simdc_select(ctx, x, x + 1, y, 8, 4, &all_selected, 0),
        simdc_select(ctx, x, y, x, 8, 4, &all_selected, SIMDC_SCALAR_FALSE),
        simdc_bitselect(ctx, x, y, y, 8, x + 1),
        simdc_apply(ctx, x + 1, y, x, 8, SIMDC_U32, SIMDC_ADD, &all_selected, 0),
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        assert_int_equal(results[i], SIMDC_EOVERLAP);
}

TEST_ONCE(adjacent_arrays_do_not_overlap) {
    uint32_t x[32] = {};
    uint32_t y[8] = {};
    assert_int_equal(simdc_compact(ctx, x + 8, 8, x, 8, 4, &all_selected), 8);
    assert_int_equal(simdc_compact(ctx, x, 8, x + 8, 8, 4, &(simdc_mask){x + 8, SIMDC_BIT}), 0);
    assert_int_equal(simdc_compact(ctx, x, 2, x + 2, 8, 4, &(simdc_mask){y, SIMDC_BIT}), 0);
    assert_int_equal(simdc_compact_bits(ctx, x, 5, 5, x, 0, 5, &all_selected), 5);
    assert_int_equal(
        simdc_compact(ctx, x + 1, 2, y, 2, 4, &(simdc_mask){x, SIMDC_U32, .stride = 12}), 0);
}

TEST_ONCE(a_failed_update_changes_nothing) {
    constexpr size_t N = 9000;
    uint32_t *x = allocate_guarded(N * sizeof *x);
    uint32_t *before = clone_guarded(x, N * sizeof *x);
    simdc_mask nonzero = {x, SIMDC_U32};
    assert_int_equal(simdc_compact(ctx, x, N - 1, x, N, 4, &(simdc_mask){x, SIMDC_I32, SIMDC_LT}),
                     SIMDC_ECAPACITY);
    assert_int_equal(simdc_compact(ctx, x, N - 9, allocate_guarded(N * sizeof *x), N, 4, &nonzero),
                     SIMDC_ECAPACITY);
    assert_int_equal(
        simdc_expand(ctx, x, N, allocate_guarded(N * sizeof *x), N - 9, 4, &nonzero, ones),
        SIMDC_ECAPACITY);
    assert_bytes_equal(x, before, N * sizeof *x);
}

TEST_ONCE(empty_calls_access_no_memory) {
    void *const pointers[] = {nullptr, allocate_at_page_end(0)};
    for (size_t i = 0; i < 2; i++) {
        void *p = pointers[i];
        const simdc_mask *mask =
            &(simdc_mask){p, SIMDC_F64, SIMDC_LT | SIMDC_PAIRWISE, .operand = p};
        const int64_t results[] = {
            simdc_count(ctx, 0, mask),
            simdc_find(ctx, 5, 0, mask),
            simdc_compact(ctx, p, 9, p, 0, 8, mask),
            simdc_compact(ctx, p, 0, ones, 8, 1, &(simdc_mask){ones, SIMDC_BIT, SIMDC_EQ}),
            simdc_compact_columns(ctx, p, 0, 0, 0, mask),
            simdc_compact_bits(ctx, p, 3, 9, p, 5, 0, mask),
            simdc_partition(ctx, p, 0, p, 0, p, 0, 8, mask),
            simdc_expand(ctx, p, 0, p, 0, 8, mask, p),
            simdc_indices(ctx, p, 0, SIMDC_I32, UINT64_MAX, 0, mask),
            simdc_rank(ctx, p, SIMDC_I32, 0, 0, mask),
            simdc_mask_store(ctx, p, 3, SIMDC_BIT, 0, mask),
            simdc_mask_store(ctx, p, 3, SIMDC_U8, 0, mask),
            simdc_select(ctx, p, p, p, 0, 8, mask, SIMDC_SCALAR_TRUE),
            simdc_bitselect(ctx, p, p, p, 0, p),
            simdc_apply(ctx, p, p, p, 0, SIMDC_F64, SIMDC_MUL, mask, SIMDC_SCALAR_SRC),
        };
        for (size_t j = 0; j < sizeof results / sizeof *results; j++)
            assert_int_equal(results[j], 0);
    }
}

/* An output that takes no element may be nullptr, although its input is not empty. */
PROPERTY(an_empty_output_may_be_null, 400) {
    static const uint8_t zeros[300 * 24];
    const size_t n = 1 + draw_below(draw_one_in(2) ? 64 : 300);
    const size_t size = DRAW_ELEMENT(((size_t[]){1, 2, 3, 4, 8, 12, 16, 24}));
    const simdc_mask none = {zeros, SIMDC_BIT};
    const simdc_mask all = {zeros, SIMDC_BIT, SIMDC_EQ};
    const simdc_column columns[] = {{nullptr, zeros, size}, {nullptr, zeros, 4}};
    uint8_t dst[sizeof zeros];
    assert_int_equal(simdc_compact(ctx, nullptr, 0, zeros, n, size, &none), 0);
    assert_int_equal(simdc_compact_columns(ctx, columns, 2, 0, n, &none), 0);
    assert_int_equal(simdc_compact_bits(ctx, nullptr, 0, 0, zeros, 0, n, &none), 0);
    assert_int_equal(simdc_indices(ctx, nullptr, 0, SIMDC_U32, 0, n, &none), 0);
    assert_int_equal(simdc_indices(ctx, nullptr, 0, SIMDC_U64, 0, n, &none), 0);
    assert_int_equal(simdc_partition(ctx, nullptr, 0, dst, n, zeros, n, size, &none), 0);
    assert_int_equal(simdc_partition(ctx, dst, n, nullptr, 0, zeros, n, size, &all), n);
    assert_int_equal(simdc_expand(ctx, dst, n, nullptr, 0, size, &none, zeros), 0);
}
