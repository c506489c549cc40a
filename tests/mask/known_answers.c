/* Cases that other libraries got wrong, and the boundary values that random inputs do not reach. */
#include "support/masks.h"

#include <float.h>
#include <sys/mman.h>

EXAMPLE(a_sliced_bitmap_starts_at_its_offset) {
    const uint32_t values[] = {10, 11, 12, 13, 14, 15};
    uint32_t kept[4];
    simdc_mask mask = {clone_guarded("\xB5\x01", 2), SIMDC_BIT, .bit_offset = 3};
    assert_int_equal(simdc_compact(ctx, kept, 4, values, 6, 4, &mask), 4);
    assert_bytes_equal(kept, ((uint32_t[]){11, 12, 14, 15}), sizeof kept);
}

EXAMPLE(padding_bits_are_ignored) {
    static const size_t whole_bytes[] = {0, 8, 16, 31, 64, 512, 513};
    for (size_t i = 0; i < sizeof whole_bytes / sizeof *whole_bytes; i++) {
        size_t n = whole_bytes[i] * 8 + 3;
        for (int inverted = 0; inverted < 2; inverted++) {
            simdc_mask mask = {
                memset(allocate_at_page_end(n / 8 + 1), inverted ? 0 : 0xFF, n / 8 + 1), SIMDC_BIT,
                inverted ? SIMDC_NOT : 0};
            assert_int_equal(simdc_count(ctx, n, &mask), n);
            assert_int_equal(simdc_compact(ctx, allocate_at_page_end(n), n, allocate_at_page_end(n),
                                           n, 1, &mask),
                             n);
        }
    }
}

EXAMPLE(any_nonzero_byte_selects) {
    constexpr size_t N = 8 * 530;
    constexpr size_t SELECTED = 6 * 530;
    uint8_t *bytes = allocate_guarded(N);
    for (size_t i = 0; i < N; i++)
        bytes[i] = (uint8_t)"\x00\x01\x02\x7F\x80\xFF\x00\xFE"[i % 8];
    const simdc_mask mask = {bytes, SIMDC_U8};
    uint8_t *dst = allocate_guarded(4 * N);
    assert_int_equal(simdc_count(ctx, N, &mask), SELECTED);
    assert_int_equal(simdc_compact(ctx, dst, N, bytes, N, 1, &mask), SELECTED);
    assert_int_equal(simdc_expand(ctx, dst, N, bytes, N, 1, &mask, nullptr), SELECTED);
    assert_int_equal(simdc_indices(ctx, dst, N, SIMDC_U32, 0, N, &mask), SELECTED);
    assert_int_equal(simdc_mask_store(ctx, dst, 0, SIMDC_BIT, N, &mask), SELECTED);
    assert_int_equal(dst[N / 8 - 1], 0xBE);
    simdc_select(ctx, dst, "y", "n", N, 1, &mask, SIMDC_SCALAR_TRUE | SIMDC_SCALAR_FALSE);
    assert_bytes_equal(dst + N - 8, "nyyyyyny", 8);
}

EXAMPLE(compact_stores_one_element_at_a_page_end) {
    for (size_t size = 1; size <= 17; size++) {
        uint8_t *bits = memset(allocate_guarded(512), 0, 512);
        bits[0] = 1;
        uint8_t *src = allocate_guarded(4096 * size);
        uint8_t *dst = allocate_at_page_end(size);
        assert_int_equal(
            simdc_compact(ctx, dst, 1, src, 4096, size, &(simdc_mask){bits, SIMDC_BIT}), 1);
        assert_bytes_equal(dst, src, size);
    }
}

EXAMPLE(chains_short_circuit_for_each_block) {
    constexpr size_t N = 10000;
    simdc_mask unmapped = {allocate_at_page_end(0), SIMDC_U8};
    simdc_mask none = {allocate_zeroed(N), SIMDC_U8, .also = &unmapped};
    simdc_mask all = {allocate_zeroed(N), SIMDC_U8, SIMDC_EQ, .otherwise = &unmapped};
    assert_int_equal(simdc_count(ctx, N, &none), 0);
    assert_int_equal(simdc_count(ctx, N, &all), N);
}

EXAMPLE(changed_in_place_compares_the_original_elements) {
    constexpr size_t N = 3 * 4096 + 5;
    uint16_t *x = allocate_zeroed(N * sizeof *x);
    uint8_t *live = allocate_zeroed(N);
    /* `changed` is skipped for the second block, and must still save that block's last element. */
    for (size_t i = 0; i < N; i++) {
        x[i] = (uint16_t)(i / 3);
        live[i] = i / 4096 != 1;
    }
    simdc_mask changed = {x, SIMDC_U16, SIMDC_CHANGED};
    struct mask_fixture fixture = evaluate_mask(&(simdc_mask){live, SIMDC_U8, .also = &changed}, N);
    assert_int_equal(
        simdc_select(ctx, x, x, &(uint16_t){9}, N, 2, fixture.mask, SIMDC_SCALAR_FALSE), N);
    for (size_t i = 0; i < N; i++)
        assert_int_equal(x[i], fixture.is_selected[i] ? i / 3 : 9);
}

#ifdef __x86_64__
EXAMPLE(comparisons_follow_the_callers_daz_mode) {
    constexpr uint32_t DENORMALS_ARE_ZERO = 0x40;
    const float x[] = {0, -0.0F, FLT_TRUE_MIN, -FLT_TRUE_MIN, FLT_MIN, -FLT_MIN};
    unsigned mode = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(mode | DENORMALS_ARE_ZERO);
    int64_t positive_count = simdc_count(ctx, 6, &(simdc_mask){x, SIMDC_F32, SIMDC_GT});
    int64_t negative_count = simdc_count(ctx, 6, &(simdc_mask){x, SIMDC_F32, SIMDC_LT});
    __builtin_ia32_ldmxcsr(mode);
    assert_int_equal(positive_count, 1);
    assert_int_equal(negative_count, 1);
    assert_int_equal(simdc_count(ctx, 6, &(simdc_mask){x, SIMDC_F32, SIMDC_GT}), 2);
}
#endif

#if SIZE_MAX > UINT32_MAX
SLOW_EXAMPLE(lengths_may_exceed_32_bits) {
    const size_t n = ((size_t)1 << 32) + 4099;
    /* Untouched pages all map to one page of zeros. */
    uint8_t *memory = mmap(nullptr, n + n / 8 + 1, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(memory, MAP_FAILED);
    madvise(memory, n + n / 8 + 1, MADV_HUGEPAGE);
    simdc_mask mask = {memory + n, SIMDC_BIT};
    set_bit(memory + n, n - 2, true);
    memory[n - 2] = 42;
    uint8_t value = 0;
    uint64_t index = 0;
    assert_int_equal(simdc_compact(ctx, &value, 1, memory, n, 1, &mask), 1);
    assert_int_equal(simdc_indices(ctx, &index, 1, SIMDC_U64, 0, n, &mask), 1);
    mask.test = SIMDC_NOT;
    assert_int_equal(simdc_count(ctx, n, &mask), n - 1);
    assert_int_equal(value, 42);
    assert_int_equal(index, n - 2);
    munmap(memory, n + n / 8 + 1);
}
#endif
