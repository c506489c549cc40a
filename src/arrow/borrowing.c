#include "arrow/borrowing.h"

#include "arrow/column.h"
#include "arrow/dictionary.h"
#include "arrow/views.h"

/* A result borrows unless that retains over this many other bytes for each one that it needs. */
static constexpr size_t MAX_RETAINED_RATIO = 32;

/* The most earlier results that one may retain through another library. */
static constexpr size_t MAX_GENERATION = 3;

static size_t measure_data_buffers(const struct ArrowArray *array) {
    size_t bytes = 0;
    for (size_t i = 0; i < count_data_buffers(array); i++)
        bytes = add_saturating(bytes, get_data_buffer_size(array, i));
    return bytes;
}

static size_t measure_string_data(const struct slice *slice, struct layout layout) {
    int64_t end = simdc_arrow_get_offset_limit(slice, layout);
    uint64_t start = end > 0 ? load_lane(get_values(slice, layout.size), layout.size) : 0;
    return end > 0 && start < (uint64_t)end ? (size_t)((uint64_t)end - start) : 0;
}

/* Adds a slice to the estimates of `total`, except for the data buffers and dictionaries that it
 * shares with `previous`, which may be nullptr. */
static void measure_slice(struct owner *total, const struct ArrowSchema *schema, struct slice slice,
                          const struct ArrowArray *previous) {
    const struct ArrowArray *array = slice.array;
    struct layout layout = simdc_arrow_parse_format(schema->format);
    size_t bytes = layout.kind == LAYOUT_BITS         ? slice.length / 8
                   : layout.kind == LAYOUT_FIXED_LIST ? 0
                                                      : slice.length * layout.size;
    if (layout.kind == LAYOUT_STRINGS)
        bytes += measure_string_data(&slice, layout);
    if (layout.kind == LAYOUT_VIEWS && count_data_buffers(array)) {
        total->generation = max_size(total->generation, simdc_arrow_get_next_generation(array));
        if (!previous || previous->buffers[DATA] != array->buffers[DATA])
            bytes = add_saturating(bytes, measure_data_buffers(array));
    }
    total->retained_bytes = add_saturating(total->retained_bytes, bytes);
    for (size_t i = 0; i < (size_t)array->n_children; i++)
        measure_slice(total, schema->children[i], get_child_slice(&slice, layout, i),
                      previous ? previous->children[i] : nullptr);
    if (array->dictionary &&
        !(previous &&
          simdc_arrow_is_same_array(array->dictionary, previous->dictionary, schema->dictionary)))
        measure_slice(total, schema->dictionary, make_slice(array->dictionary), nullptr);
}

void simdc_arrow_measure_source(struct owner *owner, const struct ArrowSchema *schema,
                                const struct slice *chunks, size_t chunk_count) {
    for (size_t i = 0; i < chunk_count; i++)
        measure_slice(owner, schema, chunks[i], i ? chunks[i - 1].array : nullptr);
}

/* The maxima over the owners of some arrays. */
struct retention {
    size_t bytes, generation;
    bool is_external;
};

static void add_retention(struct retention *retention, const struct call *call,
                          const struct ArrowArray *array) {
    for (size_t i = 0; i < (size_t)array->n_buffers; i++) {
        const struct owner *owner = simdc_arrow_get_owner(call, array, i);
        if (owner)
            *retention = (struct retention){max_size(retention->bytes, owner->retained_bytes),
                                            max_size(retention->generation, owner->generation),
                                            retention->is_external || owner->finalizer.function};
    }
    for (int64_t i = 0; i < array->n_children; i++)
        add_retention(retention, call, array->children[i]);
    if (array->dictionary)
        add_retention(retention, call, array->dictionary);
}

static bool should_copy(size_t needed_bytes, struct retention retention) {
    size_t other_bytes = retention.bytes - min_size(needed_bytes, retention.bytes);
    return retention.generation > MAX_GENERATION || needed_bytes < other_bytes / MAX_RETAINED_RATIO;
}

