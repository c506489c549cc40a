#include "api/mask/strategies.h"
#include "cursor/positions.h"

#include "kernels/strategy_test.h"

#include <stdio.h>

TEST_STRATEGY(DECODE_ALL, "indices_and_ranks_*")
TEST_STRATEGY(DECODE_NONZERO_BYTES, "indices_and_ranks_*")
TEST_STRATEGY(DECODE_NONZERO_FIELDS, "indices_and_ranks_*")
TEST_STRATEGY(COMPACT_VECTORS, "compact_[mwc]*")
TEST_STRATEGY(COMPACT_LANES, "compact_[mwc]*")
TEST_STRATEGY(COMPACT_RUNS, "compact_[mwc]*")
TEST_STRATEGY(COMPACT_POSITIONS, "compact_[mwc]*")
TEST_STRATEGY(COMPACT_SET_BITS, "compact_[mwc]*")
TEST_STRATEGY(FUSE_NOTHING, "fused_*")
TEST_STRATEGY(FUSE_PREDICATE, "fused_*")
TEST_STRATEGY(FUSE_BITMAP, "fused_*")
TEST_STRATEGY(PARTITION_VECTORS, "partition_*")
TEST_STRATEGY(PARTITION_TWO_PASSES, "partition_*")
TEST_STRATEGY(EXPAND_VECTORS, "expand_*")
TEST_STRATEGY(EXPAND_LANES, "expand_*")
TEST_STRATEGY(EXPAND_COPY, "expand_*")
TEST_STRATEGY(EXPAND_POSITIONS, "expand_*")
TEST_STRATEGY(INDICES_VECTORS, "indices_and_ranks_*")
TEST_STRATEGY(INDICES_POSITIONS, "indices_and_ranks_*")
TEST_STRATEGY(SELECT_VECTORS, "select_*")
TEST_STRATEGY(SELECT_LANES, "select_*")
TEST_STRATEGY(SELECT_PATCHES, "select_*")
TEST_STRATEGY(EXTRACT_PEXT, "compact_bits_*", "avx2,avx512,avx512vbmi2")
TEST_STRATEGY(EXTRACT_VECTORS, "compact_bits_*")
TEST_STRATEGY(EXTRACT_POSITIONS, "compact_bits_*")

/* Each repetition takes its mask from another window of a pool, so no predictor learns it. */
static constexpr size_t POOL_LENGTH = 1 << 21;

enum operation : uint8_t {
    COMPACT,
    FILTER,
    PARTITION,
    EXPAND,
    INDICES,
    SELECT,
    SELECT_IF,
    APPLY,
    BITS
};

struct workload {
    enum operation operation;
    size_t n, size;
    size_t density;    /* in 1000ths */
    size_t run_length; /* elements that share one random draw */
};

struct timed_inputs {
    struct workload workload;
    uint8_t *bits, *values, *src, *dst, *rest;
};

static void run_workload(const simdc_context *context, const void *arguments, size_t repetition) {
    const struct timed_inputs *inputs = arguments;
    const size_t n = inputs->workload.n;
    const size_t size = inputs->workload.size;
    const size_t first = repetition % (POOL_LENGTH / n) * n;
    const simdc_mask bitmap = {inputs->bits + first / 8, SIMDC_BIT};
    const uint32_t type = size == 1 ? SIMDC_U8 : size == 4 ? SIMDC_U32 : SIMDC_U64;
    /* The values of a predicate are also the source, and stay in L2. */
    const uint8_t *values = inputs->values + repetition % 4 * n * size;
    const simdc_mask predicate = {values, type};
    uint8_t *dst = inputs->dst;
    const uint8_t *src = inputs->src;
    int64_t result = 0;
    switch (inputs->workload.operation) {
    case COMPACT: result = simdc_compact(context, dst, n, src, n, size, &bitmap); break;
    case FILTER: result = simdc_compact(context, dst, n, values, n, size, &predicate); break;
    case PARTITION:
        result = simdc_partition(context, dst, n, inputs->rest, n, src, n, size, &bitmap);
        break;
    case EXPAND:
        result = simdc_expand(context, dst, n, src, n, size, &bitmap, (uint8_t[64]){});
        break;
    case INDICES: result = simdc_indices(context, dst, n, type, 0, n, &bitmap); break;
    case SELECT: result = simdc_select(context, dst, src, inputs->rest, n, size, &bitmap, 0); break;
    case SELECT_IF: result = simdc_select(context, dst, values, src, n, size, &predicate, 0); break;
    case APPLY:
        result = simdc_apply(context, dst, src, inputs->rest, n, type, SIMDC_ADD, &bitmap, 0);
        break;
    case BITS: result = simdc_compact_bits(context, dst, 0, n, src, 0, n, &bitmap); break;
    }
    assert_true(result >= 0);
}

