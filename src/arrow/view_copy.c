/* Copies the bytes behind views: whole buffers where the values share bytes or fill the buffers,
 * and otherwise value by value. */
#include "arrow/views.h"

/* A duplicate of a shorter value costs less to copy again than to find. */
static constexpr size_t MIN_DEDUPLICATED_LENGTH = 64;

/* The long values of one array. */
struct view_totals {
    size_t count, bytes;
};

/* Validates the views of array `index`, and marks each buffer that they reference. */
static int64_t scan_views(struct view_totals *totals, bool *is_referenced,
                          const struct buffer_list *list, size_t index) {
    const struct ArrowArray *array = list->arrays[index].array;
    const uint8_t *views = array->buffers[VALUES];
    const size_t *firsts = list->keys.firsts + list->starts[index];
    struct view_totals sum = {};
    simdc_arrow_clear_null_views(array);
    for (size_t row = 0; row < (size_t)array->length; row++) {
        const uint8_t *view = views + row * VIEW_BYTES;
        struct key value;
        TRY(resolve_view(&value, array, view));
        if (value.length <= MAX_INLINE_LENGTH)
            continue;
        prefetch(value.bytes, 0);
        is_referenced[firsts[load_view_field(view, VIEW_BUFFER)]] = true;
        sum = (struct view_totals){sum.count + 1, add_saturating(sum.bytes, value.length)};
    }
    *totals = sum;
    return 0;
}

/* Buffers with equal contents share one copy. Otherwise a loop that combines two results would
 * double its copies of the same buffer in each iteration. */
static int64_t copy_whole_buffers(struct buffer_list *list, const struct call *call,
                                  const bool *is_referenced) {
    const struct key_list *keys = &list->keys;
    size_t *same_address = memcpy(list->numbers, keys->firsts, keys->count * sizeof(size_t));
    for (size_t i = 0; i < keys->count; i++)
        keys->keys[i] = is_referenced[i]
                            ? (struct key){list->buffers[i].address, list->buffers[i].size}
                            : NULL_KEY;
    simdc_arrow_find_duplicates(keys);
    int64_t status = 0;
    for (size_t i = 0; i < keys->count; i++) {
        struct data_buffer *buffer = &list->buffers[i];
        keys->firsts[i] = keys->firsts[same_address[i]];
        buffer->owner = nullptr;
        if (status < 0 || !is_referenced[i] || keys->firsts[i] != i)
            continue;
        buffer->owner = simdc_arrow_create_owner(call->memory, buffer->size, 1);
        if (buffer->owner)
            buffer->address = memcpy(buffer->owner->block, buffer->address, buffer->size);
        else
            status = SIMDC_ENOMEM;
    }
    for (size_t i = 0; status >= 0 && i < list->array_count; i++)
        status = simdc_arrow_relist_buffers(list, call, i);
    for (size_t i = 0; i < keys->count; i++)
        simdc_arrow_release_owner(list->buffers[i].owner);
    return status;
}

/* Makes each long view a key, and finds the equal ones if that pays. */
static void list_long_views(const struct key_list *views, const struct ArrowArray *array,
                            size_t bytes) {
    const uint8_t *view = array->buffers[VALUES];
    for (size_t i = 0; i < views->count; view += VIEW_BYTES) {
        views->keys[i] = (struct key){view, VIEW_BYTES};
        views->firsts[i] = i;
        i += load_view_field(view, VIEW_LENGTH) > MAX_INLINE_LENGTH;
    }
    if (bytes / MIN_DEDUPLICATED_LENGTH > views->count)
        simdc_arrow_find_duplicates(views);
}

/* Appends a data buffer to `dst`, with the values from number `first` on that fit 32-bit offsets.
 * `original` has the buffers that they point into. Returns the number of the next value. */
static int64_t append_values(struct ArrowArray *dst, const struct call *call,
                             const struct ArrowArray *original, const struct key_list *views,
                             size_t first) {
    size_t size = 0;
    size_t end = first;
    for (; end < views->count; end++) {
        size_t length =
            views->firsts[end] == end ? load_view_field(views->keys[end].bytes, VIEW_LENGTH) : 0;
        if (size + length > INT32_MAX)
            break;
        size += length;
    }
    size_t number = count_data_buffers(dst);
    TRY(simdc_arrow_resize_data_buffers(dst, call, number + 1));
    struct owner *owner = simdc_arrow_create_owner(call->memory, size, 1);
    if (!owner)
        return SIMDC_ENOMEM;
    uint8_t *data = owner->block;
    simdc_arrow_set_data_buffer(dst, number, (struct data_buffer){data, size, owner});
    simdc_arrow_release_owner(owner);
    for (size_t i = first, offset = 0; i < end; i++) {
        uint8_t *view = (uint8_t *)views->keys[i].bytes;
        if (views->firsts[i] != i) {
            memcpy(view, views->keys[views->firsts[i]].bytes, VIEW_BYTES);
            continue;
        }
        const uint8_t *buffer = original->buffers[DATA + load_view_field(view, VIEW_BUFFER)];
        size_t length = load_view_field(view, VIEW_LENGTH);
        memcpy(data + offset, buffer + load_view_field(view, VIEW_OFFSET), length);
        store_lane(view + VIEW_BUFFER, number, 4);
        store_lane(view + VIEW_OFFSET, offset, 4);
        offset += length;
    }
    return (int64_t)end;
}

static int64_t copy_values(struct ArrowArray *dst, const struct call *call,
                           struct view_totals totals) {
    struct ArrowArray original = {};
    struct key_list views;
    int64_t next = simdc_arrow_allocate_keys(&views, call->memory, totals.count);
    if (next >= 0) {
        list_long_views(&views, dst, totals.bytes);
        next = simdc_arrow_borrow_buffers(&original, call, dst);
    }
    if (next >= 0)
        next = simdc_arrow_resize_data_buffers(dst, call, 0);
    while (next >= 0 && (size_t)next < views.count)
        next = append_values(dst, call, &original, &views, (size_t)next);
    release_array(&original);
    simdc_arrow_free(call->memory, views.keys);
    return next;
}

static int64_t scan_and_copy(struct buffer_list *list, const struct call *call,
                             struct view_totals *totals, bool *is_referenced) {
    memset(is_referenced, false, list->keys.count);
    size_t value_bytes = 0;
    for (size_t i = 0; i < list->array_count; i++) {
        TRY(scan_views(&totals[i], is_referenced, list, i));
        value_bytes = add_saturating(value_bytes, totals[i].bytes);
    }
    size_t buffer_bytes = 0;
    for (size_t i = 0; i < list->keys.count; i++)
        buffer_bytes = add_saturating(buffer_bytes, is_referenced[i] ? list->buffers[i].size : 0);
    if (value_bytes && value_bytes >= buffer_bytes)
        return copy_whole_buffers(list, call, is_referenced);
    for (size_t i = 0; i < list->array_count; i++)
        TRY(copy_values((struct ArrowArray *)list->arrays[i].array, call, totals[i]));
    return 0;
}

int64_t simdc_arrow_copy_view_data(struct buffer_list *list, const struct call *call) {
    struct view_totals *totals =
        simdc_arrow_allocate(call->memory, list->array_count, sizeof *totals);
    bool *is_referenced = simdc_arrow_allocate(call->memory, list->keys.count, sizeof(bool));
    int64_t status =
        totals && is_referenced ? scan_and_copy(list, call, totals, is_referenced) : SIMDC_ENOMEM;
    simdc_arrow_free(call->memory, totals);
    simdc_arrow_free(call->memory, is_referenced);
    return status;
}
