#include "scan/oracle.h"
#include "support/masks.h"

#include <fenv.h>

static uint32_t draw_source_type(uint32_t type) {
    if (!draw_one_in(3))
        return type;
    if (type >= SIMDC_F32)
        return SIMDC_F32;
    uint32_t narrow = SIMDC_U8 + (uint32_t)draw_below(6);
    bool loses_sign = (narrow - SIMDC_U8) % 2 > (type - SIMDC_U8) % 2;
    return get_type_size(narrow) < get_type_size(type) && !loses_sign ? narrow : type;
}

/* Uniformly random values soon saturate the result at a NaN, a zero or an extreme, which masks
 * later errors. These keep the result changing, and make float sums round. */
static void fill_non_saturating(uint8_t *dst, size_t n, uint32_t type, uint32_t op) {
    const size_t size = get_type_size(type);
    const double slope = (size == 1 ? 200.0 : 20000.0) / (double)(n + 1);
    const double offset = draw_one_in(2) ? 20 : -100;
    /* With a small amplitude, the values are sorted or nearly sorted. */
    const double noise_amplitude = draw_one_in(2) ? 9 : slope * (double)draw_below(3) / 3;
    uint64_t stream = draw_u64();
    for (size_t i = 0; i < n; i++, dst += size) {
        uint64_t bits = draw_from_stream(&stream);
        double noise = (double)(int32_t)bits / 2147483648.0;
        uint64_t rare_bit = (uint64_t)((bits >> 8) % (n / 32 + 1) == 0) << bits % (8 * size);
        if (op == SIMDC_MIN || op == SIMDC_MAX)
            store_number(dst, type,
                         offset + slope * (double)(op == SIMDC_MAX ? i : n - i) +
                             noise_amplitude * noise);
        else if (type >= SIMDC_F32)
            store_number(dst, type,
                         op == SIMDC_MUL ? 1 + noise / 64 : noise * (double)(bits >> 54));
        else
            store_unsigned(dst, size,
                           op == SIMDC_AND  ? ~rare_bit
                           : op == SIMDC_OR ? rare_bit
                                            : bits | (op == SIMDC_MUL));
    }
}

static void *generate_input(size_t n, uint32_t type, uint32_t op) {
    uint8_t *values = allocate_guarded(n * get_type_size(type));
    if (draw_one_in(4)) {
        fill_random_values(values, n, type);
        return values;
    }
    fill_non_saturating(values, n, type, op);
    if (n && draw_one_in(4))
        fill_random_values(values + draw_below(n) * get_type_size(type), 1, type);
    return values;
}

static struct scan_fixture generate_scan_fixture(void) {
    static const uint32_t ops[] = {SIMDC_ADD, SIMDC_ADD, SIMDC_MUL, SIMDC_MIN,
                                   SIMDC_MAX, SIMDC_AND, SIMDC_OR,  SIMDC_XOR};
    struct scan_fixture scan = {.type = draw_type()};
    scan.n = draw_length();
    scan.src_type = draw_source_type(scan.type);
    scan.op = ops[draw_below(scan.type >= SIMDC_F32 ? 5 : 8)];
    scan.flags = draw_one_in(2) ? SIMDC_EXCLUSIVE : 0;
    scan.src = generate_input(scan.n, scan.src_type, scan.op);
    return scan;
}

static void assert_scan_matches_reference(struct scan_fixture scan,
                                          const struct mask_fixture *starts) {
    const size_t size = get_type_size(scan.type);
    void *carry = draw_one_in(2) ? generate_input(1, scan.type, scan.op) : nullptr;
    void *expected_carry = carry ? clone_guarded(carry, size) : nullptr;
    void *expected = allocate_zeroed(scan.n * size);
    scan.starts = starts ? starts->is_selected : nullptr;
    scan_reference(expected, &scan, expected_carry);
    void *dst = carry && draw_one_in(3)                        ? nullptr
                : scan.type == scan.src_type && draw_one_in(3) ? (void *)scan.src
                                                               : allocate_guarded(scan.n * size);
    assert_int_equal(starts ? simdc_scan_segments(ctx, dst, scan.type, scan.src, scan.src_type,
                                                  scan.n, scan.op, starts->mask, carry, scan.flags)
                            : simdc_scan(ctx, dst, scan.type, scan.src, scan.src_type, scan.n,
                                         scan.op, carry, scan.flags),
                     scan.n);
    assert_same_values(scan.type, dst, expected, dst ? scan.n : 0);
    assert_same_values(scan.type, carry, expected_carry, carry != nullptr);
}

