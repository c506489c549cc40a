/* The header guarantees at most 64 KiB of stack. These are the calls that need the most. */
#include "dispatch/strategy.h"

#include "kernels/strategy_test.h"
#include "support/arrays.h"
#include "support/contexts.h"
#include "support/harness.h"
#include "support/process.h"

#include <pthread.h>

static constexpr size_t N = 9000;
static constexpr ptrdiff_t SIZE = 3;
static constexpr size_t STACK_BYTES = 256 << 10;
static constexpr uint8_t STACK_FILL = 0xA7;

static uint8_t mask_bytes[N], kept[N * 8], rest[N * 8], values[N * 8];
static uint32_t zeros[N + 1], offsets[N + 1];

/* With `is_deep`, every link has both branches. Otherwise it is one sparse link. */
static const simdc_mask *build_mask(bool is_deep) {
    constexpr size_t DEPTH = SIMDC_MAX_LINKS / 2 - 1;
    static simdc_mask chain[DEPTH + 1];
    static const simdc_mask leaf = {zeros, SIMDC_U16, SIMDC_CHANGED, .stride = 4, .operand = zeros};
    for (size_t i = 0; i < N; i++)
        mask_bytes[i] = i % (is_deep ? 2 : 40) == 1;
    for (size_t i = 0; i < DEPTH; i++)
        chain[i] = (simdc_mask){mask_bytes, SIMDC_U8, .also = &chain[i + 1], .otherwise = &leaf};
    chain[DEPTH] = (simdc_mask){mask_bytes, SIMDC_U8};
    return is_deep ? chain : &chain[DEPTH];
}

struct call {
    const simdc_context *context;
    const simdc_mask *mask;
    size_t number;
    const char *name; /* nullptr if `number` is past the last */
    int64_t result;
    void *stack_top;
};

static void *make_call(void *argument) {
    struct call *call = argument;
    const simdc_mask *mask = call->mask;
    const simdc_index index = {zeros, SIMDC_U32, .mask = mask};
    const simdc_strings strings = {zeros, values, 1, SIMDC_U32};
    const simdc_column columns[] = {
        {rest, values, SIZE}, {kept, values, 4}, {rest + 4 * N, values, 1}};
    const ptrdiff_t row_major[] = {200 * SIZE, SIZE};
    const ptrdiff_t column_major[] = {SIZE, 45 * SIZE};
    void *planes[] = {rest, kept, rest + 4 * N};
    size_t number = 0;
    call->name = nullptr;
    call->stack_top = __builtin_frame_address(0);
#define CALL(function, ...)                                                                        \
    if (number++ == call->number)                                                                  \
    call->name = #function, call->result = function(call->context, __VA_ARGS__)
    CALL(simdc_compact, kept, N, values, N, SIZE, mask);
    CALL(simdc_compact_columns, columns, 3, N, N, mask);
    CALL(simdc_partition, kept, N, rest, N, values, N, SIZE, mask);
    CALL(simdc_expand, kept, N, values, N, SIZE, mask, zeros);
    CALL(simdc_indices, kept, N, SIMDC_U64, 0, N, mask);
    CALL(simdc_select, kept, rest, values, N, SIZE, mask, 0);
    CALL(simdc_compact_bits, kept, 1, N, values, 0, N, mask);
    CALL(simdc_gather, kept, N, values, 100, SIZE, &index, zeros);
    CALL(simdc_gather, kept, N, values, 16, 4, &index, nullptr);
    CALL(simdc_gather_bits, kept, 0, N, values, 0, 100, &index);
    CALL(simdc_scatter, kept, 8, values, N, SIZE, &index, 0);
    CALL(simdc_scatter_reduce, kept, 8, values, N, SIMDC_U64, SIMDC_ADD, &index, 0);
    CALL(simdc_scan_segments, kept, SIMDC_U64, values, SIMDC_U8, N, SIMDC_MAX, mask, nullptr, 0);
    CALL(simdc_compact_strings, offsets, N, kept, 1, &strings, N, mask);
    CALL(simdc_gather_strings, offsets, N, kept, 1, &strings, 100, &index);
    CALL(simdc_deinterleave, planes, 3, values, N, 2);
    CALL(simdc_copy_strided, kept, row_major, values, column_major, (size_t[]){45, 200}, 2, SIZE);
    return nullptr;
}

static size_t measure_stack_usage(struct call *call, uint8_t *stack) {
    memset(stack, STACK_FILL, STACK_BYTES);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, STACK_BYTES);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &attributes, make_call, call), 0);
    pthread_join(thread, nullptr);
    const uint8_t *lowest = stack;
    while (!memcmp(lowest, lowest + 256, 256) && *lowest == STACK_FILL)
        lowest += 256;
    while (*lowest == STACK_FILL)
        lowest++;
    return (uintptr_t)call->stack_top - (uintptr_t)lowest;
}

/* Returns the most that a call uses on any backend, with or without tiles and non-temporal stores:
 * under the deepest mask, and with each strategy forced. */
static size_t find_max_stack_usage(struct call *call, uint8_t *stack) {
    size_t max_bytes = 0;
    for (size_t i = 0; simdc_backend_at(i / 4); i++) {
        simdc_context *context = nullptr;
        assert_int_equal(simdc_context_with_executor(&context, simdc_backend_at(i / 4), 1 + i % 2,
                                                     run_in_reverse, nullptr),
                         0);
        set_small_tiles(context, 8192)->tuning.always_looks_back = true;
        context->tuning.non_temporal_min_bytes = i % 4 < 2 ? 0 : SIZE_MAX;
        call->context = context;
        call->mask = build_mask(true);
        max_bytes = max_size(max_bytes, measure_stack_usage(call, stack));
        call->mask = build_mask(false);
        for (const struct strategy_test *test = strategy_tests; test; test = test->next) {
            struct forced_strategy forced = {test->strategy};
            context->forced_strategy = &forced;
            make_call(call);
            assert_true(call->result >= 0);
            if (forced.use_count)
                max_bytes = max_size(max_bytes, measure_stack_usage(call, stack));
        }
        simdc_context_free(context);
    }
    return max_bytes;
}

NATIVE_TEST(calls_stay_within_64_kib_of_stack) {
    uint8_t *stack = allocate_at_page_end(STACK_BYTES);
    for (struct call call = {};; call.number++) {
        const size_t used_bytes = find_max_stack_usage(&call, stack);
        if (!call.name)
            break;
        print_message("%-24s %zu bytes\n", call.name, used_bytes);
        assert_in_range(used_bytes, 1, 64 << 10);
    }
}
