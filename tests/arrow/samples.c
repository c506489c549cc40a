#include "arrow/samples.h"

#include <stdlib.h>

/* Guarded arrays are limited, so later buffers come from malloc, which a sanitizer watches. */
static constexpr size_t MAX_SAMPLES = 4096;
static constexpr size_t MAX_GUARDED = 40;

static struct sample {
    void *block;
    size_t buffer_bytes;
    bool is_guarded;
} samples[MAX_SAMPLES];
static size_t sample_count, guarded_count;

static void *record_sample(struct sample sample) {
    assert_true(sample.block && sample_count < MAX_SAMPLES);
    samples[sample_count++] = sample;
    return sample.block;
}

static void *create_zeroed(size_t bytes) {
    return record_sample((struct sample){calloc(1, bytes + 1)});
}

static uint8_t *create_buffer(size_t bytes) {
    if (guarded_count++ < MAX_GUARDED)
        return record_sample((struct sample){allocate_guarded(bytes), bytes, true});
    uint8_t *buffer = record_sample((struct sample){malloc(bytes ? bytes : 1), bytes});
    fill_random_bytes(buffer, bytes);
    return buffer;
}

void clobber_samples(void) {
    for (size_t i = 0; i < sample_count; i++)
        memset(samples[i].block, 0xDD, samples[i].buffer_bytes);
}

void free_samples(void) {
    for (guarded_count = 0; sample_count; sample_count--)
        if (!samples[sample_count - 1].is_guarded)
            free(samples[sample_count - 1].block);
}

static void reject_schema_release(struct ArrowSchema *schema) {
    fail_msg("the schema %s belongs to the caller", schema->format);
}

void reject_array_release(struct ArrowArray *array) {
    fail_msg("the array at %p belongs to the caller", (void *)array);
}

struct type *create_type(const char *format, enum shape shape, size_t size) {
    struct type *type = create_zeroed(sizeof *type);
    *type = (struct type){
        {format, .children = type->children, .release = reject_schema_release}, shape, size};
    return type;
}

static struct type *draw_nested_type(size_t depth, bool is_entry) {
    static const struct {
        const char *format;
        enum shape shape;
        size_t size;
    } kinds[] = {
        {"c", FIXED, 1},          {"S", FIXED, 2},
        {"i", FIXED, 4},          {"L", FIXED, 8},
        {"e", FIXED, 2},          {"g", FIXED, 8},
        {"tdD", FIXED, 4},        {"tsu:UTC", FIXED, 8},
        {"tin", FIXED, 16},       {"d:15,2", FIXED, 16},
        {"d:9,-3,32", FIXED, 4},  {"d:70,0,256", FIXED, 32},
        {"w:0", FIXED, 0},        {"w:3", FIXED, 3},
        {"w:70", FIXED, 70},      {"n", NULLS},
        {"b", BOOLEANS},          {"b", BOOLEANS},
        {"u", STRINGS, 4},        {"z", STRINGS, 4},
        {"U", STRINGS, 8},        {"Z", STRINGS, 8},
        {"vu", VIEWS, 16},        {"vz", VIEWS, 16},
        {"+l", LISTS, 4},         {"+L", LISTS, 8},
        {"+m", LISTS, 4},         {"+w:0", FIXED_LISTS, 0},
        {"+w:2", FIXED_LISTS, 2}, {"+s", FIELDS},
        {"+s", FIELDS},           {"+s", FIELDS},
    };
    enum { INTEGERS = 4, LEAVES = 24, ALL = sizeof kinds / sizeof *kinds };
    bool has_dictionary = depth && !is_entry && draw_one_in(6);
    size_t kind = is_entry ? ALL - 1 : draw_below(has_dictionary ? INTEGERS : depth ? ALL : LEAVES);
    struct type *type = create_type(kinds[kind].format, kinds[kind].shape, kinds[kind].size);
    size_t children = type->shape != FIELDS ? kind >= LEAVES
                      : is_entry            ? 2
                                            : draw_below(MAX_FIELDS + 1);
    size_t child_depth = depth ? depth - 1 : 0;
    type->schema.n_children = (int64_t)children;
    for (size_t i = 0; i < children; i++)
        type->children[i] =
            &draw_nested_type(child_depth, !strcmp(kinds[kind].format, "+m"))->schema;
    if (has_dictionary)
        type->schema.dictionary = &draw_nested_type(child_depth, false)->schema;
    return type;
}

struct type *draw_arrow_type(void) {
    return draw_nested_type(3, false);
}

struct ArrowArray *create_array(size_t length, size_t buffers, size_t children) {
    struct ArrowArray *array = create_zeroed(sizeof *array);
    *array = (struct ArrowArray){.length = (int64_t)length,
                                 .n_buffers = (int64_t)buffers,
                                 .n_children = (int64_t)children,
                                 .buffers = create_zeroed(buffers * sizeof(void *)),
                                 .children = create_zeroed(children * sizeof(void *)),
                                 .release = reject_array_release};
    return array;
}