static void time_workload(struct workload workload) {
    static const char *const names[] = {"compact", "filter",    "partition", "expand", "indices",
                                        "select",  "select_if", "apply",     "bits"};
    const size_t bytes = workload.n * workload.size;
    const struct timed_inputs inputs = {workload,
                                        allocate_zeroed(POOL_LENGTH / 8),
                                        allocate_zeroed(4 * bytes),
                                        allocate_at_page_end(bytes),
                                        allocate_at_page_end(bytes),
                                        allocate_at_page_end(bytes)};
    bool is_selected = false;
    for (size_t i = 0; i < POOL_LENGTH; i++) {
        is_selected = i % workload.run_length ? is_selected : draw_below(1000) < workload.density;
        set_bit(inputs.bits, i, is_selected);
        if (i < 4 * workload.n)
            inputs.values[i * workload.size] = is_selected;
    }
    char label[80];
    (void)snprintf(label, sizeof label, "%s n=%zu size=%zu %.1f%% runs=%zu",
                   names[workload.operation], workload.n, workload.size,
                   (double)workload.density / 10, workload.run_length);
    time_strategies(label, workload.n, run_workload, &inputs);
    release_arrays();
}

TIMING(time_masked_strategies) {
    static const struct workload workloads[] = {
        {COMPACT, 32768, 4, 1, 1},     {COMPACT, 32768, 4, 10, 1},
        {COMPACT, 4096, 4, 40, 1},     {COMPACT, 4096, 4, 500, 1},
        {COMPACT, 4096, 3, 500, 1},    {COMPACT, 4096, 24, 900, 1},
        {COMPACT, 4096, 24, 500, 300}, {COMPACT, 32768, 1, 500, 1000},
        {COMPACT, 128, 24, 100, 1},    {FILTER, 4096, 1, 500, 1},
        {FILTER, 4096, 4, 500, 1},     {FILTER, 32768, 8, 500, 1},
        {PARTITION, 4096, 4, 500, 1},  {PARTITION, 4096, 8, 10, 1},
        {EXPAND, 4096, 4, 500, 1},     {EXPAND, 4096, 4, 10, 1},
        {EXPAND, 4096, 12, 900, 1},    {EXPAND, 4096, 4, 1000, 1},
        {INDICES, 4096, 4, 500, 1},    {INDICES, 4096, 4, 30, 1},
        {INDICES, 4096, 8, 500, 1},    {SELECT, 8192, 1, 500, 1},
        {SELECT, 2048, 4, 500, 1},     {SELECT, 2048, 8, 2, 1},
        {SELECT, 2048, 3, 500, 1},     {SELECT_IF, 2048, 4, 500, 1},
        {APPLY, 8192, 1, 500, 1},      {APPLY, 2048, 4, 500, 1},
        {BITS, 32768, 1, 500, 1},      {BITS, 32768, 1, 2, 1},
        {COMPACT, 16, 24, 500, 1},     {FILTER, 1 << 19, 4, 500, 1},
        {PARTITION, 16, 4, 500, 1},    {PARTITION, 1 << 20, 4, 500, 1},
        {INDICES, 1024, 4, 100, 1},
    };
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        time_workload(workloads[i]);
}
