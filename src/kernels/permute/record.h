/* Many permutes repeat one small arrangement of bytes, a record: a shuffle's group, a row of an
 * interleave, a struct's fields, an element at a short stride. remap.h copies all of them. */
#pragma once

#include "common/vec128.h"

static constexpr size_t MAX_RECORD_BYTES = 256; /* for dst_stride, |src_stride| and src_bytes */
static constexpr size_t MAX_RECORD_SOURCES = 8;
/* A larger element is copied as fast without a shuffle. */
static constexpr size_t MAX_RECORD_ELEMENT_SIZE = sizeof(vec128);

/* A byte's tag is its source's index times TAGS_PER_SOURCE, to which a plan adds the index of a
 * window in that source. Two other tags mark a constant, and a byte that must not be written. */
enum : uint8_t { TAGS_PER_SOURCE = 16, FILL_TAG = 0x80, GAP_TAG = 0xFF };

struct record {
    size_t dst_stride;
    ptrdiff_t src_stride;
    size_t src_bytes; /* the extent of a record in each source */
    size_t source_count, element_count;
    size_t alignment; /* the OR of every offset, size and stride */
    bool has_gaps;
    /* For each byte of the output: its tag, and its offset in the source or its constant value. */
    uint8_t tags[MAX_RECORD_BYTES + 2 * MAX_RECORD_ELEMENT_SIZE];
    uint8_t offsets[MAX_RECORD_BYTES + MAX_RECORD_ELEMENT_SIZE];
};

/* Add the elements in the order of the output, since each clobbers the entries that follow it. */
INLINE void init_record(struct record *record, size_t dst_stride, ptrdiff_t src_stride,
                        size_t src_bytes, size_t source_count, size_t element_count, size_t size) {
    record->dst_stride = dst_stride;
    record->src_stride = src_stride;
    record->src_bytes = src_bytes;
    record->source_count = source_count;
    record->element_count = element_count;
    record->alignment = dst_stride | (size_t)src_stride | size;
    record->has_gaps = element_count * size < dst_stride;
    if (record->has_gaps)
        memset(record->tags, GAP_TAG, dst_stride);
}

INLINE void add_element(struct record *record, size_t dst_offset, size_t source, size_t src_offset,
                        size_t size) {
    const vec128 byte_indices = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    if (size == 1) {
        record->tags[dst_offset] = (uint8_t)(source * TAGS_PER_SOURCE);
        record->offsets[dst_offset] = (uint8_t)src_offset;
        return;
    }
    memset(record->tags + dst_offset, (int)(source * TAGS_PER_SOURCE), MAX_RECORD_ELEMENT_SIZE);
    memset(record->tags + dst_offset + size, GAP_TAG, MAX_RECORD_ELEMENT_SIZE);
    *(vec128 *)(record->offsets + dst_offset) = byte_indices + (uint8_t)src_offset;
}

/* A NULL `value` is zero. */
INLINE void add_constant(struct record *record, size_t dst_offset, const uint8_t *value,
                         size_t size) {
    for (size_t i = 0; i < size; i++) {
        record->tags[dst_offset + i] = FILL_TAG;
        record->offsets[dst_offset + i] = value ? value[i] : 0;
    }
}
