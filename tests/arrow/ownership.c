/* What a result borrows, copies and keeps alive. */
#include "arrow/callbacks.h"
#include "arrow/chunks.h"

#include <stdlib.h>

static constexpr size_t ROW_COUNT = 1024;
static constexpr size_t VIEW_BYTES = 16;

static struct type *create_struct_type(struct type *first, struct type *second) {
    struct type *type = create_type("+s", FIELDS, 0);
    type->schema.n_children = 2;
    type->children[0] = &first->schema;
    type->children[1] = &second->schema;
    return type;
}

static struct type *create_dictionary_type(struct type *values) {
    struct type *type = create_type("i", FIXED, 4);
    type->schema.dictionary = &values->schema;
    return type;
}

static struct ArrowArray *create_numbers(size_t length) {
    struct ArrowArray *array = create_array(length, 2, 0);
    int32_t *values = allocate_zeroed(length * sizeof *values);
    for (size_t i = 0; i < length; i++)
        values[i] = (int32_t)i;
    array->buffers[1] = values;
    return array;
}

static struct ArrowArray *create_categories(void) {
    struct ArrowArray *array = create_numbers(ROW_COUNT);
    array->dictionary = create_numbers(ROW_COUNT);
    return array;
}

/* Row i has `length` bytes from offset i % distinct_count * stride of one data buffer. */
static struct ArrowArray *create_views(size_t length, size_t stride, size_t distinct_count) {
    struct ArrowArray *array = create_array(ROW_COUNT, 4, 0);
    int64_t *size = allocate_zeroed(sizeof *size);
    *size = (int64_t)((distinct_count - 1) * stride + length);
    const uint8_t *data = allocate_guarded((size_t)*size);
    uint8_t *views = allocate_zeroed(ROW_COUNT * VIEW_BYTES);
    for (size_t i = 0; i < ROW_COUNT; i++) {
        size_t offset = i % distinct_count * stride;
        store_unsigned(views + i * VIEW_BYTES, 4, length);
        memcpy(views + i * VIEW_BYTES + 4, data + offset, 4);
        store_unsigned(views + i * VIEW_BYTES + 12, 4, offset);
    }
    memcpy(array->buffers, (const void *[]){nullptr, views, data, size}, 4 * sizeof(void *));
    return array;
}

struct table {
    const struct type *type;
    struct ArrowArray *array;
};

/* A column of views and one of categories. */
static struct table create_table(void) {
    free_samples();
    struct table table = {create_struct_type(create_type("vz", VIEWS, VIEW_BYTES),
                                             create_dictionary_type(create_type("i", FIXED, 4))),
                          create_array(ROW_COUNT, 1, 2)};
    table.array->children[0] = create_views(20, 20, ROW_COUNT);
    table.array->children[1] = create_categories();
    return table;
}

static struct ArrowArray keep_all_rows(const struct type *type, const struct ArrowArray *src,
                                       const simdc_arrow_memory *memory) {
    struct ArrowArray dst = {};
    assert_int_equal(simdc_arrow_filter_by(ctx, &dst, &type->schema, src, nullptr, memory),
                     src->length);
    return dst;
}

static void assert_same_rows(const struct type *type, const struct ArrowArray *actual,
                             const struct ArrowArray *expected) {
    assert_int_equal(actual->length, expected->length);
    for (size_t i = 0; i < (size_t)actual->length; i++)
        assert_int_equal(hash_value(type, actual, i), hash_value(type, expected, i));
}

static struct ArrowArray move_child(struct ArrowArray *parent, size_t index) {
    struct ArrowArray child = *parent->children[index];
    parent->children[index]->release = nullptr;
    parent->release(parent);
    return child;
}

static size_t count_data_bytes(const struct ArrowArray *views) {
    const int64_t *sizes = views->buffers[views->n_buffers - 1];
    size_t bytes = 0;
    for (int64_t i = 0; i < views->n_buffers - 3; i++)
        bytes += (size_t)sizes[i];
    return bytes;
}

