#include "api/strings/strategies.h"

#include "kernels/strategy_test.h"

#include <stdio.h>

static constexpr uint16_t COPY_8 = COPY_CHUNKS + CHUNKS_8;
static constexpr uint16_t COPY_16 = COPY_CHUNKS + CHUNKS_16;
static constexpr uint16_t COPY_32 = COPY_CHUNKS + CHUNKS_32;
static constexpr uint16_t COPY_2X32 = COPY_CHUNKS + CHUNKS_2X32;
static constexpr uint16_t COPY_64 = COPY_CHUNKS + CHUNKS_64;
static constexpr uint16_t COPY_4X64 = COPY_CHUNKS + CHUNKS_4X64;

TEST_STRATEGY(LIST_SINGLY, "*strings_*")
TEST_STRATEGY(LIST_POSITIONS, "*strings_*")
TEST_STRATEGY(LIST_VECTORS, "*strings_*")
TEST_STRATEGY(COPY_8, "*_strings_matches_reference")
TEST_STRATEGY(COPY_16, "*_strings_matches_reference")
TEST_STRATEGY(COPY_32, "*_strings_matches_reference")
TEST_STRATEGY(COPY_2X32, "*_strings_matches_reference")
TEST_STRATEGY(COPY_64, "*_strings_matches_reference")
TEST_STRATEGY(COPY_4X64, "*_strings_matches_reference")
TEST_STRATEGY(SLICE_PREFETCH_NONE, "*_strings_matches_reference")
TEST_STRATEGY(SLICE_PREFETCH_STREAM, "*_strings_matches_reference")
TEST_STRATEGY(SLICE_PREFETCH_EACH, "*_strings_matches_reference")

/* Each repetition has its own mask, so that the branch predictor cannot learn it. */
static constexpr size_t MASK_COUNT = 64;

struct timed_compaction {
    size_t n;
    simdc_strings src;
    uint8_t *bits, *dst_offsets, *dst_data;
};

static void call_compact_strings(const simdc_context *context, const void *argument,
                                 size_t repetition) {
    const struct timed_compaction *job = argument;
    const simdc_mask mask = {job->bits, SIMDC_BIT, .bit_offset = repetition % MASK_COUNT * job->n};
    simdc_compact_strings(context, job->dst_offsets, job->n, job->dst_data, job->src.data_size,
                          &job->src, job->n, &mask);
}

static void time_compaction(size_t n, size_t max_length, size_t percent) {
    uint32_t *offsets = allocate_zeroed((n + 1) * sizeof *offsets);
    for (size_t i = 0; i < n; i++)
        offsets[i + 1] = offsets[i] + (uint32_t)draw_below(max_length + 1);
    const struct timed_compaction job = {
        n,
        {offsets, memset(allocate_zeroed(offsets[n]), 'a', offsets[n]), offsets[n], SIMDC_U32},
        allocate_zeroed(MASK_COUNT * n / 8),
        allocate_zeroed((n + 1) * sizeof *offsets),
        allocate_zeroed(offsets[n])};
    for (size_t i = 0; i < MASK_COUNT * n; i++)
        set_bit(job.bits, i, draw_below(100) < percent);
    char label[64];
    snprintf(label, sizeof label, "%zu%% of %zu strings of up to %zu", percent, n, max_length);
    time_strategies(label, n, call_compact_strings, &job);
    release_arrays();
}

TIMING(time_compact_strings) {
    for (size_t n = 64; n <= 4096; n *= 8)
        for (size_t percent = 5; percent < 100; percent = 2 * percent + 5)
            time_compaction(n, 12, percent);
    for (size_t max_length = 7; max_length < 256; max_length = 2 * max_length + 1)
        time_compaction(4096, max_length, 50);
}
