/* A call's effects on the calling thread: stack usage and vector register state. */
#include "support/contexts.h"
#include "support/masks.h"

/* Sanitizers enlarge stack frames. */
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
static constexpr uint8_t STACK_FILL = 0xA7;
static constexpr size_t FILLED_BYTES = 128 << 10;
static constexpr size_t MAX_STACK_BYTES = 64 << 10;

/* Returns the high-water mark of the stack below the caller, in bytes, and resets it. */
[[gnu::noinline]] static size_t measure_and_refill_stack(void) {
    uint8_t region[FILLED_BYTES];
    __asm__ volatile("" : : "r"(region) : "memory");
    size_t intact = 0;
    while (intact < FILLED_BYTES && region[intact] == STACK_FILL)
        intact++;
    memset(region, STACK_FILL, FILLED_BYTES);
    __asm__ volatile("" : : "r"(region) : "memory");
    return FILLED_BYTES - intact;
}

/* The test cases' own frames count too, so the measurement is an upper bound. */
SLOW_EXAMPLE(every_property_fits_the_stack_limit) {
    const char *backend = simdc_backend(ctx);
    for (const struct test_case *test = test_cases; test; test = test->next) {
        measure_and_refill_stack();
        for (size_t round = 0; round < test->round_count / 20; round++)
            run_round(test, backend);
        size_t used_bytes = measure_and_refill_stack();
        if (used_bytes > MAX_STACK_BYTES)
            fail_msg("%s uses %zu bytes of stack, expected at most %zu", test->name, used_bytes,
                     MAX_STACK_BYTES);
    }
}

SLOW_EXAMPLE(the_deepest_chain_fits_the_stack_limit) {
    constexpr size_t N = 20000;
    uint32_t *x = allocate_zeroed(2 * N * sizeof *x);
    uint32_t *dst = allocate_zeroed(N * sizeof *x);
    simdc_mask links[SIMDC_MAX_LINKS];
    for (size_t i = 0; i < SIMDC_MAX_LINKS; i++) {
        links[i] =
            (simdc_mask){x, SIMDC_U32, SIMDC_IN, .stride = 8, .operand = x, .operand_count = 1};
        if (i % 2 == 0) {
            links[i].otherwise = &links[i + 1];
            links[i].also = i + 2 < SIMDC_MAX_LINKS ? &links[i + 2] : nullptr;
        }
    }
    const char *backend = simdc_backend(ctx);
    const simdc_index index = {x, SIMDC_U32, SIMDC_WRAP, links};
    measure_and_refill_stack();
    for (size_t round = 0; round < 20; round++) {
        const simdc_context *context = draw_context(backend);
        assert_int_equal(simdc_compact(context, dst, N, x, N, 4, links), N);
        assert_int_equal(simdc_rank(context, dst, SIMDC_U32, 0, N, links), N);
        assert_int_equal(simdc_gather(context, dst, N, x, N, 4, &index, nullptr), N);
        assert_int_equal(simdc_scatter(context, dst, N, x, N, 4, &index, 0), N);
        assert_int_equal(simdc_scan_segments(context, dst, SIMDC_U32, x, SIMDC_U16, N, SIMDC_ADD,
                                             links, nullptr, 0),
                         N);
    }
    assert_in_range(measure_and_refill_stack(), 16 << 10, MAX_STACK_BYTES);
}
#endif

#ifdef __x86_64__
/* Dirty upper halves slow a caller's SSE code down. VZEROUPPER leaves them all zero. */
static bool has_clean_upper_state(int64_t result) {
    uint64_t registers[16][4];
    __asm__ volatile(".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
                     "vmovdqu %%ymm\\i, 32 * \\i(%0)\n"
                     ".endr"
                     :
                     : "r"(registers)
                     : "memory");
    for (size_t i = 0; i < 16; i++)
        if (registers[i][2] || registers[i][3])
            return false;
    return result >= 0;
}

SLOW_EXAMPLE(calls_leave_no_dirty_vector_state) {
    if (!__builtin_cpu_supports("avx"))
        skip();
    for (size_t round = 0; round < 300; round++) {
        size_t n = draw_length();
        size_t size = draw_element_size(n);
        const simdc_mask *mask = generate_mask(n).mask;
        void *src = allocate_guarded(n * size + n);
        void *dst = allocate_guarded(n * size + 4 * n);
        const simdc_index index = {src, SIMDC_U8, SIMDC_CLAMP, mask};
        assert_true(has_clean_upper_state(simdc_count(ctx, n, mask)));
        assert_true(has_clean_upper_state(simdc_compact(ctx, dst, n, src, n, size, mask)));
        assert_true(has_clean_upper_state(simdc_expand(ctx, dst, n, src, n, size, mask, nullptr)));
        assert_true(has_clean_upper_state(simdc_select(ctx, dst, src, dst, n, size, mask, 0)));
        assert_true(
            has_clean_upper_state(simdc_gather(ctx, dst, n, src, n, size, &index, nullptr)));
        assert_true(has_clean_upper_state(simdc_reverse(ctx, dst, src, n, size)));
        assert_true(has_clean_upper_state(
            simdc_scan(ctx, dst, SIMDC_U32, src, SIMDC_U8, n, SIMDC_ADD, nullptr, 0)));
        release_arrays();
    }
}
#endif