TEST_ONCE(arrow_child_that_is_moved_out_retains_the_source_only_if_it_borrows) {
    for (size_t index = 0; index < 2; index++) {
        struct table table = create_table();
        table.array->children[1]->dictionary = nullptr;
        table.type->children[1]->dictionary = nullptr;
        struct callbacks callbacks;
        init_callbacks(&callbacks, true);
        struct ArrowArray result = keep_all_rows(table.type, table.array, &callbacks.memory);
        struct ArrowArray child = move_child(&result, index);
        assert_int_equal(callbacks.reference_count, index == 0);
        assert_same_rows(get_type(table.type->children[index]), &child,
                         table.array->children[index]);
        child.release(&child);
        assert_no_leaks(&callbacks);
    }
}

TEST_ONCE(arrow_result_of_a_result_retains_the_first_source_and_nothing_between) {
    struct table table = create_table();
    struct callbacks callbacks;
    init_callbacks(&callbacks, true);
    struct ArrowArray result = keep_all_rows(table.type, table.array, &callbacks.memory);
    const size_t block_count = callbacks.block_count;
    size_t later_reference_count = 0;
    callbacks.memory.owner = &later_reference_count;
    for (size_t i = 0; i < 10'000; i++) {
        struct ArrowArray next = keep_all_rows(table.type, &result, &callbacks.memory);
        result.release(&result);
        result = next;
        assert_int_equal(callbacks.block_count, block_count);
    }
    assert_int_equal(later_reference_count, 0);
    assert_int_equal(callbacks.reference_count, 1);
    assert_ptr_equal(result.children[0]->buffers[2], table.array->children[0]->buffers[2]);
    assert_same_rows(table.type, &result, table.array);
    result.release(&result);
    assert_no_leaks(&callbacks);
}

TEST_ONCE(arrow_result_is_independent_of_an_earlier_result_from_another_pool) {
    for (size_t can_borrow = 0; can_borrow < 2; can_borrow++) {
        struct table table = create_table();
        struct callbacks first;
        struct callbacks second;
        init_callbacks(&first, true);
        init_callbacks(&second, can_borrow);
        struct ArrowArray source = keep_all_rows(table.type, table.array, &first.memory);
        struct ArrowArray result = keep_all_rows(table.type, &source, &second.memory);
        assert_int_equal(second.reference_count, can_borrow);
        source.release(&source);
        assert_no_leaks(&first);
        assert_same_rows(table.type, &result, table.array);
        result.release(&result);
        assert_no_leaks(&second);
    }
}

/* A result that another library has imported. Its export hides whose array that is. */
struct import {
    size_t reference_count;
    struct ArrowArray array;
};

static size_t import_count;

static void retain_import(void *owner) {
    ((struct import *)owner)->reference_count++;
}

static void release_import(void *owner) {
    struct import *import = owner;
    if (--import->reference_count)
        return;
    import->array.release(&import->array);
    free(import);
    import_count--;
}

static struct import *import_result(struct ArrowArray result) {
    struct import *import = malloc(sizeof *import);
    assert_non_null(import);
    *import = (struct import){1, result};
    import_count++;
    return import;
}

/* Replaces an import by that of a result which may borrow from it. */
static struct import *filter_import(const struct type *type, struct import *import) {
    struct ArrowArray exported = import->array;
    struct ArrowArray dictionary = exported.dictionary ? *exported.dictionary : exported;
    exported.release = dictionary.release = reject_array_release;
    exported.dictionary = exported.dictionary ? &dictionary : nullptr;
    simdc_arrow_memory memory = {
        .retain = retain_import, .release = release_import, .owner = import};
    struct import *next = import_result(keep_all_rows(type, &exported, &memory));
    release_import(import);
    return next;
}

TEST_ONCE(arrow_views_that_pass_through_another_library_retain_few_generations) {
    free_samples();
    const struct type *type = create_type("vz", VIEWS, VIEW_BYTES);
    const struct ArrowArray *source = create_views(20, 20, ROW_COUNT);
    struct import *import = import_result(keep_all_rows(type, source, nullptr));
    for (size_t i = 1; i < 20; i++) {
        import = filter_import(type, import);
        assert_int_equal(import_count, 1 + i % 4);
    }
    assert_same_rows(type, &import->array, source);
    release_import(import);
    assert_int_equal(import_count, 0);
}

