/* First, since its parameters would shadow the harness's `ctx`. */
#include "api/index/strategies.h"

#include "kernels/strategy_test.h"

#define GATHERS "gather_[mw]*"
#define SCATTERS "scatter_matches_reference"
#define REDUCTIONS "scatter_reduce_*"
#define ALL_THREE "[gs][ac]*[re]_matches_reference"
#define VECTOR_BACKENDS "sse4,avx2,avx512,avx512vbmi2,neon"
#define WIDE_BACKENDS "avx2,avx512,avx512vbmi2"

TEST_STRATEGY(GATHER_SINGLY, GATHERS)
TEST_STRATEGY(GATHER_PACKED, GATHERS)
TEST_STRATEGY(GATHER_INSTRUCTION, GATHERS, WIDE_BACKENDS)
TEST_STRATEGY(GATHER_ROUNDED, GATHERS)
TEST_STRATEGY(GATHER_PADDED, GATHERS)
TEST_STRATEGY(GATHER_LOOKUP, GATHERS, VECTOR_BACKENDS)
TEST_STRATEGY(GATHER_STAGED, GATHERS)
TEST_STRATEGY(GATHER_NON_TEMPORAL, GATHERS, "sse4," WIDE_BACKENDS)
TEST_STRATEGY(GATHER_SELECTED, GATHERS)
TEST_STRATEGY(GATHER_ALL_THEN_FILL, GATHERS)
TEST_STRATEGY(SCATTER_SINGLY, SCATTERS)
TEST_STRATEGY(SCATTER_PACKED, SCATTERS)
TEST_STRATEGY(REDUCE_SINGLY, REDUCTIONS)
TEST_STRATEGY(REDUCE_PACKED_ADD, REDUCTIONS)
TEST_STRATEGY(REDUCE_COUNT_BY_ELEMENT, "scatter_add_*", VECTOR_BACKENDS)
TEST_STRATEGY(REDUCE_SUM_BY_ELEMENT, "scatter_add_*", WIDE_BACKENDS)
TEST_STRATEGY(PATTERN_NONE, ALL_THREE)
TEST_STRATEGY(PATTERN_RUNS, ALL_THREE)
TEST_STRATEGY(PATTERN_WINDOWS, GATHERS, WIDE_BACKENDS)
TEST_STRATEGY(PATTERN_HEAVY_HITTER, REDUCTIONS)

static constexpr size_t INDEX_COUNT = 4096;
static constexpr size_t WINDOW_COUNT = 8;

enum operation : uint8_t { GATHER, MASKED_GATHER, SCATTER, COUNT, SUM, FLOAT_SUM };
enum pattern : uint8_t { RANDOM, SORTED, CONSECUTIVE, SKEWED };

struct timing_case {
    const char *label;
    enum operation operation;
    enum pattern pattern;
    size_t length, size;
};

struct timed_arrays {
    struct timing_case parameters;
    uint32_t *indices;
    uint8_t *table, *elements, *bits;
};

static uint32_t draw_next_index(enum pattern pattern, size_t i, uint32_t previous, size_t length) {
    switch (pattern) {
    case SORTED: return (uint32_t)((i % INDEX_COUNT * length + draw_below(length)) / INDEX_COUNT);
    case CONSECUTIVE: return (uint32_t)((draw_one_in(200) ? draw_u64() : previous + 1) % length);
    case SKEWED: return draw_one_in(2) ? 3 : (uint32_t)draw_below(length);
    default: return (uint32_t)draw_below(length);
    }
}

static void run_operation(const simdc_context *context, const void *arguments, size_t repetition) {
    const struct timed_arrays *arrays = arguments;
    const enum operation operation = arrays->parameters.operation;
    const size_t length = arrays->parameters.length;
    const size_t size = arrays->parameters.size;
    const size_t first = repetition % WINDOW_COUNT * INDEX_COUNT;
    const simdc_mask mask = {arrays->bits, SIMDC_BIT, .bit_offset = first};
    const simdc_index index = {arrays->indices + first, SIMDC_U32,
                               .mask = operation == MASKED_GATHER ? &mask : nullptr};
    const int64_t result =
        operation <= MASKED_GATHER
            ? simdc_gather(context, arrays->elements, INDEX_COUNT, arrays->table, length, size,
                           &index, arrays->table)
        : operation == SCATTER
            ? simdc_scatter(context, arrays->table, length, arrays->elements, INDEX_COUNT, size,
                            &index, 0)
            : simdc_scatter_reduce(context, arrays->table, length, arrays->elements, INDEX_COUNT,
                                   operation == FLOAT_SUM ? SIMDC_F64 : SIMDC_U64, SIMDC_ADD,
                                   &index, operation == COUNT ? SIMDC_SCALAR_SRC : 0);
    assert_int_equal(result, INDEX_COUNT);
}

TIMING(time_index_strategies) {
    static const struct timing_case cases[] = {
        {"gather from a short dictionary", GATHER, RANDOM, 16, 4},
        {"gather from an RGB palette", GATHER, RANDOM, 16, 3},
        {"gather 3D points", GATHER, RANDOM, 2000, 12},
        {"gather from a table in L2", GATHER, RANDOM, 100'000, 4},
        {"gather by a 70% selection vector", GATHER, SORTED, 6000, 4},
        {"gather ranges of rows", GATHER, CONSECUTIVE, 6000, 8},
        {"gather with 50% nulls", MASKED_GATHER, RANDOM, 2000, 4},
        {"scatter at random", SCATTER, RANDOM, 6000, 4},
        {"scatter ranges of rows", SCATTER, CONSECUTIVE, 6000, 4},
        {"count 8 groups", COUNT, RANDOM, 8, 8},
        {"sum 4 groups", SUM, RANDOM, 4, 8},
        {"sum 8 groups", SUM, RANDOM, 8, 8},
        {"sum 1000 groups", SUM, RANDOM, 1000, 8},
        {"sum floats of sorted groups", FLOAT_SUM, SORTED, 37, 8},
        {"sum floats of skewed groups", FLOAT_SUM, SKEWED, 1000, 8},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const struct timing_case parameters = cases[k];
        const struct timed_arrays arrays = {
            parameters,
            allocate_zeroed(WINDOW_COUNT * INDEX_COUNT * sizeof(uint32_t)),
            allocate_zeroed(parameters.length * parameters.size),
            allocate_zeroed(INDEX_COUNT * parameters.size),
            allocate_guarded(WINDOW_COUNT * INDEX_COUNT / 8),
        };
        for (size_t i = 1; i < WINDOW_COUNT * INDEX_COUNT; i++)
            arrays.indices[i] =
                draw_next_index(parameters.pattern, i, arrays.indices[i - 1], parameters.length);
        time_strategies(parameters.label, INDEX_COUNT, run_operation, &arrays);
        release_arrays();
    }
}
