#include "api/permute/strategies.h"

#include "kernels/strategy_test.h"

#include <stdio.h>

#define SHUFFLING_BACKENDS "sse4,avx2,avx512,avx512vbmi2,neon"

TEST_STRATEGY(SHUFFLE_BYTES, "shuffle_*", SHUFFLING_BACKENDS)
TEST_STRATEGY(SHUFFLE_WORDS, "shuffle_*", "avx2,avx512")
TEST_STRATEGY(SHUFFLE_REMAP, "shuffle_*", SHUFFLING_BACKENDS)
TEST_STRATEGY(SHUFFLE_ELEMENTS, "shuffle_*")

TEST_STRATEGY(INTERLEAVE_COPY, "*interleave_*")
TEST_STRATEGY(INTERLEAVE_REGISTERS, "*interleave_*")
TEST_STRATEGY(INTERLEAVE_BANDS, "*interleave_*")
TEST_STRATEGY(INTERLEAVE_REMAP, "*interleave_*", SHUFFLING_BACKENDS)
TEST_STRATEGY(INTERLEAVE_ELEMENTS, "*interleave_*")

TEST_STRATEGY(PLANES_DIRECT, "deinterleave_*")
TEST_STRATEGY(PLANES_STAGED, "deinterleave_*")
TEST_STRATEGY(PLANES_NON_TEMPORAL, "deinterleave_*", "sse4,avx2,avx512,avx512vbmi2")

TEST_STRATEGY(COPY_IN_ORDER, "strided_copy_*")
TEST_STRATEGY(COPY_BYTES, "strided_copy_*")
TEST_STRATEGY(COPY_FILL, "strided_copy_*")
TEST_STRATEGY(COPY_REVERSE, "strided_copy_*")
TEST_STRATEGY(COPY_EXTRACT, "strided_copy_*")
TEST_STRATEGY(COPY_REMAP, "strided_copy_*", SHUFFLING_BACKENDS)
TEST_STRATEGY(COPY_INTERLEAVE, "strided_transpose_*")
TEST_STRATEGY(COPY_DEINTERLEAVE, "strided_transpose_*")
TEST_STRATEGY(COPY_SQUARES, "strided_transpose_*")
TEST_STRATEGY(COPY_TRIPLES, "strided_transpose_*", SHUFFLING_BACKENDS)
TEST_STRATEGY(COPY_BLOCKS, "strided_transpose_*")
TEST_STRATEGY(COPY_OFFSETS, "strided_copy_*")
TEST_STRATEGY(COPY_COLUMNS, "strided_copy_*")
TEST_STRATEGY(COPY_ROWS, "strided_copy_*")

/* Both arrays stay in L2. */
static constexpr size_t BUFFER_BYTES = 128 << 10;

struct timed_arguments {
    uint8_t *dst, *src;
    size_t size;
    size_t shape[2];
    ptrdiff_t dst_strides[2], src_strides[2];
};

static struct timed_arguments allocate_arguments(size_t size, size_t rows, size_t columns) {
    return (struct timed_arguments){allocate_at_page_end(BUFFER_BYTES),
                                    allocate_at_page_end(BUFFER_BYTES),
                                    size,
                                    {rows, columns}};
}

static void time_case(const char *name, const struct timed_arguments *arguments,
                      void (*call)(const simdc_context *, const void *, size_t)) {
    char label[80];
    (void)snprintf(label, sizeof label, "%s %zux%zu size=%zu", name, arguments->shape[0],
                   arguments->shape[1], arguments->size);
    time_strategies(label, arguments->shape[0] * arguments->shape[1], call, arguments);
}

static void call_shuffle(const simdc_context *context, const void *argument, size_t) {
    static const int32_t pattern[] = {2, 1, 0, 3};
    const struct timed_arguments *timed = argument;
    assert_true(simdc_shuffle(context, timed->dst, timed->shape[1], timed->src, nullptr,
                              timed->shape[1], timed->shape[0], timed->size, pattern, nullptr) > 0);
}

TIMING(time_shuffle) {
    for (size_t size = 1; size <= 4; size *= 4) {
        for (size_t groups = 4; groups <= 4096; groups *= 4) {
            for (size_t lanes = 3; lanes <= 4; lanes++) {
                const struct timed_arguments arguments = allocate_arguments(size, groups, lanes);
                time_case("shuffle", &arguments, call_shuffle);
            }
        }
    }
}

static void call_copy(const simdc_context *context, const void *argument, size_t) {
    const struct timed_arguments *timed = argument;
    assert_true(simdc_copy_strided(context, timed->dst, timed->dst_strides, timed->src,
                                   timed->src_strides, timed->shape, 2, timed->size) > 0);
}

/* A transpose with a short axis also times the strategies of interleave and deinterleave. */
TIMING(time_transpose) {
    static const size_t shapes[][2] = {{1000, 2}, {2, 1000},  {1000, 6},  {6, 1000}, {1000, 7},
                                       {7, 1000}, {1000, 12}, {12, 1000}, {80, 96},  {128, 128}};
    for (size_t size = 1; size <= 4; size++) {
        for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
            struct timed_arguments arguments = allocate_arguments(size, shapes[i][0], shapes[i][1]);
            arguments.dst_strides[0] = (ptrdiff_t)(shapes[i][1] * size);
            arguments.dst_strides[1] = arguments.src_strides[0] = (ptrdiff_t)size;
            arguments.src_strides[1] = (ptrdiff_t)(shapes[i][0] * size);
            time_case("transpose", &arguments, call_copy);
        }
    }
}

/* Copies every second to every fifth element. */
TIMING(time_slice) {
    for (size_t size = 1; size <= 4; size *= 4) {
        struct timed_arguments arguments = allocate_arguments(size, 2048, 1);
        for (size_t step = 2; step <= 5; step++) {
            arguments.dst_strides[0] = (ptrdiff_t)size;
            arguments.src_strides[0] = (ptrdiff_t)(step * size);
            char name[16];
            (void)snprintf(name, sizeof name, "step=%zu", step);
            time_case(name, &arguments, call_copy);
        }
    }
}
