/* Ranges of addresses, for overlap checks. */
#pragma once

#include "common/base.h"

struct extent {
    uintptr_t start, end;
};

INLINE struct extent make_extent(const void *start, size_t bytes) {
    return (struct extent){(uintptr_t)start, (uintptr_t)start + bytes};
}

INLINE size_t count_extent_bytes(struct extent extent) {
    return extent.end - extent.start;
}

/* It also holds for an empty extent inside another. */
INLINE bool extents_intersect(struct extent a, struct extent b) {
    return a.start < b.end && b.start < a.end;
}

INLINE bool extents_overlap(struct extent a, struct extent b) {
    return extents_intersect(a, b) && a.start != a.end && b.start != b.end;
}

/* The smallest extent that covers both. */
INLINE struct extent join_extents(struct extent a, struct extent b) {
    return (struct extent){min_size(a.start, b.start), max_size(a.end, b.end)};
}

/* `n` bits, the first of which is bit `shift` of the first of `bytes`. */
struct bit_extent {
    struct extent bytes;
    size_t shift, n;
};

/* `offset` + `n` does not overflow. */
INLINE struct bit_extent make_bit_extent(const void *bitmap, size_t offset, size_t n) {
    const uintptr_t start = (uintptr_t)bitmap + offset / 8;
    return (struct bit_extent){
        {start, start + (n ? (offset % 8 + n - 1) / 8 + 1 : 0)}, offset % 8, n};
}

/* Bitmaps may share a byte without overlapping. */
INLINE bool bit_extents_overlap(struct bit_extent a, struct bit_extent b) {
    if (!extents_overlap(a.bytes, b.bytes))
        return false;
    const uintptr_t base = min_size(a.bytes.start, b.bytes.start);
    const uint64_t a_first = (uint64_t)(a.bytes.start - base) * 8 + a.shift;
    const uint64_t b_first = (uint64_t)(b.bytes.start - base) * 8 + b.shift;
    return a_first < b_first ? b_first - a_first < a.n : a_first - b_first < b.n;
}