/* Sums the lengths of the long values, and stops early once that exceeds `limit`. */
static size_t sum_long_views(const struct buffer_list *list, size_t limit) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < list->array_count; i++) {
        const struct ArrowArray *array = list->arrays[i].array;
        const uint8_t *views = array->buffers[VALUES];
        const uint8_t *validity = get_validity(array);
        for (size_t row = 0; row < (size_t)array->length && bytes <= limit; row++) {
            uint32_t length = load_view_field(views + row * VIEW_BYTES, VIEW_LENGTH);
            bool is_counted =
                (length > MAX_INLINE_LENGTH) & (!validity || is_bit_set(validity, row));
            bytes += length & -(uint32_t)is_counted;
        }
    }
    return bytes <= limit ? (size_t)bytes : limit + 1;
}

/* Returns a boolean or an error. */
static int64_t should_copy_views(const struct buffer_list *list, const struct call *call) {
    struct key_list owners;
    TRY(simdc_arrow_allocate_keys(&owners, call->memory, list->keys.count));
    for (size_t i = 0; i < owners.count; i++)
        owners.keys[i] = (struct key){&list->buffers[i].owner, sizeof(struct owner *)};
    simdc_arrow_find_duplicates(&owners);
    size_t buffer_bytes = 0;
    struct retention retention = {};
    for (size_t i = 0; i < owners.count; i++) {
        const struct data_buffer *buffer = &list->buffers[i];
        if (list->keys.firsts[i] != i || !buffer->owner)
            continue;
        buffer_bytes = add_saturating(buffer_bytes, buffer->size);
        if (owners.firsts[i] == i)
            retention.bytes = add_saturating(retention.bytes, buffer->owner->retained_bytes);
    }
    simdc_arrow_free(call->memory, owners.keys);
    size_t view_bytes = 0;
    for (size_t i = 0; i < list->array_count; i++) {
        add_retention(&retention, call, list->arrays[i].array);
        view_bytes += list->arrays[i].length * VIEW_BYTES;
    }
    /* Small buffers are cheap to copy whole, so they are copied for twice as many rows. */
    if (should_copy(view_bytes / 2 + buffer_bytes, retention))
        return true;
    size_t limit = retention.bytes / MAX_RETAINED_RATIO;
    size_t value_bytes = sum_long_views(list, limit - min_size(view_bytes, limit));
    return !value_bytes || should_copy(view_bytes + value_bytes, retention);
}

/* The same array in each chunk of a result. */
struct result_column {
    const struct call *call;
    enum copy_policy policy;
    const struct ArrowSchema *schema;
    const struct slice *chunks;
    size_t chunk_count;
};

static int64_t retain_or_copy_views(const struct result_column *column) {
    struct buffer_list list;
    int64_t status =
        simdc_arrow_list_buffers(&list, column->call, column->chunks, column->chunk_count);
    if (status >= 0 && list.keys.count)
        status = column->policy == COPY_ALL ? true : should_copy_views(&list, column->call);
    if (status > 0)
        status = simdc_arrow_copy_view_data(&list, column->call);
    simdc_arrow_free_buffer_list(&list, column->call->memory);
    return status;
}

static bool should_copy_dictionary(const struct result_column *column,
                                   const struct ArrowArray *dictionary) {
    struct retention retention = {};
    add_retention(&retention, column->call, dictionary);
    if (column->policy != COPY_IF_SMALL)
        return column->policy == COPY_ALL || retention.is_external;
    struct owner needed = {};
    measure_slice(&needed, column->schema->dictionary, make_slice(dictionary), nullptr);
    return should_copy(needed.retained_bytes, retention);
}

static int64_t copy_array(struct ArrowArray *dst, const struct call *call,
                          const struct ArrowSchema *schema, const struct ArrowArray *src) {
    struct slice source = make_slice(src);
    struct selection all_rows = {BY_RUNS, source.length, .runs = &(struct run){0, 0, source.length},
                                 .run_count = source.length != 0};
    struct column column = make_column(call, schema, &source, 1, &all_rows);
    TRY(simdc_arrow_select_rows(dst, &column));
    return simdc_arrow_retain_or_copy(dst, 1, call, schema, COPY_ALL);
}

