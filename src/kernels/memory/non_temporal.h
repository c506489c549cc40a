/* Non-temporal stores, which bypass the cache. Only the driver calls these kernels. */
#pragma once

#include "kernels/kernel_table.h"

/* Writes the output of items `first` to `end` at `dst`, and returns the output's end. Calls come in
 * order. A staged call may also clobber up to STAGING_PADDING bytes past that end. */
typedef uint8_t *output_function(uint8_t *dst, void *arguments, size_t first, size_t end);

/* Short chunks keep loads and non-temporal stores in flight together. */
static constexpr size_t STAGING_CHUNK_BYTES = 1024;
static constexpr size_t STAGING_PADDING = CACHE_LINE;

struct output_loop {
    size_t n;          /* items */
    size_t item_bytes; /* the most output of one item */
    size_t multiple;   /* A chunk starts at a multiple of this many items. 0 stands for 1. */
    /* Optional: arrays that the loop reads in order, which staging prefetches. */
    struct {
        const uint8_t *data;
        size_t item_bytes;
    } inputs[2];
};

struct non_temporal_kernels {
    /* Runs `function` a chunk at a time into a buffer in L1, and writes the buffer's whole lines
     * with non-temporal stores. If no chunk fits the buffer, it runs `function` on `dst`. */
    uint8_t *(*stage)(uint8_t *dst, output_function *function, void *arguments,
                      const struct output_loop *loop);
    /* memcpy. */
    void (*copy)(uint8_t *dst, const uint8_t *src, size_t bytes);
    /* Orders this thread's non-temporal stores before its later stores. */
    void (*fence)(void);
};

DECLARE_KERNELS(non_temporal);