static bool is_valid(const struct ArrowArray *array, size_t slot) {
    return !array->buffers[0] || get_bit(array->buffers[0], slot);
}

static void add_validity(struct ArrowArray *array, size_t slots) {
    array->null_count = draw_one_in(2) ? -1 : 0;
    if (draw_one_in(2))
        return;
    uint8_t *bits = create_buffer((slots + 7) / 8);
    if (draw_one_in(4))
        memset(bits, 0xFF, (slots + 7) / 8);
    array->buffers[0] = bits;
    for (size_t i = (size_t)array->offset; i < slots && array->null_count >= 0; i++)
        array->null_count += !get_bit(bits, i);
}

/* Returns the last offset. Sometimes only the last quarter is long, which defeats the estimate. */
static size_t add_offsets(struct ArrowArray *array, size_t slots, size_t size, size_t max_length) {
    uint8_t *offsets = create_buffer((slots + 1) * size);
    array->buffers[1] = offsets;
    uint64_t stream = draw_u64();
    size_t first_long_slot = draw_one_in(3) ? slots - slots / 4 : 0;
    size_t end = draw_below(5);
    for (size_t i = 0; i < slots; i++) {
        store_unsigned(offsets + i * size, size, end);
        end += draw_from_stream(&stream) % (i < first_long_slot ? 2 : max_length + 1);
    }
    store_unsigned(offsets + slots * size, size, end);
    return end;
}

static void add_views(struct ArrowArray *array, size_t slots) {
    constexpr size_t DATA_BYTES = 200;
    size_t buffers = (size_t)array->n_buffers - 3;
    uint8_t *views = create_buffer(slots * 16);
    uint8_t *sizes = create_buffer(buffers * 8);
    array->buffers[1] = views;
    array->buffers[2 + buffers] = sizes;
    for (size_t i = 0; i < buffers; i++) {
        array->buffers[2 + i] = create_buffer(DATA_BYTES + i);
        store_unsigned(sizes + i * 8, 8, DATA_BYTES + i);
    }
    uint64_t stream = draw_u64();
    for (size_t i = 0; i < slots; i++) {
        if (!is_valid(array, i))
            continue;
        uint8_t *view = views + i * 16;
        size_t length = draw_from_stream(&stream) % (buffers ? 40 : 13);
        store_unsigned(view, 4, length);
        if (length <= 12) {
            memset(view + 4 + length, 0, 12 - length);
            continue;
        }
        size_t buffer = draw_from_stream(&stream) % buffers;
        size_t offset = draw_from_stream(&stream) % (DATA_BYTES + buffer - length + 1);
        memcpy(view + 4, (const uint8_t *)array->buffers[2 + buffer] + offset, 4);
        store_unsigned(view + 8, 4, buffer);
        store_unsigned(view + 12, 4, offset);
    }
}

static void add_dictionary(struct ArrowArray *array, const struct type *type, size_t slots) {
    size_t entries = 1 + draw_below(30);
    array->dictionary = draw_array(get_type(type->schema.dictionary), entries);
    uint8_t *indices = (uint8_t *)array->buffers[1];
    for (size_t i = 0; i < slots; i++)
        if (is_valid(array, i))
            store_unsigned(indices + i * type->size, type->size, indices[i * type->size] % entries);
}

struct ArrowArray *draw_array(const struct type *type, size_t length) {
    static const size_t buffers[] = {[BOOLEANS] = 2, [FIXED] = 2,       [STRINGS] = 3, [VIEWS] = 3,
                                     [LISTS] = 2,    [FIXED_LISTS] = 1, [FIELDS] = 1};
    size_t data_buffers = type->shape == VIEWS ? draw_below(3) : 0;
    struct ArrowArray *array =
        create_array(length, buffers[type->shape] + data_buffers, (size_t)type->schema.n_children);
    array->offset = draw_one_in(2) ? 0 : (int64_t)draw_below(20);
    size_t slots = (size_t)array->offset + length;
    size_t child_length = type->shape == FIXED_LISTS ? slots * type->size : slots;
    if (type->shape != NULLS)
        add_validity(array, slots);
    if (type->shape == BOOLEANS || type->shape == FIXED)
        array->buffers[1] =
            create_buffer(type->shape == FIXED ? slots * type->size : (slots + 7) / 8);
    if (type->shape == STRINGS)
        array->buffers[2] =
            create_buffer(add_offsets(array, slots, type->size, draw_one_in(2) ? 9 : 90));
    if (type->shape == VIEWS)
        add_views(array, slots);
    if (type->shape == LISTS)
        child_length = add_offsets(array, slots, type->size, slots < 20 ? 80 : 3);
    for (int64_t i = 0; i < array->n_children; i++)
        array->children[i] = draw_array(get_type(type->children[i]), child_length + draw_one_in(2));
    if (type->schema.dictionary)
        add_dictionary(array, type, slots);
    if (!slots && draw_one_in(2))
        memset(array->buffers, 0, (buffers[type->shape] - (type->shape == VIEWS)) * sizeof(void *));
    return array;
}
