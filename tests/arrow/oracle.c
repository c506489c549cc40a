/* Reads Arrow arrays one value at a time. */
#include "arrow/samples.h"

static uint64_t mix_hash(uint64_t hash, uint64_t value) {
    hash = draw_from_stream(&hash) + value;
    return draw_from_stream(&hash);
}

static uint64_t hash_bytes(const void *buffer, size_t start, size_t end) {
    uint64_t hash = 1;
    for (size_t i = start; i < end; i++)
        hash = hash * 1000003 + ((const uint8_t *)buffer)[i] + 1;
    return mix_hash(hash, 0);
}

static uint64_t hash_rows(const struct type *type, const struct ArrowArray *array, size_t start,
                          size_t end) {
    uint64_t hash = 1;
    for (size_t i = start; i < end; i++)
        hash = mix_hash(hash, hash_value(get_type(type->children[0]), array->children[0], i));
    return hash;
}

static size_t load_number(const void *buffer, size_t i, size_t size) {
    return (size_t)load_unsigned((const uint8_t *)buffer + i * size, size);
}

static uint64_t hash_view(const struct ArrowArray *array, size_t slot) {
    const uint8_t *view = (const uint8_t *)array->buffers[1] + slot * 16;
    size_t length = load_number(view, 0, 4);
    if (length <= 12)
        return mix_hash(hash_bytes(view, 4, 16), length);
    size_t buffer = load_number(view, 2, 4);
    size_t start = load_number(view, 3, 4);
    assert_true(buffer < (size_t)array->n_buffers - 3);
    assert_true(start + length <= load_number(array->buffers[array->n_buffers - 1], buffer, 8));
    return mix_hash(hash_bytes(view, 4, 8),
                    hash_bytes(array->buffers[2 + buffer], start, start + length));
}

uint64_t hash_value(const struct type *type, const struct ArrowArray *array, size_t row) {
    assert_true(row < (size_t)array->length);
    size_t slot = (size_t)array->offset + row;
    size_t size = type->size;
    if (type->shape == NULLS || (array->buffers[0] && !get_bit(array->buffers[0], slot)))
        return NULL_HASH;
    if (array->dictionary)
        return mix_hash(1, hash_value(get_type(type->schema.dictionary), array->dictionary,
                                      load_number(array->buffers[1], slot, size)));
    if (type->shape == STRINGS || type->shape == LISTS) {
        size_t start = load_number(array->buffers[1], slot, size);
        size_t end = load_number(array->buffers[1], slot + 1, size);
        return type->shape == LISTS ? hash_rows(type, array, start, end)
                                    : hash_bytes(array->buffers[2], start, end);
    }
    uint64_t hash = 1;
    switch (type->shape) {
    case BOOLEANS: return 1 + get_bit(array->buffers[1], slot);
    case FIXED: return hash_bytes(array->buffers[1], slot * size, (slot + 1) * size);
    case VIEWS: return hash_view(array, slot);
    case FIXED_LISTS: return hash_rows(type, array, slot * size, (slot + 1) * size);
    default:
        for (int64_t i = 0; i < array->n_children; i++)
            hash =
                mix_hash(hash, hash_value(get_type(type->children[i]), array->children[i], slot));
        return hash;
    }
}

void assert_well_formed(const struct type *type, const struct ArrowArray *array) {
    size_t length = (size_t)array->length;
    assert_non_null(array->release);
    assert_int_equal(array->offset, 0);
    assert_int_equal(array->n_children, type->schema.n_children);
    assert_int_equal(!array->dictionary, !type->schema.dictionary);
    size_t nulls = type->shape == NULLS ? length : 0;
    for (size_t i = 0; array->n_buffers && array->buffers[0] && i < length; i++)
        nulls += !get_bit(array->buffers[0], i);
    assert_int_equal(array->null_count, nulls);
    size_t child_length = type->shape == FIXED_LISTS ? length * type->size : length;
    if (type->shape == STRINGS || type->shape == LISTS) {
        assert_int_equal(load_number(array->buffers[1], 0, type->size), 0);
        child_length = 0;
        for (size_t i = 1; i <= length; i++) {
            assert_true(load_number(array->buffers[1], i, type->size) >= child_length);
            child_length = load_number(array->buffers[1], i, type->size);
        }
    }
    for (int64_t i = 0; i < array->n_children; i++) {
        assert_int_equal(array->children[i]->length, child_length);
        assert_well_formed(get_type(type->children[i]), array->children[i]);
    }
}
