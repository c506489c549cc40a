/* How arithmetic depends on the floating-point mode, and which exceptions it raises. */
#include "platform/float_mode.h"
#include "scan/oracle.h"
#include "support/masks.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

static uint32_t draw_float_type(void) {
    return draw_one_in(2) ? SIMDC_F32 : SIMDC_F64;
}

/* Turns on flush-to-zero, denormals-are-zero or both, where the CPU has them. */
static void flush_subnormals(void) {
    float_mode mode;
    get_float_mode(&mode);
#if defined(__x86_64__)
    static const uint32_t mxcsr_bits[] = {0x8000, 0x40, 0x8040};
    mode |= DRAW_ELEMENT(mxcsr_bits);
#elif defined(__aarch64__)
    mode.control |= 1 << 24;
#endif
    set_float_mode(&mode);
}

/* Zeros, subnormals and the smallest normal numbers of either sign, and sometimes one NaN. */
static uint8_t *generate_tiny_floats(size_t n, uint32_t type) {
    const size_t size = get_type_size(type);
    const size_t mantissa_bits = (type == SIMDC_F32 ? FLT_MANT_DIG : DBL_MANT_DIG) - 1;
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    const uint64_t infinity = (sign - 1) >> mantissa_bits << mantissa_bits;
    const uint64_t limit = draw_one_in(2) ? 3 : UINT64_C(1) << (mantissa_bits + draw_below(2));
    uint8_t *values = allocate_guarded(n * size);
    uint64_t stream = draw_u64();
    for (size_t i = 0; i < n; i++) {
        const uint64_t bits = draw_from_stream(&stream);
        store_unsigned(values + i * size, size, bits % limit | (bits & sign));
    }
    const uint64_t nans[] = {infinity + 1, infinity | infinity >> 1, sign - 1};
    if (draw_one_in(3))
        store_unsigned(values + draw_below(n) * size, size,
                       DRAW_ELEMENT(nans) | (draw_u64() & sign));
    return values;
}

PROPERTY(float_extremes_are_exact_and_quiet_in_any_mode, 300) {
    const uint32_t type = draw_float_type();
    const uint32_t op = draw_one_in(2) ? SIMDC_MIN : SIMDC_MAX;
    const size_t size = get_type_size(type);
    const size_t n = draw_length() + 1;
    const uint8_t *src = generate_tiny_floats(n, type);
    uint8_t *expected = allocate_zeroed(n * size);
    scan_reference(expected, &(struct scan_fixture){type, type, op, 0, src, n}, nullptr);
    const simdc_mask no_starts = {allocate_zeroed(n), SIMDC_U8};
    const simdc_index zeros = {no_starts.data, SIMDC_U8};
    uint8_t *scanned = allocate_guarded(n * size);
    uint8_t *segmented = allocate_guarded(n * size);
    uint8_t *applied = allocate_guarded((n - 1) * size);
    uint8_t *reduced = clone_guarded(src, size);
    uint8_t *scattered = clone_guarded(src, size);

    fenv_t environment;
    feholdexcept(&environment);
    flush_subnormals();
    simdc_scan(ctx, scanned, type, src, type, n, op, nullptr, 0);
    simdc_scan_segments(ctx, segmented, type, src, type, n, op, &no_starts, nullptr, 0);
    simdc_scan(ctx, nullptr, type, src, type, n, op, reduced, 0);
    simdc_apply(ctx, applied, scanned, src + size, n - 1, type, op, nullptr, 0);
    simdc_scatter_reduce(ctx, scattered, 1, src, n, type, op, &zeros, 0);
    const int exceptions = fetestexcept(FE_ALL_EXCEPT);
    fesetenv(&environment);

    assert_int_equal(exceptions, 0);
    assert_same_values(type, scanned, expected, n);
    /* The oracle's NaN is canonical, but the library's has the bits of the input. */
    for (size_t i = 1; i < n; i++)
        assert_true(!memcmp(scanned + i * size, src + i * size, size) ||
                    !memcmp(scanned + i * size, scanned + (i - 1) * size, size));
    assert_bytes_equal(segmented, scanned, n * size);
    assert_bytes_equal(applied, scanned + size, (n - 1) * size);
    assert_bytes_equal(reduced, scanned + (n - 1) * size, size);
    assert_bytes_equal(scattered, reduced, size);
}

