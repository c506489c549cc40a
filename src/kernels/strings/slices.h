/* Masks and indices both reduce to a list of slices of the strings' data, which is then copied. */
#pragma once

#include "common/types.h"
#include "kernels/kernel_table.h"

/* The most bytes that a copy loads or stores at the start of a slice, however short that is. */
static constexpr size_t MAX_SLICE_ACCESS = 64;
/* A list holds at most this many slices. */
static constexpr size_t MAX_SLICE_COUNT = 2048;

/* Slice i is `starts[i]` to `ends[i]` in the source. Once it is measured, it fills `offsets[i]` to
 * `offsets[i + 1]` of the result. All three arrays have offsets of `size` bytes: 4 or 8. */
struct slices {
    uint8_t *starts, *ends; /* Each has a cache line of padding. */
    uint8_t *offsets;       /* nullptr if the slices are only measured */
    size_t size, count;
    uint64_t limit;      /* No slice may end past this offset, which is at most INT64_MAX. */
    uint64_t total;      /* bytes of the result so far: `offsets[count]` */
    uint64_t max_length; /* No slice is longer. */
};

/* A short slice is copied in chunks of a constant size, and later slices overwrite the excess. */
enum slice_chunks : uint8_t { CHUNKS_8, CHUNKS_16, CHUNKS_32, CHUNKS_2X32, CHUNKS_64, CHUNKS_4X64 };

INLINE size_t get_chunk_bytes(enum slice_chunks chunks) {
    return chunks >= CHUNKS_64 ? 64 : (size_t)8 << min_size(chunks, CHUNKS_32);
}

struct slice_copy {
    uint8_t *dst;
    const uint8_t *src, *starts, *offsets;
    size_t writable_bytes, readable_bytes; /* of `dst` and of `src` */
};

typedef void copy_slices_kernel(const struct slice_copy *copy, size_t first, size_t end);

/* Each array is indexed by size / 8. */
struct slices_kernels {
    /* Writes the `offsets`, advances the `total` and sets `max_length`. Returns false instead if a
     * slice is invalid, or may be too long to sum in a lane. */
    bool (*measure[2])(struct slices *slices);
    copy_slices_kernel *copy[CHUNKS_4X64 + 1][2];
};

DECLARE_KERNELS(slices);

INLINE size_t load_offset(const uint8_t *offsets, size_t i, size_t size) {
    return (size_t)(size == 4 ? load_lane(offsets + i * 4, 4) : load_lane(offsets + i * 8, 8));
}
