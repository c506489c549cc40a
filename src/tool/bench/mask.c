/* Operations on a mask. The baselines are a branchless loop, and a loop over the set bits. */
#include "arrays.h"
#include "workload.h"

#include <endian.h>
#include <string.h>

/* The masks of a workload cover at least this many elements in total. */
static constexpr size_t MASK_POOL_LENGTH = 1 << 18;

static void prepare_masks(struct call *call, size_t mask_bytes) {
    call->mask_count = MASK_POOL_LENGTH / call->n + 1;
    call->mask_stride = (mask_bytes + 7) / 8 * 8;
    call->mask = allocate_random(call->mask_count * call->mask_stride);
}

void prepare_bitmaps(struct call *call) {
    prepare_masks(call, (call->n + 7) / 8);
}

static void prepare_predicate_values(struct call *call) {
    prepare_masks(call, call->n * call->size);
}

#define IS_NEGATIVE(call) (&(simdc_mask){(call)->mask, get_signed_type((call)->size), SIMDC_LT})

/* The bits of elements `first` to `first + 63`, with zeros from element `n` on. */
LOOP uint64_t load_mask_word(struct call call, size_t first) {
    uint64_t word = le64toh(((const uint64_t *)call.mask)[first / 64]);
    return call.n - first < 64 ? word & ((UINT64_C(1) << (call.n - first)) - 1) : word;
}

/* Loops over each element `i`, whose mask bit is the lowest bit of `word`. */
#define FOR_EACH_ELEMENT(call)                                                                     \
    for (size_t first = 0; first < (call).n; first += 64)                                          \
        for (uint64_t word = load_mask_word(call, first), i = first,                               \
                      end = (call).n - first < 64 ? (call).n : first + 64;                         \
             i < end; i++, word >>= 1)

#define FOR_EACH_SELECTED(call)                                                                    \
    for (size_t first = 0; first < (call).n; first += 64)                                          \
        for (uint64_t word = load_mask_word(call, first), i;                                       \
             word && (i = first + (size_t)__builtin_ctzll(word), true); word &= word - 1)

static int64_t call_compact(const struct call *call) {
    return simdc_compact(nullptr, call->dst, call->n, call->src, call->n, call->size, BITMAP(call));
}

BASELINE(compact_branchless) {
    size_t count = 0;
    FOR_EACH_ELEMENT(call) {
        copy_element(call.dst, count, call.src, i, size);
        count += word & 1;
    }
    store_integer(call.dst, count, size, 0);
    return (int64_t)count;
}

BASELINE(compact_set_bits) {
    size_t count = 0;
    FOR_EACH_SELECTED(call) {
        copy_element(call.dst, count++, call.src, i, size);
    }
    return (int64_t)count;
}

static int64_t call_compact_if(const struct call *call) {
    return simdc_compact(nullptr, call->dst, call->n, call->mask, call->n, call->size,
                         IS_NEGATIVE(call));
}

BASELINE(compact_if_branchless) {
    size_t count = 0;
    for (size_t i = 0; i < call.n; i++) {
        int64_t value = load_integer(call.mask, i, size);
        store_integer(call.dst, count, size, value);
        count += value < 0;
    }
    store_integer(call.dst, count, size, 0);
    return (int64_t)count;
}

static int64_t call_compact_bits(const struct call *call) {
    return simdc_compact_bits(nullptr, call->dst, 0, call->n, call->src, 0, call->n, BITMAP(call));
}

static int64_t compact_bitmap_set_bits(const struct call *call) {
    const uint8_t *src = call->src;
    uint64_t *dst = call->dst;
    uint64_t pending = 0;
    size_t count = 0;
    FOR_EACH_SELECTED(*call) {
        pending |= (uint64_t)(src[i / 8] >> i % 8 & 1) << count % 64;
        if (++count % 64 == 0) {
            *dst++ = htole64(pending);
            pending = 0;
        }
    }
    *dst = htole64(pending);
    return (int64_t)count;
}

static int64_t call_partition(const struct call *call) {
    return simdc_partition(nullptr, call->dst, call->n, call->second_dst, call->n, call->src,
                           call->n, call->size, BITMAP(call));
}

BASELINE(partition_branchless) {
    size_t count = 0;
    FOR_EACH_ELEMENT(call) {
        int64_t value = load_integer(call.src, i, size);
        store_integer(call.dst, count, size, value);
        store_integer(call.second_dst, i - count, size, value);
        count += word & 1;
    }
    store_integer(call.dst, count, size, 0);
    store_integer(call.second_dst, call.n - count, size, 0);
    return (int64_t)count;
}

