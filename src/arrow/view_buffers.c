/* Views move as fixed-width values. The long ones are then renumbered for the result's own list of
 * data buffers, in which each buffer of the sources appears once. */
#include "arrow/column.h"
#include "arrow/views.h"

static constexpr size_t UNREFERENCED = SIZE_MAX;

/* Some consumers reject a NULL buffer, even of size 0. */
static constexpr int64_t EMPTY_BUFFER[1] = {};

size_t simdc_arrow_get_next_generation(const struct ArrowArray *array) {
    size_t generation = 1;
    for (size_t i = 0; i < count_data_buffers(array); i++)
        generation += !get_data_buffer_size(array, i);
    return generation;
}

/* True for consecutive slices of one array, which would otherwise multiply the list's length. */
static bool has_previous_buffers(const struct slice *arrays, size_t index) {
    if (!index)
        return false;
    const struct ArrowArray *a = arrays[index - 1].array;
    const struct ArrowArray *b = arrays[index].array;
    size_t count = count_data_buffers(a);
    return count && count == count_data_buffers(b) &&
           !memcmp(a->buffers + DATA, b->buffers + DATA, count * sizeof(void *)) &&
           !memcmp(a->buffers[DATA + count], b->buffers[DATA + count], count * sizeof(int64_t));
}

static struct data_buffer get_data_buffer(const struct call *call, const struct ArrowArray *array,
                                          size_t index) {
    size_t size = get_data_buffer_size(array, index);
    return size ? (struct data_buffer){array->buffers[DATA + index], size,
                                       simdc_arrow_get_owner(call, array, DATA + index)}
                : (struct data_buffer){EMPTY_BUFFER};
}

int64_t simdc_arrow_list_buffers(struct buffer_list *list, const struct call *call,
                                 const struct slice *arrays, size_t array_count) {
    *list = (struct buffer_list){arrays, array_count,
                                 simdc_arrow_allocate(call->memory, array_count, sizeof(size_t))};
    if (!list->starts)
        return SIMDC_ENOMEM;
    size_t count = 0;
    for (size_t i = 0; i < array_count; i++) {
        bool is_repeated = has_previous_buffers(arrays, i);
        list->starts[i] = is_repeated ? list->starts[i - 1] : count;
        count = add_saturating(count, is_repeated ? 0 : count_data_buffers(arrays[i].array));
    }
    TRY(simdc_arrow_allocate_keys(&list->keys, call->memory, count));
    list->buffers =
        simdc_arrow_allocate(call->memory, count, 2 * sizeof(struct data_buffer) + sizeof(size_t));
    if (!list->buffers)
        return SIMDC_ENOMEM;
    list->referenced = list->buffers + count;
    list->numbers = (size_t *)(list->referenced + count);
    for (size_t i = 0, next = 0; i < array_count; i++) {
        size_t start = list->starts[i];
        for (; next < start + count_data_buffers(arrays[i].array); next++) {
            list->buffers[next] = get_data_buffer(call, arrays[i].array, next - start);
            list->keys.keys[next] =
                (struct key){&list->buffers[next], offsetof(struct data_buffer, owner)};
            list->numbers[next] = UNREFERENCED;
        }
    }
    simdc_arrow_find_duplicates(&list->keys);
    return 0;
}

void simdc_arrow_free_buffer_list(const struct buffer_list *list,
                                  const simdc_arrow_memory *memory) {
    simdc_arrow_free(memory, list->starts);
    simdc_arrow_free(memory, list->keys.keys);
    simdc_arrow_free(memory, list->buffers);
}

void simdc_arrow_clear_null_views(const struct ArrowArray *dst) {
    const uint8_t *validity = get_validity(dst);
    uint8_t *views = (uint8_t *)dst->buffers[VALUES];
    for (size_t first = 0; validity && first < (size_t)dst->length; first += 8) {
        for (unsigned nulls = validity[first / 8] ^ 0xFFU; nulls; nulls &= nulls - 1) {
            size_t row = first + (size_t)__builtin_ctz(nulls);
            if (row < (size_t)dst->length)
                memset(views + row * VIEW_BYTES, 0, VIEW_BYTES);
        }
    }
}

void simdc_arrow_set_data_buffer(struct ArrowArray *dst, size_t index, struct data_buffer buffer) {
    simdc_arrow_set_buffer(dst, DATA + index, buffer.address, buffer.owner);
    int64_t *sizes = (int64_t *)dst->buffers[dst->n_buffers - 1];
    sizes[index] = (int64_t)buffer.size;
}