/* `first` is the first chunk whose dictionary was the same, and has already been decided. */
static int64_t retain_or_copy_dictionary(const struct result_column *column, size_t index,
                                         size_t first) {
    const struct ArrowSchema *schema = column->schema->dictionary;
    struct ArrowArray *dictionary = column->chunks[index].array->dictionary;
    if (!simdc_arrow_is_borrowed(dictionary))
        return simdc_arrow_retain_or_copy(dictionary, 1, column->call, schema, column->policy);
    if (first == index && !should_copy_dictionary(column, dictionary))
        return 0;
    struct ArrowArray original = *dictionary;
    dictionary->release = nullptr;
    int64_t status = first == index
                         ? copy_array(dictionary, column->call, schema, &original)
                         : simdc_arrow_borrow_array(dictionary, column->call,
                                                    column->chunks[first].array->dictionary);
    release_array(&original);
    return status;
}

static int64_t retain_or_copy_dictionaries(const struct result_column *column) {
    size_t *firsts = simdc_arrow_find_same_dictionaries(column->call->memory, column->schema,
                                                        column->chunks, column->chunk_count);
    int64_t status = firsts ? 0 : SIMDC_ENOMEM;
    for (size_t i = 0; status >= 0 && i < column->chunk_count; i++)
        status = retain_or_copy_dictionary(column, i, firsts[i]);
    simdc_arrow_free(column->call->memory, firsts);
    return status;
}

static bool has_views(const struct ArrowSchema *schema) {
    return *schema->format == 'v';
}

static int64_t retain_or_copy_column(const struct result_column *column) {
    const struct ArrowSchema *schema = column->schema;
    if (schema->dictionary)
        return retain_or_copy_dictionaries(column);
    if (has_views(schema))
        return column->policy == COPY_EXTERNAL_DICTIONARIES ? 0 : retain_or_copy_views(column);
    if (!schema->n_children)
        return 0;
    const simdc_arrow_memory *memory = column->call->memory;
    struct slice *chunks = simdc_arrow_allocate(memory, column->chunk_count, sizeof *chunks);
    int64_t status = chunks ? 0 : SIMDC_ENOMEM;
    for (int64_t field = 0; status >= 0 && field < schema->n_children; field++) {
        for (size_t i = 0; i < column->chunk_count; i++)
            chunks[i] = make_slice(column->chunks[i].array->children[field]);
        status = retain_or_copy_column(&(struct result_column){
            column->call, column->policy, schema->children[field], chunks, column->chunk_count});
    }
    simdc_arrow_free(memory, chunks);
    return status;
}

/* Every column is marked, since a consumer's buffers of one column retain the others too. */
static int64_t mark_generation(struct ArrowArray *array, const struct call *call,
                               const struct ArrowSchema *schema, size_t generation) {
    for (int64_t i = 0; i < array->n_children; i++)
        TRY(mark_generation(array->children[i], call, schema->children[i], generation));
    if (!has_views(schema) || !count_data_buffers(array))
        return 0;
    size_t empty_count = simdc_arrow_get_next_generation(array) - 1;
    size_t missing_count = generation - min_size(empty_count, generation);
    return simdc_arrow_resize_data_buffers(array, call, count_data_buffers(array) + missing_count);
}

int64_t simdc_arrow_retain_or_copy(struct ArrowArray *results, size_t count,
                                   const struct call *call, const struct ArrowSchema *schema,
                                   enum copy_policy policy) {
    struct slice *chunks = simdc_arrow_allocate(call->memory, count, sizeof *chunks);
    if (!chunks)
        return SIMDC_ENOMEM;
    for (size_t i = 0; i < count; i++)
        chunks[i] = make_slice(&results[i]);
    int64_t status =
        retain_or_copy_column(&(struct result_column){call, policy, schema, chunks, count});
    simdc_arrow_free(call->memory, chunks);
    for (size_t i = 0; status >= 0 && policy == COPY_IF_SMALL && i < count; i++) {
        struct retention retention = {};
        add_retention(&retention, call, &results[i]);
        if (retention.generation)
            status = mark_generation(&results[i], call, schema, retention.generation);
    }
    return status;
}
