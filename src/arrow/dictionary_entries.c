/* Finds the equal entries of dictionaries. The key of a flat entry is its bytes. For a nested one,
 * each child value is first replaced by the number of the first value that equals it, and the key
 * is those numbers. */
#include "arrow/dictionary.h"
#include "arrow/views.h"

static int64_t get_offset_range(size_t *start, const struct slice *slice, size_t row,
                                struct layout layout) {
    int64_t limit = simdc_arrow_get_offset_limit(slice, layout);
    TRY(limit);
    const uint8_t *offsets = get_values(slice, layout.size) + row * layout.size;
    uint64_t first = load_lane(offsets, layout.size);
    uint64_t end = load_lane(offsets + layout.size, layout.size);
    *start = (size_t)first;
    return first > end || end > (uint64_t)limit ? SIMDC_ERANGE : (int64_t)(end - first);
}

static int64_t read_flat_key(struct key *key, const struct slice *slice, size_t row,
                             struct layout layout) {
    static constexpr uint8_t booleans[] = {false, true};
    const void *const *buffers = slice->array->buffers;
    if (layout.kind == LAYOUT_BITS) {
        *key = (struct key){&booleans[is_bit_set(buffers[VALUES], slice->first + row)], 1};
        return 0;
    }
    if (layout.kind == LAYOUT_STRINGS) {
        size_t start = 0;
        int64_t length = get_offset_range(&start, slice, row, layout);
        *key = length > 0 ? (struct key){(const uint8_t *)buffers[DATA] + start, (size_t)length}
                          : (struct key){};
        return length;
    }
    *key = layout.size
               ? (struct key){get_values(slice, layout.size) + row * layout.size, layout.size}
               : (struct key){};
    return layout.kind == LAYOUT_VIEWS ? resolve_view(key, slice->array, key->bytes) : 0;
}

/* `numbers` has `stride` numbers for each value of the slice's children, or of its dictionary. */
static int64_t read_nested_key(struct key *key, const struct slice *slice, size_t row,
                               struct layout layout, const size_t *numbers, size_t stride) {
    size_t start = row * stride;
    int64_t length = (int64_t)stride;
    if (layout.kind == LAYOUT_FIXED_LIST) {
        start = row * layout.size;
        length = (int64_t)layout.size;
    } else if (layout.kind == LAYOUT_LIST) {
        length = get_offset_range(&start, slice, row, layout);
    } else if (layout.kind == LAYOUT_FIXED) {
        size_t entry_count = (size_t)slice->array->dictionary->length;
        int64_t entry = load_dictionary_index(get_values(slice, layout.size) + row * layout.size,
                                              layout, entry_count);
        TRY(entry);
        start = (size_t)entry;
        length = entry_count != 0;
    }
    TRY(length);
    *key = (struct key){numbers + start, (size_t)length * sizeof *numbers};
    return 0;
}

/* The values of the children, or of the dictionaries, of a list of entries. */
struct child_values {
    struct slice *arrays;
    size_t *numbers; /* row-major, with `stride` fields in a row */
    size_t stride;
};

static int64_t number_child_values(struct child_values *children, const struct entry_list *entries,
                                   struct layout layout, size_t field) {
    const struct ArrowSchema *schema = entries->schema;
    for (size_t i = 0; i < entries->array_count; i++) {
        const struct slice *parent = &entries->arrays[i];
        children->arrays[i] = schema->dictionary ? make_slice(parent->array->dictionary)
                                                 : get_child_slice(parent, layout, field);
        children->arrays[i].length = parent->length ? children->arrays[i].length : 0;
    }
    struct entry_list values = {entries->memory,
                                schema->dictionary ? schema->dictionary : schema->children[field],
                                children->arrays, entries->array_count};
    struct key_list equal;
    int64_t status = simdc_arrow_find_equal_entries(&equal, &values);
    if (status >= 0 && !children->numbers) {
        children->numbers =
            simdc_arrow_allocate(entries->memory, equal.count, children->stride * sizeof(size_t));
        status = children->numbers ? 0 : SIMDC_ENOMEM;
    }
    for (size_t i = 0; status >= 0 && i < equal.count; i++)
        children->numbers[i * children->stride + field] = equal.firsts[i];
    simdc_arrow_free(entries->memory, equal.keys);
    return status;
}

static int64_t read_keys(struct key *key, const struct entry_list *entries,
                         struct child_values *children) {
    struct layout layout = simdc_arrow_parse_format(entries->schema->format);
    for (size_t field = 0; field < children->stride; field++)
        TRY(number_child_values(children, entries, layout, field));
    size_t child_start = 0;
    for (size_t i = 0; i < entries->array_count; i++) {
        const struct slice *slice = &entries->arrays[i];
        const uint8_t *validity = get_validity(slice->array);
        for (size_t row = 0; row < slice->length; row++, key++) {
            if (layout.kind == LAYOUT_NULL ||
                (validity && !is_bit_set(validity, slice->first + row)))
                *key = NULL_KEY;
            else if (children->stride)
                TRY(read_nested_key(key, slice, row, layout, children->numbers + child_start,
                                    children->stride));
            else
                TRY(read_flat_key(key, slice, row, layout));
        }
        child_start += children->stride ? children->arrays[i].length * children->stride : 0;
    }
    return 0;
}

int64_t simdc_arrow_find_equal_entries(struct key_list *equal, const struct entry_list *entries) {
    const struct ArrowSchema *schema = entries->schema;
    TRY(simdc_arrow_allocate_keys(equal, entries->memory, count_entries(entries)));
    struct child_values children = {
        .arrays = simdc_arrow_allocate(entries->memory, entries->array_count, sizeof(struct slice)),
        .stride = schema->dictionary ? 1 : (size_t)schema->n_children};
    int64_t status = children.arrays ? read_keys(equal->keys, entries, &children) : SIMDC_ENOMEM;
    if (status >= 0)
        simdc_arrow_find_duplicates(equal);
    simdc_arrow_free(entries->memory, children.arrays);
    simdc_arrow_free(entries->memory, children.numbers);
    return status;
}
