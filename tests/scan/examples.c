#include "scan/oracle.h"

#include <math.h>
#include <sys/mman.h>

EXAMPLE(scan_maximum_starts_at_negative_infinity) {
    const float values[] = {-INFINITY, -7, -9};
    float dst[3];
    assert_int_equal(simdc_scan(ctx, dst, SIMDC_F32, values, SIMDC_F32, 3, SIMDC_MAX, nullptr, 0),
                     3);
    assert_bytes_equal(dst, ((float[]){-INFINITY, -7, -7}), sizeof values);
}

EXAMPLE(scan_exclusive_sum_in_place) {
    int32_t values[] = {2, 7, 1, 8};
    assert_int_equal(simdc_scan(ctx, values, SIMDC_I32, values, SIMDC_I32, 4, SIMDC_ADD, nullptr,
                                SIMDC_EXCLUSIVE),
                     4);
    assert_bytes_equal(values, ((int32_t[]){0, 2, 9, 10}), sizeof values);
}

EXAMPLE(scan_keeps_a_run_of_negative_zeros) {
    constexpr size_t N = 4200;
    double *zeros = allocate_zeroed(N * sizeof *zeros);
    double *sums = allocate_zeroed(N * sizeof *sums);
    for (size_t i = 0; i < N; i++)
        zeros[i] = -0.0;
    simdc_scan(ctx, sums, SIMDC_F64, zeros, SIMDC_F64, N, SIMDC_ADD, nullptr, 0);
    assert_bytes_equal(sums, zeros, N * sizeof *sums);
    simdc_scan(ctx, sums, SIMDC_F64, zeros, SIMDC_F64, N, SIMDC_ADD, nullptr, SIMDC_EXCLUSIVE);
    zeros[0] = 0.0;
    assert_bytes_equal(sums, zeros, N * sizeof *sums);
}

EXAMPLE(scan_segments_restart_where_the_key_changes) {
    const uint8_t keys[] = {5, 5, 9, 9, 9, 5};
    const uint8_t values[] = {200, 200, 1, 2, 3, 4};
    simdc_mask changed = {.data = keys, .type = SIMDC_U8, .test = SIMDC_CHANGED, .operand = keys};
    uint16_t sums[6];
    uint16_t carry = 1000;
    assert_int_equal(simdc_scan_segments(ctx, sums, SIMDC_U16, values, SIMDC_U8, 6, SIMDC_ADD,
                                         &changed, &carry, 0),
                     6);
    assert_bytes_equal(sums, ((uint16_t[]){1200, 1400, 1, 3, 6, 4}), sizeof sums);
    assert_int_equal(carry, 4);
}

TEST_ONCE(scan_accepts_exactly_the_documented_types_and_ops) {
    static const char *const valid_source_types[] = {"0",     "1",    "02",      "013", "024",
                                                     "01235", "0246", "0123457", "8",   "89"};
    const uint64_t value = 0;
    uint64_t result = 0;
    for (uint32_t type = SIMDC_BIT; type <= SIMDC_F64 + 1; type++) {
        for (uint32_t source = SIMDC_BIT; source <= SIMDC_F64 + 1; source++) {
            for (uint32_t op = SIMDC_ADD - 1; op <= SIMDC_SUB + 1; op++) {
                bool is_bitwise = op == SIMDC_AND || op == SIMDC_OR || op == SIMDC_XOR;
                bool is_valid =
                    type >= SIMDC_U8 && type <= SIMDC_F64 &&
                    strchr(valid_source_types[type - SIMDC_U8], (char)('0' + source - SIMDC_U8)) &&
                    op >= SIMDC_ADD && op < SIMDC_SUB && !(is_bitwise && type >= SIMDC_F32);
                assert_int_equal(simdc_scan(ctx, &result, type, &value, source, 1, op, nullptr, 0),
                                 is_valid ? 1 : SIMDC_EINVAL);
            }
        }
    }
}

