/* Copying records with shuffles. An iteration is as many records as fit one store, or one record in
 * several stores. Each store combines a few windows, each of which is one load from a source. */
#pragma once

#include "kernels/kernel_table.h"
#include "kernels/permute/matrix.h"
#include "kernels/permute/record.h"

static constexpr size_t MAX_VECTOR_BYTES = 64;
static constexpr size_t MAX_WINDOWS = 8;

struct remap_store {
    /* For each byte: its tag, its index in the window, and its constant. */
    alignas(MAX_VECTOR_BYTES) uint8_t tags[MAX_VECTOR_BYTES];
    uint8_t indices[MAX_VECTOR_BYTES], fill[MAX_VECTOR_BYTES];
    size_t offset, window_count;
    struct window {
        uint8_t tag, source;
        int16_t offset;
    } windows[MAX_WINDOWS];
};

/* Byte offsets in a source. */
struct bounds {
    ptrdiff_t start, end;
};

struct remap {
    size_t dst_stride, src_bytes;
    ptrdiff_t src_stride;
    size_t width;             /* the bytes in a window or a store */
    size_t iteration_records; /* the records in an iteration */
    size_t vector_records;    /* those in the iterations that share one vector */
    size_t store_count, source_count;
    struct bounds loads; /* all that an iteration loads, relative to its first record */
    bool has_gaps;
    bool is_exact; /* An iteration is one store without padding, so `dst` may be the source. */
    struct remap_store stores[MAX_RECORD_BYTES / 16];
};

/* All three share the layout of the plan. They are NULL without a byte shuffle. */
struct remap_kernels {
    size_t byte_shuffle_width;
    /* Returns false if the record takes too many windows, or more instructions than elements. */
    bool (*plan)(struct remap *plan, const struct record *record);
    /* Runs one store for `vector_count` vectors from record `first`, with unmasked accesses. */
    void (*run_store)(uint8_t *dst, const uint8_t *const *sources, const struct remap *plan,
                      const struct remap_store *store, size_t first, size_t vector_count);
    /* Copies records `first` to `end`. It loads only inside `bounds`, and clobbers nothing. */
    void (*run_clipped)(uint8_t *dst, const uint8_t *const *sources, const struct remap *plan,
                        size_t first, size_t end, const struct bounds *bounds);
};

DECLARE_KERNELS(remap);