/* Recursion would need more than 8 MiB of stack. */
TEST_ONCE(arrow_releases_a_chain_of_any_length) {
    constexpr size_t CHAIN_LENGTH = 100'000;
    free_samples();
    const struct type *type = create_dictionary_type(create_type("i", FIXED, 4));
    struct ArrowArray *source = create_categories();
    source->length = source->dictionary->length = 1;
    struct import *import = import_result(keep_all_rows(type, source, nullptr));
    while (import_count < CHAIN_LENGTH) {
        size_t previous_count = import_count;
        import = filter_import(type, import);
        assert_int_equal(import_count, previous_count + 1);
    }
    release_import(import);
    assert_int_equal(import_count, 0);
}

TEST_ONCE(arrow_one_row_of_a_wide_table_retains_nothing) {
    struct table table = create_table();
    table.array->children[0] = create_views(200, 200, ROW_COUNT);
    struct callbacks callbacks;
    init_callbacks(&callbacks, true);
    struct ArrowArray result;
    assert_int_equal(simdc_arrow_take_chunks(ctx, &result, 1, &table.type->schema,
                                             (const struct ArrowArray *[]){table.array}, 1,
                                             &(simdc_index){(uint8_t[]){7}, SIMDC_U8},
                                             &callbacks.memory),
                     1);
    assert_int_equal(callbacks.reference_count, 0);
    assert_int_equal(count_data_bytes(result.children[0]), 200);
    assert_int_equal(hash_value(table.type, &result, 0), hash_value(table.type, table.array, 7));
    result.release(&result);
    assert_no_leaks(&callbacks);
}

TEST_ONCE(arrow_copies_shared_bytes_once) {
    static const struct {
        size_t length, stride, distinct_count, expected_bytes;
    } cases[] = {
        {2000, 2000, 2, 4000},                      /* equal views that fill their buffer */
        {2000, 1, ROW_COUNT, 2000 + ROW_COUNT - 1}, /* overlapping views */
        {100, 200'000, 2, 200},                     /* equal views of a far larger buffer */
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        free_samples();
        const struct type *type = create_type("vz", VIEWS, VIEW_BYTES);
        const struct ArrowArray *source =
            create_views(cases[i].length, cases[i].stride, cases[i].distinct_count);
        struct ArrowArray result = keep_all_rows(type, source, nullptr);
        assert_int_equal(count_data_bytes(&result), cases[i].expected_bytes);
        assert_same_rows(type, &result, source);
        result.release(&result);
    }
}

/* A producer's release callback. `private_data` is the count of its arrays that are unreleased. */
static void release_counted(struct ArrowArray *array) {
    for (int64_t i = 0; i <= array->n_children; i++) {
        struct ArrowArray *part = i < array->n_children ? array->children[i] : array->dictionary;
        if (part && part->release)
            part->release(part);
    }
    --*(size_t *)array->private_data;
    array->release = nullptr;
}

static void count_arrays(struct ArrowArray *array, size_t *unreleased_count) {
    array->release = release_counted;
    array->private_data = unreleased_count;
    ++*unreleased_count;
    for (int64_t i = 0; i < array->n_children; i++)
        count_arrays(array->children[i], unreleased_count);
    if (array->dictionary)
        count_arrays(array->dictionary, unreleased_count);
}

TEST_ONCE(arrow_result_of_an_adopted_table_retains_only_what_it_borrows) {
    int64_t status = SIMDC_ENOMEM;
    for (size_t failing_allocation = 1; status < 0; failing_allocation++) {
        struct table table = create_table();
        size_t unreleased_count = 0;
        count_arrays(table.array, &unreleased_count);
        struct callbacks callbacks;
        init_callbacks(&callbacks, true);
        callbacks.failing_allocation = failing_allocation;
        status = simdc_arrow_adopt(table.array, &table.type->schema, &callbacks.memory);
        if (status >= 0) {
            callbacks.failing_allocation = 0;
            struct ArrowArray result = keep_all_rows(table.type, table.array, &callbacks.memory);
            assert_same_rows(table.type, &result, table.array);
            table.array->release(table.array);
            assert_int_equal(unreleased_count, 2); /* the views and the dictionary */
            assert_int_equal(simdc_arrow_copy_external_dictionaries(&result, 1, &table.type->schema,
                                                                    &callbacks.memory),
                             0);
            assert_int_equal(unreleased_count, 1);
            result.release(&result);
        }
        assert_true(status >= 0 || status == SIMDC_ENOMEM);
        assert_int_equal(unreleased_count, 0);
        assert_no_leaks(&callbacks);
    }
}