static int64_t scan_sum(void *dst, const void *src, size_t n, void *carry, uint32_t flags) {
    return simdc_scan(ctx, dst, SIMDC_U32, src, SIMDC_U32, n, SIMDC_ADD, carry, flags);
}

static int64_t scan_segment_sums(void *dst, const void *src, simdc_mask starts, void *carry) {
    return simdc_scan_segments(ctx, dst, SIMDC_U32, src, SIMDC_U32, 4, SIMDC_ADD, &starts, carry,
                               0);
}

TEST_ONCE(scan_rejects_invalid_arrays_and_changes_nothing) {
    uint32_t a[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    const void *before = clone_guarded(a, sizeof a);
    assert_int_equal(scan_sum(nullptr, a, 4, nullptr, 0), SIMDC_EINVAL);
    assert_int_equal(scan_sum(a, nullptr, 4, nullptr, 0), SIMDC_EINVAL);
    assert_int_equal(scan_sum(a, a, 4, nullptr, SIMDC_SCALAR_SRC), SIMDC_EINVAL);
    assert_int_equal(scan_sum(a, a, SIZE_MAX / 4, nullptr, 0), SIMDC_EOVERFLOW);
    assert_int_equal(scan_sum(nullptr, a, SIZE_MAX, a + 8, 0), SIMDC_EOVERFLOW);
    assert_int_equal(scan_sum(a + 1, a, 4, nullptr, 0), SIMDC_EOVERLAP);
    assert_int_equal(scan_sum(a, a + 3, 4, nullptr, 0), SIMDC_EOVERLAP);
    assert_int_equal(scan_sum(a + 4, a, 4, a + 3, 0), SIMDC_EOVERLAP);
    assert_int_equal(scan_sum(a + 4, a, 4, a + 7, 0), SIMDC_EOVERLAP);
    assert_int_equal(simdc_scan(ctx, a, SIMDC_U32, a, SIMDC_U16, 4, SIMDC_ADD, nullptr, 0),
                     SIMDC_EOVERLAP);
    assert_int_equal(scan_segment_sums(a, a, (simdc_mask){a + 4, SIMDC_ADD}, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(scan_segment_sums(a, a, (simdc_mask){a, SIMDC_U32}, nullptr), SIMDC_EOVERLAP);
    assert_int_equal(scan_segment_sums(a, a, (simdc_mask){a + 4, SIMDC_BIT}, a + 4),
                     SIMDC_EOVERLAP);
    assert_int_equal(scan_sum(nullptr, nullptr, 0, nullptr, SIMDC_EXCLUSIVE), 0);
    assert_int_equal(scan_sum(a, a + 1, 0, a, 0), 0);
    assert_bytes_equal(a, before, sizeof a);
}

#if SIZE_MAX > UINT32_MAX
TEST_CASE(scan_reduces_past_four_billion_elements, .round_count = 1, .is_slow = true) {
    const size_t n = ((size_t)1 << 32) + 100;
    uint8_t *bytes = mmap(nullptr, n, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(bytes, MAP_FAILED);
    madvise(bytes, n, MADV_HUGEPAGE);
    bytes[7] = 1;
    bytes[n - 1] = 2;
    uint8_t total = 0;
    assert_int_equal(
        simdc_scan(nullptr, nullptr, SIMDC_U8, bytes, SIMDC_U8, n, SIMDC_ADD, &total, 0), n);
    assert_int_equal(total, 3);
    munmap(bytes, n);
}
#endif

/* On a 32-bit machine, the results of this many elements would fill the address space. */
TEST_CASE(scan_widens_and_reduces_half_a_billion_elements, .round_count = 1, .is_slow = true) {
    const size_t n = ((size_t)1 << 29) + 3;
    uint8_t *bytes = mmap(nullptr, n, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(bytes, MAP_FAILED);
    bytes[7] = bytes[n - 1] = 200;
    uint64_t total = 0;
    assert_int_equal(
        simdc_scan(nullptr, nullptr, SIMDC_U64, bytes, SIMDC_U8, n, SIMDC_ADD, &total, 0), n);
    assert_int_equal(total, 400);
    munmap(bytes, n);
}