/* Identities, and values of which any two may overflow, underflow or give a NaN. There is one at
 * each segment's start, where it raises nothing, and a few elsewhere. */
static void *generate_extreme_floats(const struct scan_fixture *scan) {
    const double max = scan->src_type == SIMDC_F32 ? FLT_MAX : DBL_MAX;
    const double min = scan->src_type == SIMDC_F32 ? FLT_MIN : DBL_MIN;
    const double extremes[] = {max, max, -max, min, 0, INFINITY, -INFINITY, NAN};
    const size_t size = get_type_size(scan->src_type);
    uint8_t *values = allocate_guarded(scan->n * size);
    uint64_t stream = draw_u64();
    for (size_t i = 0; i < scan->n; i++) {
        const uint64_t bits = draw_from_stream(&stream);
        const bool is_extreme = (scan->starts && scan->starts[i]) || bits / 8 % scan->n == 0;
        store_number(values + i * size, scan->src_type,
                     is_extreme ? extremes[bits % 8] : scan->op == SIMDC_MUL);
    }
    return values;
}

PROPERTY(scan_raises_only_the_exceptions_of_its_definition, 600) {
    struct scan_fixture scan = {.type = draw_float_type()};
    scan.src_type = draw_one_in(3) ? SIMDC_F32 : scan.type;
    scan.op = draw_one_in(2) ? SIMDC_ADD : SIMDC_MUL;
    scan.flags = draw_one_in(2) ? SIMDC_EXCLUSIVE : 0;
    scan.n = draw_length();
    const struct mask_fixture starts = generate_mask(scan.n);
    scan.starts = draw_one_in(3) ? nullptr : starts.is_selected;
    scan.src = generate_extreme_floats(&scan);
    /* A mask of bytes raises nothing itself. */
    const simdc_mask mask = {scan.starts, SIMDC_U8};
    void *expected = allocate_zeroed(scan.n * get_type_size(scan.type));
    void *dst = draw_one_in(4) ? nullptr : allocate_guarded(scan.n * get_type_size(scan.type));
    uint64_t carries[2] = {};
    store_number(carries, scan.type, scan.op == SIMDC_MUL);
    carries[1] = carries[0];

    fenv_t environment;
    feholdexcept(&environment);
    scan_reference(expected, &scan, carries);
    const int allowed = fetestexcept(FE_ALL_EXCEPT);
    feclearexcept(FE_ALL_EXCEPT);
    /* An underflow trap also fires for an exact subnormal result, which sets no flag. */
    if (draw_one_in(2))
        feenableexcept(FE_ALL_EXCEPT & ~allowed & ~FE_UNDERFLOW);
    const int64_t result =
        scan.starts ? simdc_scan_segments(ctx, dst, scan.type, scan.src, scan.src_type, scan.n,
                                          scan.op, &mask, carries + 1, scan.flags)
                    : simdc_scan(ctx, dst, scan.type, scan.src, scan.src_type, scan.n, scan.op,
                                 carries + 1, scan.flags);
    const int raised = fetestexcept(FE_ALL_EXCEPT);
    fesetenv(&environment);

    assert_int_equal(result, scan.n);
    /* A reduction may omit the operations whose results it does not need. */
    assert_int_equal(dst ? raised : raised | allowed, allowed);
    assert_same_values(scan.type, dst, expected, dst ? scan.n : 0);
    assert_same_values(scan.type, carries + 1, carries, 1);
}
