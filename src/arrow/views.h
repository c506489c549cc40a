/* String and binary views, and the data buffers that the long ones point into.
 *
 * A consumer such as pyarrow or Polars keeps a whole imported array alive behind each of its
 * buffers. A result that borrows from such a consumer may thus retain an earlier result, which
 * retains another, and no field of the interface shows it. So a result lists one empty data buffer
 * for each generation that it may retain, and a later call copies once there are too many. */
#pragma once

#include "arrow/array.h"
#include "arrow/keys.h"

/* The offsets of a view's 4-byte fields. */
enum view_field { VIEW_LENGTH = 0, VIEW_BUFFER = 8, VIEW_OFFSET = 12 };

/* A value of at most this many bytes follows VIEW_LENGTH, in place of the other fields. */
static constexpr uint32_t MAX_INLINE_LENGTH = 12;

INLINE uint32_t load_view_field(const uint8_t *view, enum view_field field) {
    return (uint32_t)load_lane(view + field, 4);
}

INLINE size_t count_data_buffers(const struct ArrowArray *array) {
    return (size_t)array->n_buffers - 3;
}

/* A buffer that is NULL, or whose stated size is impossible, counts as empty. */
INLINE size_t get_data_buffer_size(const struct ArrowArray *array, size_t index) {
    const uint8_t *sizes = array->buffers[array->n_buffers - 1];
    uint64_t size = load_lane(sizes + index * sizeof(int64_t), sizeof(int64_t));
    return array->buffers[DATA + index] && size <= PTRDIFF_MAX ? (size_t)size : 0;
}

/* Finds the bytes of a view of `array`. Returns 0 or SIMDC_ERANGE. */
[[nodiscard]] INLINE int64_t resolve_view(struct key *value, const struct ArrowArray *array,
                                          const uint8_t *view) {
    uint32_t length = load_view_field(view, VIEW_LENGTH);
    uint32_t buffer = load_view_field(view, VIEW_BUFFER);
    uint32_t offset = load_view_field(view, VIEW_OFFSET);
    if (length <= MAX_INLINE_LENGTH) {
        *value = (struct key){view + sizeof length, length};
        return 0;
    }
    if ((length | offset) > INT32_MAX || buffer >= count_data_buffers(array) ||
        offset + length > get_data_buffer_size(array, buffer))
        return SIMDC_ERANGE;
    *value = (struct key){(const uint8_t *)array->buffers[DATA + buffer] + offset, length};
    return 0;
}

/* The generation of a result that borrows from `array`: 1 more than its empty data buffers. */
size_t simdc_arrow_get_next_generation(const struct ArrowArray *array);

struct data_buffer {
    const void *address;
    size_t size;
    struct owner *owner;
};

/* The data buffers of several arrays. */
struct buffer_list {
    const struct slice *arrays;
    size_t array_count;
    size_t *starts; /* for each array, the index of its first buffer */
    struct data_buffer *buffers;
    struct key_list keys; /* one for each buffer: its address and size */
    /* The state of a renumbering: each buffer's new number, and the buffers in their new order. */
    size_t *numbers;
    struct data_buffer *referenced;
    size_t referenced_count;
};

/* The caller frees `list`, after an error too. It holds no reference to an owner. */
[[nodiscard]] int64_t simdc_arrow_list_buffers(struct buffer_list *list, const struct call *call,
                                               const struct slice *arrays, size_t array_count);
void simdc_arrow_free_buffer_list(const struct buffer_list *list, const simdc_arrow_memory *memory);

/* The remaining functions modify a result. */

/* The view of a null row may hold anything, and this zeroes it. */
void simdc_arrow_clear_null_views(const struct ArrowArray *dst);

/* Truncates the data buffers to `count`, or appends empty ones. */
[[nodiscard]] int64_t simdc_arrow_resize_data_buffers(struct ArrowArray *dst,
                                                      const struct call *call, size_t count);
void simdc_arrow_set_data_buffer(struct ArrowArray *dst, size_t index, struct data_buffer buffer);

/* Gives array `index` of the list the first equal of each buffer that it references, and no other.
 * Its null views have been cleared. */
[[nodiscard]] int64_t simdc_arrow_relist_buffers(struct buffer_list *list, const struct call *call,
                                                 size_t index);

/* Replaces the data buffers of the list's arrays by copies, with no more bytes than either those
 * buffers or the long values have in total. */
[[nodiscard]] int64_t simdc_arrow_copy_view_data(struct buffer_list *list, const struct call *call);