int64_t simdc_arrow_resize_data_buffers(struct ArrowArray *dst, const struct call *call,
                                        size_t count) {
    struct ArrowArray resized;
    TRY(simdc_arrow_create_array(&resized, call->memory, (size_t)dst->length, DATA + count + 1, 0,
                                 false));
    if (!simdc_arrow_allocate_buffer(&resized, DATA + count, count, sizeof(int64_t))) {
        release_array(&resized);
        return SIMDC_ENOMEM;
    }
    resized.null_count = dst->null_count;
    for (size_t i = 0; i < DATA; i++)
        simdc_arrow_set_buffer(&resized, i, dst->buffers[i], simdc_arrow_get_owner(call, dst, i));
    for (size_t i = 0; i < count; i++)
        simdc_arrow_set_data_buffer(&resized, i,
                                    i < count_data_buffers(dst)
                                        ? get_data_buffer(call, dst, i)
                                        : (struct data_buffer){EMPTY_BUFFER});
    release_array(dst);
    *dst = resized;
    return 0;
}

static int64_t set_data_buffers(struct ArrowArray *dst, const struct call *call,
                                const struct data_buffer *buffers, size_t count) {
    TRY(simdc_arrow_resize_data_buffers(dst, call, count));
    for (size_t i = 0; i < count; i++)
        simdc_arrow_set_data_buffer(dst, i, buffers[i]);
    return 0;
}

/* Renumbers `count` views that come from array `index`, in order of first reference. Short and long
 * views often alternate, so no branch depends on that alone. The list is not empty. */
INLINE int64_t renumber_views(struct buffer_list *list, uint8_t *views, size_t count,
                              size_t index) {
    const size_t start = list->starts[index];
    const size_t buffer_count = count_data_buffers(list->arrays[index].array);
    for (uint8_t *view = views; view < views + count * VIEW_BYTES; view += VIEW_BYTES) {
        size_t long_mask = -(size_t)(load_view_field(view, VIEW_LENGTH) > MAX_INLINE_LENGTH);
        size_t buffer = load_view_field(view, VIEW_BUFFER);
        if (UNLIKELY(long_mask & (buffer >= buffer_count)))
            return SIMDC_ERANGE;
        size_t first = list->keys.firsts[(start + buffer) & long_mask];
        if (UNLIKELY((list->numbers[first] & long_mask) == UNREFERENCED)) {
            list->numbers[first] = list->referenced_count;
            list->referenced[list->referenced_count++] = list->buffers[first];
        }
        store_lane(view + VIEW_BUFFER, (list->numbers[first] & long_mask) | (buffer & ~long_mask),
                   4);
    }
    return 0;
}

int64_t simdc_arrow_relist_buffers(struct buffer_list *list, const struct call *call,
                                   size_t index) {
    struct ArrowArray *dst = (struct ArrowArray *)list->arrays[index].array;
    list->referenced_count = 0;
    for (size_t i = 0; i < count_data_buffers(dst); i++)
        list->numbers[list->keys.firsts[list->starts[index] + i]] = UNREFERENCED;
    TRY(renumber_views(list, (uint8_t *)dst->buffers[VALUES], (size_t)dst->length, index));
    return set_data_buffers(dst, call, list->referenced, list->referenced_count);
}

static int64_t renumber_selection(const struct ArrowArray *dst, struct buffer_list *list,
                                  const struct selection *selection) {
    uint8_t *views = (uint8_t *)dst->buffers[VALUES];
    simdc_arrow_clear_null_views(dst);
    if (selection->form != BY_RUNS)
        return renumber_views(list, views, selection->row_count, 0);
    const struct run *end = selection->runs + selection->run_count;
    for (const struct run *run = selection->runs; run < end; views += run++->length * VIEW_BYTES)
        if (run->source != NULL_SOURCE)
            TRY(renumber_views(list, views, run->length, run->source));
    return 0;
}

/* Whether the views can keep their numbers, and the result the first `count` buffers. */
static bool is_numbering_shared(const struct buffer_list *list, size_t count) {
    bool is_shared = true;
    for (size_t i = 0; i < list->array_count; i++)
        is_shared &= !list->starts[i] || !count_data_buffers(list->arrays[i].array);
    for (size_t i = 0; i < count; i++)
        is_shared &= list->keys.firsts[i] == i;
    return is_shared;
}

static int64_t attach_listed_buffers(struct ArrowArray *dst, struct buffer_list *list,
                                     const struct column *column) {
    size_t count = list->keys.count;
    while (count && !list->buffers[count - 1].size)
        count--;
    if (is_numbering_shared(list, count))
        return set_data_buffers(dst, column->call, list->buffers, count);
    TRY(renumber_selection(dst, list, column->selection));
    return set_data_buffers(dst, column->call, list->referenced, list->referenced_count);
}

int64_t simdc_arrow_attach_view_buffers(struct ArrowArray *dst, const struct column *column) {
    struct buffer_list list;
    int64_t status =
        simdc_arrow_list_buffers(&list, column->call, column->sources, column->source_count);
    if (status >= 0)
        status = attach_listed_buffers(dst, &list, column);
    simdc_arrow_free_buffer_list(&list, column->call->memory);
    return status;
}