PROPERTY(scan_matches_reference, 3000) {
    assert_scan_matches_reference(generate_scan_fixture(), nullptr);
}

static struct mask_fixture generate_segment_starts(size_t n) {
    if (draw_one_in(2))
        return generate_mask(n);
    /* Segments that span many tiles. */
    static simdc_mask mask;
    uint8_t *is_start = memset(allocate_guarded(n), 0, n);
    for (size_t count = n ? draw_below(4) : 0; count; count--)
        is_start[draw_below(n)] = 1;
    mask = (simdc_mask){.data = is_start, .type = SIMDC_U8};
    return evaluate_mask(&mask, n);
}

PROPERTY(scan_segments_matches_reference, 2000) {
    struct scan_fixture scan = generate_scan_fixture();
    struct mask_fixture starts = generate_segment_starts(scan.n);
    assert_scan_matches_reference(scan, &starts);
}

static struct scan_fixture generate_long_float_sum(void) {
    struct scan_fixture scan = {.type = draw_one_in(2) ? SIMDC_F32 : SIMDC_F64, .op = SIMDC_ADD};
    scan.src_type = draw_source_type(scan.type);
    scan.n = 4096 + draw_below(30000);
    scan.flags = draw_one_in(2) ? SIMDC_EXCLUSIVE : 0;
    scan.src = generate_input(scan.n, scan.src_type, scan.op);
    return scan;
}

PROPERTY(scan_keeps_the_association_of_float_sums_across_tiles, 100) {
    struct scan_fixture scan = generate_long_float_sum();
    struct mask_fixture starts = generate_segment_starts(scan.n);
    assert_scan_matches_reference(scan, draw_one_in(2) ? &starts : nullptr);
}

PROPERTY(scan_chained_at_tiles_equals_one_call, 40) {
    struct scan_fixture scan = generate_long_float_sum();
    const size_t size = get_type_size(scan.type);
    const size_t split_index = 4096 * (1 + draw_below(scan.n / 4096));
    uint8_t *whole = allocate_guarded(scan.n * size);
    uint8_t *chained = allocate_guarded(scan.n * size);
    uint64_t carries[2] = {};
    simdc_scan(ctx, whole, scan.type, scan.src, scan.src_type, scan.n, scan.op, carries,
               scan.flags);
    simdc_scan(ctx, chained, scan.type, scan.src, scan.src_type, split_index, scan.op, carries + 1,
               scan.flags);
    simdc_scan(ctx, chained + split_index * size, scan.type,
               (const uint8_t *)scan.src + split_index * get_type_size(scan.src_type),
               scan.src_type, scan.n - split_index, scan.op, carries + 1, scan.flags);
    assert_same_values(scan.type, chained, whole, scan.n);
    assert_same_values(scan.type, carries + 1, carries, 1);
}

PROPERTY(scan_sums_of_positive_floats_never_decrease, 40) {
    size_t n = draw_length();
    float *values = allocate_zeroed(n * sizeof *values);
    uint64_t stream = draw_u64();
    for (size_t i = 0; i < n; i++) {
        uint64_t bits = draw_from_stream(&stream);
        values[i] = bits % 3 ? (float)(bits >> 40) / (float)(1U << bits % 31) : 0;
    }
    assert_int_equal(
        simdc_scan(ctx, values, SIMDC_F32, values, SIMDC_F32, n, SIMDC_ADD, nullptr, 0), n);
    for (size_t i = 1; i < n; i++)
        assert_true(values[i] >= values[i - 1]);
}

PROPERTY(scan_matches_the_scalar_backend_in_any_rounding_mode, 40) {
    static const int modes[] = {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    struct scan_fixture scan = generate_long_float_sum();
    const simdc_mask *starts = generate_segment_starts(scan.n).mask;
    simdc_context *scalar = nullptr;
    assert_int_equal(simdc_context_new(&scalar, "scalar", 1), 0);
    void *results[] = {allocate_zeroed(8 * scan.n), allocate_zeroed(8 * scan.n)};
    fesetround(DRAW_ELEMENT(modes));
    for (size_t i = 0; i < 2; i++)
        simdc_scan_segments(i ? scalar : ctx, results[i], scan.type, scan.src, scan.src_type,
                            scan.n, scan.op, starts, nullptr, scan.flags);
    fesetround(FE_TONEAREST);
    simdc_context_free(scalar);
    assert_same_values(scan.type, results[0], results[1], scan.n);
}
