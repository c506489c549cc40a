/* The arguments that all loops over indices take, and their common parts. */
#pragma once

#include "common/arithmetic.h"
#include "common/bits.h"
#include "common/copy.h"
#include "common/operand.h"
#include "common/prefetch.h"

/* The indices that one iteration of an unrolled loop takes. */
static constexpr size_t UNROLL_COUNT = 16;

/* How many indices ahead a loop prefetches table elements: enough to cover the latency of memory.
 */
static constexpr size_t TABLE_PREFETCH_DISTANCE = 80;

/* Unsigned and 4 or 8 bytes wide, unless a kernel says otherwise. They may be unaligned. */
struct indices {
    const uint8_t *data;
    size_t width;
};

struct table {
    uint8_t *data;
    size_t length, size, stride;
    bool is_padded; /* A whole element after the last one may be read. */
};

struct index_loop {
    struct table table;
    struct indices indices;
    uint8_t *dst;       /* of a gather */
    struct operand src; /* of a scatter */
    /* Optional, for the scalar kernels: iteration k is for index `positions[k]`, not index k. */
    const uint16_t *positions;
    /* Iterations below this one prefetch, so UNROLL_COUNT indices must be readable from
     * TABLE_PREFETCH_DISTANCE after each. */
    size_t prefetch_end;
    struct typed_op typed_op; /* of a reduction */
};

/* Runs iterations `first` to `end`. A gather checks each index before it loads, and returns false
 * if one is out of range; `dst` is then unspecified. Other kernels take valid indices and return
 * true.
 */
typedef bool index_kernel(const struct index_loop *loop, size_t first, size_t end);

/* Calls an INLINE function with the width of indices as its last argument, and as a literal. */
#define WITH_WIDTH(width, function, ...)                                                           \
    (LIKELY((width) == 4) ? function(__VA_ARGS__, 4) : function(__VA_ARGS__, 8))

INLINE uint64_t load_index(const uint8_t *indices, size_t i, size_t width) {
    return LIKELY(width == 4) ? load_lane(indices + i * 4, 4) : load_lane(indices + i * 8, 8);
}

/* Load ports limit these loops, so two 32-bit indices share one load. */
INLINE void load_index_pair(size_t pair[2], const uint8_t *indices, size_t width) {
    uint64_t word = load_lane(indices, 8);
    /* Clang would split the load again. */
    if (width == 4 && sizeof(size_t) == 8)
        __asm__("" : "+r"(word));
    if (width == 4) {
        pair[IS_BIG_ENDIAN] = (uint32_t)word;
        pair[!IS_BIG_ENDIAN] = (size_t)(word >> 32);
    } else {
        pair[0] = (size_t)word;
        pair[1] = (size_t)load_lane(indices + 8, 8);
    }
}

/* The highest index of this width in a table whose `length` is not 0. */
INLINE uint64_t get_last_index(size_t length, size_t width) {
    return width == 8 ? length - 1 : min_size(length - 1, UINT32_MAX);
}

/* For an array that is read in order: prefetches the elements of a later unrolled iteration. */
INLINE void prefetch_array(const uint8_t *array, size_t size) {
    UNROLLED
    for (size_t i = 0; i < UNROLL_COUNT * size; i += CACHE_LINE)
        prefetch(array, PREFETCH_DISTANCE_CACHED + i);
}

/* Prefetches the table elements of a later unrolled iteration. If `last_byte` is not 0, it also
 * prefetches the byte at that offset in each, which may lie in another line. */
INLINE void prefetch_table(const uint8_t *table, const uint8_t *indices, size_t stride,
                           size_t last_byte, size_t width) {
    UNROLL(1)
    for (size_t i = 0; i < UNROLL_COUNT; i += 2) {
        size_t pair[2];
        load_index_pair(pair, indices + (TABLE_PREFETCH_DISTANCE + i) * width, width);
        UNROLLED
        for (size_t j = 0; j < 2; j++) {
            prefetch(table, pair[j] * stride);
            if (last_byte)
                prefetch(table, pair[j] * stride + last_byte);
        }
    }
}

/* Gathers one element at a time. `positions` and `stride` are the loop's, or equal literals. */
INLINE bool gather_singly(const struct index_loop *loop, size_t first, size_t end,
                          const uint16_t *positions, size_t stride, size_t width,
                          struct copy_widths widths) {
    const struct table table = loop->table;
    const uint8_t *indices = loop->indices.data;
    uint8_t *dst = loop->dst;
    for (size_t k = first; k < end; k++) {
        const size_t i = positions ? positions[k] : k;
        const uint64_t index = load_index(indices, i, width);
        if (UNLIKELY(index >= table.length))
            return false;
        copy_element(dst + i * widths.size, table.data + index * stride, widths);
    }
    return true;
}
