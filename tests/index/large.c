/* Tables past 4 GiB, on mappings of which only a few pages are ever touched. */
#include "dispatch/context.h"

#include "index/indices.h"

#include <sys/mman.h>

static constexpr size_t INDEX_COUNT = 1100;
static constexpr size_t TARGET_COUNT = 5;

/* Scatters to TARGET_COUNT table elements, then adds to them and gathers from them. The index
 * `values[i]` must resolve to the element `slots[i]`. */
static void assert_indices_resolve(size_t length, size_t size, simdc_index index,
                                   const uint64_t values[TARGET_COUNT],
                                   const uint64_t slots[TARGET_COUNT]) {
    uint8_t *table = mmap(nullptr, length * size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(table, MAP_FAILED);
    size_t width = get_type_size(index.type);
    uint8_t *data = allocate_guarded(INDEX_COUNT * width);
    uint8_t *src = allocate_guarded(INDEX_COUNT * size);
    uint8_t *expected = allocate_zeroed(INDEX_COUNT * size);
    for (size_t i = 0; i < INDEX_COUNT; i++) {
        store_unsigned(data + i * width, width, values[i % TARGET_COUNT]);
        store_unsigned(src + i * size, size, 1 + i % TARGET_COUNT);
        store_unsigned(expected + i * size, size,
                       (1 + i % TARGET_COUNT) * (1 + INDEX_COUNT / TARGET_COUNT));
    }
    index.data = data;
    uint32_t type = size == 1 ? SIMDC_U8 : size == 4 ? SIMDC_U32 : SIMDC_U64;
    assert_int_equal(simdc_scatter(ctx, table, length, src, INDEX_COUNT, size, &index, 0),
                     INDEX_COUNT);
    assert_int_equal(
        simdc_scatter_reduce(ctx, table, length, src, INDEX_COUNT, type, SIMDC_ADD, &index, 0),
        INDEX_COUNT);
    for (size_t i = 0; i < TARGET_COUNT; i++)
        assert_bytes_equal(table + slots[i] * size, expected + i * size, size);

    simdc_context tuned = *ctx;
    for (size_t prefetches = 0; prefetches < 2; prefetches++) {
        tuned.tuning.gather_instruction_min_bytes = 0;
        tuned.tuning.table_prefetch_min_bytes = prefetches ? 0 : SIZE_MAX;
        uint8_t *dst = allocate_guarded(INDEX_COUNT * size);
        assert_int_equal(
            simdc_gather(&tuned, dst, INDEX_COUNT, table, length, size, &index, nullptr),
            INDEX_COUNT);
        assert_bytes_equal(dst, expected, INDEX_COUNT * size);
    }
    munmap(table, length * size);
}

#if SIZE_MAX > UINT32_MAX
#define BIT(n) (UINT64_C(1) << (n))

SLOW_EXAMPLE(index_scales_to_offsets_past_32_bits) {
    const uint64_t slots[] = {BIT(29), 0, BIT(28), BIT(29) + 9, 77};
    assert_indices_resolve(BIT(29) + 10, 8, (simdc_index){.type = SIMDC_I32}, slots, slots);
}

SLOW_EXAMPLE(index_is_unsigned_from_2_to_the_31) {
    const uint64_t slots[] = {BIT(31), 0, BIT(31) - 1, BIT(31) + 9, 77};
    assert_indices_resolve(BIT(31) + 10, 4, (simdc_index){.type = SIMDC_U32}, slots, slots);
}

SLOW_EXAMPLE(index_values_may_exceed_32_bits) {
    const uint64_t length = BIT(32) + 10;
    const uint64_t slots[] = {BIT(32), 0, BIT(32) - 1, BIT(32) + 9, 77};
    const uint64_t from_end[] = {-UINT64_C(10), 0, -UINT64_C(11), UINT64_MAX, 77};
    const uint64_t wrapped[] = {BIT(32) + 9 * length, -length, BIT(32) - 1, UINT64_MAX,
                                77 - BIT(30) * length};
    assert_indices_resolve(length, 1, (simdc_index){.type = SIMDC_U64}, slots, slots);
    assert_indices_resolve(length, 1, (simdc_index){nullptr, SIMDC_I8, SIMDC_FROM_END}, from_end,
                           slots);
    assert_indices_resolve(length, 1, (simdc_index){nullptr, SIMDC_I32, SIMDC_WRAP}, from_end,
                           slots);
    assert_indices_resolve(length, 1, (simdc_index){nullptr, SIMDC_I64, SIMDC_WRAP}, wrapped,
                           slots);
}
#else
SLOW_EXAMPLE(index_addresses_a_large_table) {
    const uint64_t slots[] = {1 << 26, 0, 1 << 25, (1 << 26) + 9, 77};
    assert_indices_resolve((1 << 26) + 10, 8, (simdc_index){.type = SIMDC_I64}, slots, slots);
}
#endif

TEST_ONCE(gather_instruction_is_avoided_where_it_is_slow) {
    const struct cpu slow[] = {
        {.family = 6, .model = 0x55},
        {.is_amd = true, .family = 0x17},
        {.is_amd = true, .family = 0x19},
        {.is_amd = true, .family = 0x19, .features = CPU_AVX512F},
        {.is_amd = true, .family = 0x1A, .model = 0x8F},
    };
    for (size_t i = 0; i < sizeof slow / sizeof *slow; i++)
        assert_int_equal(simdc_choose_tuning(slow[i], BACKEND_AVX2).gather_instruction_min_bytes,
                         SIZE_MAX);
    assert_int_equal(simdc_choose_tuning((struct cpu){.family = 6, .model = 0x8F}, BACKEND_AVX2)
                         .gather_instruction_min_bytes,
                     0);
}
