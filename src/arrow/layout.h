/* The physical layout of an Arrow type, which is all that moving its values depends on. */
#pragma once

#include "common/types.h"

#pragma GCC visibility push(default)
#include <simdcompact_arrow.h>
#pragma GCC visibility pop

enum layout_kind : uint8_t {
    LAYOUT_UNSUPPORTED,
    LAYOUT_NULL,
    LAYOUT_BITS,
    LAYOUT_FIXED, /* includes the indices of a dictionary */
    LAYOUT_STRINGS,
    LAYOUT_VIEWS,
    LAYOUT_LIST, /* includes maps */
    LAYOUT_FIXED_LIST,
    LAYOUT_STRUCT,
};

/* Indices into ArrowArray.buffers. Views have any number of DATA buffers, then one of sizes. */
enum { VALIDITY, VALUES, OFFSETS = VALUES, DATA };

static constexpr size_t VIEW_BYTES = 16;

struct layout {
    enum layout_kind kind;
    uint32_t type; /* of an integer or an offset, or else 0 */
    size_t size;   /* bytes in a value or an offset, or elements in a fixed-size list */
};

struct layout simdc_arrow_parse_format(const char *format);

/* These check all that can be checked without reading a buffer. The other files rely on it. */
[[nodiscard]] int64_t simdc_arrow_validate_schema(const struct ArrowSchema *schema);
[[nodiscard]] int64_t simdc_arrow_validate_array(const struct ArrowSchema *schema,
                                                 const struct ArrowArray *array);

/* Returns nullptr if the array has no nulls. */
INLINE const uint8_t *get_validity(const struct ArrowArray *array) {
    return array->null_count && array->n_buffers ? array->buffers[VALIDITY] : nullptr;
}

INLINE bool is_bit_set(const uint8_t *bitmap, size_t index) {
    return bitmap[index / 8] >> index % 8 & 1;
}

INLINE simdc_mask make_bitmap_mask(const void *bitmap, size_t offset) {
    return (simdc_mask){.data = bitmap, .type = SIMDC_BIT, .bit_offset = offset};
}

/* Rows `first` to `first + length` of an array's buffers. `first` includes the array's offset. */
struct slice {
    const struct ArrowArray *array;
    size_t first, length;
};

INLINE struct slice make_slice(const struct ArrowArray *array) {
    return (struct slice){array, (size_t)array->offset, (size_t)array->length};
}

/* For a list this is the whole child, which the offsets index. */
INLINE struct slice get_child_slice(const struct slice *parent, struct layout layout,
                                    size_t child_index) {
    struct slice child = make_slice(parent->array->children[child_index]);
    if (layout.kind == LAYOUT_LIST)
        return child;
    size_t scale = layout.kind == LAYOUT_FIXED_LIST ? layout.size : 1;
    return (struct slice){child.array, child.first + parent->first * scale, parent->length * scale};
}

/* Returns nullptr for an empty slice, whose array need not have the buffer. */
INLINE const uint8_t *get_values(const struct slice *slice, size_t size) {
    const uint8_t *values = slice->array->buffers[VALUES];
    return values && slice->length ? values + slice->first * size : nullptr;
}

/* Returns the largest offset that a slice of strings or lists may contain, or an error. */
[[nodiscard]] int64_t simdc_arrow_get_offset_limit(const struct slice *slice, struct layout layout);