static int64_t call_expand(const struct call *call) {
    return simdc_expand(nullptr, call->dst, call->n, call->src, call->n, call->size, BITMAP(call),
                        &(uint64_t){0});
}

BASELINE(expand_branchless) {
    size_t count = 0;
    FOR_EACH_ELEMENT(call) {
        store_integer(call.dst, i, size, load_integer(call.src, count, size) & -(word & 1));
        count += word & 1;
    }
    return (int64_t)count;
}

BASELINE(expand_set_bits) {
    size_t count = 0;
    memset(call.dst, 0, call.n * size);
    FOR_EACH_SELECTED(call) {
        copy_element(call.dst, i, call.src, count++, size);
    }
    return (int64_t)count;
}

static int64_t call_indices(const struct call *call) {
    return simdc_indices(nullptr, call->dst, call->n, get_signed_type(call->size), 0, call->n,
                         BITMAP(call));
}

BASELINE(list_indices_branchless) {
    size_t count = 0;
    FOR_EACH_ELEMENT(call) {
        store_integer(call.dst, count, size, i);
        count += word & 1;
    }
    store_integer(call.dst, count, size, 0);
    return (int64_t)count;
}

BASELINE(list_indices_set_bits) {
    size_t count = 0;
    FOR_EACH_SELECTED(call) {
        store_integer(call.dst, count++, size, i);
    }
    return (int64_t)count;
}

static int64_t call_rank(const struct call *call) {
    return simdc_rank(nullptr, call->dst, get_signed_type(call->size), 0, call->n, BITMAP(call));
}

BASELINE(rank_branchless) {
    size_t count = 0;
    FOR_EACH_ELEMENT(call) {
        store_integer(call.dst, i, size, count);
        count += word & 1;
    }
    return (int64_t)count;
}

static int64_t call_select(const struct call *call) {
    return simdc_select(nullptr, call->dst, call->src, call->second_src, call->n, call->size,
                        BITMAP(call), 0);
}

BASELINE(select_branchless) {
    const void *sources[] = {call.second_src, call.src};
    FOR_EACH_ELEMENT(call) {
        copy_element(call.dst, i, sources[word & 1], i, size);
    }
    return (int64_t)call.n;
}

BASELINE(select_set_bits) {
    memcpy(call.dst, call.second_src, call.n * size);
    FOR_EACH_SELECTED(call) {
        copy_element(call.dst, i, call.src, i, size);
    }
    return (int64_t)call.n;
}

static int64_t call_select_if(const struct call *call) {
    return simdc_select(nullptr, call->dst, call->mask, call->src, call->n, call->size,
                        IS_NEGATIVE(call), 0);
}

static int64_t select_if_branchless(const struct call *restrict call) {
    const int32_t *values = call->mask;
    const int32_t *src = call->src;
    int32_t *dst = call->dst;
    for (size_t i = 0; i < call->n; i++) {
        int32_t if_false = src[i];
        dst[i] = values[i] < 0 ? values[i] : if_false;
    }
    return (int64_t)call->n;
}

static int64_t call_apply(const struct call *call) {
    return simdc_apply(nullptr, call->dst, call->src, call->second_src, call->n,
                       get_signed_type(call->size), SIMDC_ADD, BITMAP(call), 0);
}

BASELINE(apply_branchless) {
    FOR_EACH_ELEMENT(call) {
        uint64_t addend = load_integer(call.second_src, i, size) & -(word & 1);
        store_integer(call.dst, i, size, load_integer(call.src, i, size) + addend);
    }
    return (int64_t)call.n;
}

const struct workload mask_workloads[] = {
    {"compact",
     {1, 2, 4, 8},
     call_compact,
     {compact_branchless, compact_set_bits},
     prepare_bitmaps},
    {"compact_if", {1, 4}, call_compact_if, {compact_if_branchless}, prepare_predicate_values},
    {"compact_bits", {1}, call_compact_bits, {compact_bitmap_set_bits}, prepare_bitmaps},
    {"partition", {4}, call_partition, {partition_branchless}, prepare_bitmaps},
    {"expand", {1, 4}, call_expand, {expand_branchless, expand_set_bits}, prepare_bitmaps},
    {"indices",
     {4},
     call_indices,
     {list_indices_branchless, list_indices_set_bits},
     prepare_bitmaps},
    {"rank", {4}, call_rank, {rank_branchless}, prepare_bitmaps},
    {"select", {1, 4}, call_select, {select_branchless, select_set_bits}, prepare_bitmaps},
    {"select_if", {4}, call_select_if, {select_if_branchless}, prepare_predicate_values},
    {"apply", {4}, call_apply, {apply_branchless}, prepare_bitmaps},
    {},
};
