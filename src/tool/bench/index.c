/* Gather and scatter by 32-bit indices. The baselines do not check bounds. */
#include "arrays.h"
#include "workload.h"

static void prepare_indices_below(struct call *call, size_t limit) {
    uint32_t *indices = allocate_random(call->n * sizeof *indices);
    for (size_t i = 0; i < call->n; i++)
        indices[i] %= (uint32_t)limit;
    call->indices = indices;
}

void prepare_indices(struct call *call) {
    prepare_indices_below(call, call->n);
}

static size_t get_bin_count(const struct call *call) {
    return call->n < 256 ? call->n : 256;
}

static void prepare_bin_indices(struct call *call) {
    prepare_indices_below(call, get_bin_count(call));
}

/* Defines `name` and `name_unrolled`, which run `statement` for each element `i`. */
#define INDEX_BASELINES(name, statement)                                                           \
    BASELINE(name) {                                                                               \
        for (size_t i = 0; i < call.n; i++)                                                        \
            statement;                                                                             \
        return (int64_t)call.n;                                                                    \
    }                                                                                              \
    BASELINE(name##_unrolled) {                                                                    \
        _Pragma("GCC unroll 8") for (size_t i = 0; i < call.n; i++) statement;                     \
        return (int64_t)call.n;                                                                    \
    }

static int64_t call_gather(const struct call *call) {
    return simdc_gather(nullptr, call->dst, call->n, call->src, call->n, call->size, INDICES(call),
                        nullptr);
}

INDEX_BASELINES(gather, copy_element(call.dst, i, call.src, call.indices[i], size))

static int64_t call_scatter(const struct call *call) {
    return simdc_scatter(nullptr, call->dst, call->n, call->src, call->n, call->size, INDICES(call),
                         0);
}

INDEX_BASELINES(scatter, copy_element(call.dst, call.indices[i], call.src, i, size))

static int64_t call_scatter_reduce(const struct call *call) {
    return simdc_scatter_reduce(nullptr, call->dst, get_bin_count(call), &(uint32_t){1}, call->n,
                                SIMDC_U32, SIMDC_ADD, INDICES(call), SIMDC_SCALAR_SRC);
}

LOOP void increment_bin(void *bins, size_t i, size_t size) {
    store_integer(bins, i, size, (uint64_t)load_integer(bins, i, size) + 1);
}

INDEX_BASELINES(count_bins, increment_bin(call.dst, call.indices[i], size))

const struct workload index_workloads[] = {
    {"gather", {1, 4, 8}, call_gather, {gather, gather_unrolled}, prepare_indices},
    {"scatter", {4}, call_scatter, {scatter, scatter_unrolled}, prepare_indices},
    {"scatter_reduce",
     {4},
     call_scatter_reduce,
     {count_bins, count_bins_unrolled},
     prepare_bin_indices},
    {},
};
