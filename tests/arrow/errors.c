/* What the Arrow functions reject, and the known answers at their limits. */
#include "arrow/callbacks.h"

static int64_t release_result(int64_t result, struct ArrowArray *dst,
                              const struct callbacks *callbacks) {
    assert_int_equal(dst->release != nullptr, result >= 0);
    if (dst->release)
        dst->release(dst);
    assert_no_leaks(callbacks);
    return result;
}

static int64_t copy_array(const struct type *type, const struct ArrowArray *array) {
    struct callbacks callbacks;
    struct ArrowArray dst = {};
    init_callbacks(&callbacks, false);
    return release_result(
        simdc_arrow_filter_by(ctx, &dst, &type->schema, array, nullptr, &callbacks.memory), &dst,
        &callbacks);
}

/* Takes `n` rows from two chunks, which does not go through the vector kernels. */
static int64_t take_rows(const struct type *type, const struct ArrowArray *first,
                         const struct ArrowArray *second, const uint8_t *rows, size_t n) {
    struct callbacks callbacks;
    struct ArrowArray dst = {};
    init_callbacks(&callbacks, false);
    const struct ArrowArray *chunks[] = {first, second};
    simdc_index index = {rows, SIMDC_U8};
    return release_result(simdc_arrow_take_chunks(ctx, &dst, n, &type->schema, chunks,
                                                  second ? 2 : 1, &index, &callbacks.memory),
                          &dst, &callbacks);
}

static struct ArrowArray *wrap_buffers(size_t length, const void *values, const void *data) {
    struct ArrowArray *array = create_array(length, data ? 3 : 2, 0);
    array->buffers[1] = values;
    if (data)
        array->buffers[2] = data;
    return array;
}

static struct type *create_parent_type(const struct type *child, const char *format,
                                       enum shape shape) {
    struct type *parent = create_type(format, shape, 4);
    parent->children[parent->schema.n_children++] = (struct ArrowSchema *)&child->schema;
    return parent;
}

TEST_ONCE(arrow_rejects_other_types) {
    static const char *const formats[] = {
        "",   "+ud:0,1", "+us:0", "+r",  "+vl",  "+vL",     "ii",  "tdDx",          "tsx:",  "tss",
        "w:", "w:-1",    "w:4x",  "+w:", "d:10", "d:9,2,7", "d:,", "w:99999999999", "d:9,2,"};
    free_samples();
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        struct type *type = create_type(formats[i], FIXED, 4);
        assert_int_equal(copy_array(type, draw_array(type, 3)), SIMDC_EUNSUPPORTED);
        type = create_parent_type(type, "+s", FIELDS);
        assert_int_equal(copy_array(type, draw_array(type, 3)), SIMDC_EUNSUPPORTED);
    }
}

TEST_ONCE(arrow_nests_to_its_limit_and_no_further) {
    free_samples();
    struct type *type = create_type("i", FIXED, 4);
    for (size_t depth = 0; depth < SIMDC_MAX_NESTING; depth++)
        type = create_parent_type(type, "+s", FIELDS);
    assert_int_equal(copy_array(type, draw_array(type, 3)), 3);
    type = create_parent_type(type, "+s", FIELDS);
    struct ArrowArray *array = draw_array(type, 3);
    assert_int_equal(copy_array(type, array), SIMDC_EUNSUPPORTED);
    type->children[0] = &type->schema;
    assert_int_equal(copy_array(type, array), SIMDC_EUNSUPPORTED);
}

TEST_ONCE(arrow_rejects_arrays_that_do_not_match) {
    static const int32_t values[] = {1, 2, 3};
    for (size_t fault = 0; fault <= 12; fault++) {
        free_samples();
        struct type *field = create_type("i", FIXED, 4);
        struct type *type = create_parent_type(field, "+s", FIELDS);
        struct ArrowArray *array = create_array(3, 1, 1);
        struct ArrowArray *child = array->children[0] = wrap_buffers(3, values, nullptr);
        switch (fault) {
        case 1: child->release = nullptr; break;
        case 2: field->schema.release = nullptr; break;
        case 3: field->schema.format = nullptr; break;
        case 4: array->offset = 1; break;
        case 5: child->offset = -1; break;
        case 6: array->length = -1; break;
        case 7: child->null_count = 1; break;
        case 8: child->n_buffers = 1; break;
        case 9: child->buffers[1] = nullptr; break;
        case 10: array->n_children = 0; break;
        case 11: array->children[0] = nullptr; break;
        case 12: field->schema.dictionary = &create_type("b", BOOLEANS, 0)->schema; break;
        default: break;
        }
        assert_int_equal(copy_array(type, array), fault ? SIMDC_EINVAL : 3);
        child->offset = INT64_MAX;
        assert_true(copy_array(type, array) < 0);
    }
}

TEST_ONCE(arrow_rejects_bad_arguments) {
    static const int32_t values[] = {2, 0, -1};
    free_samples();
    const struct ArrowSchema *ints = &create_type("i", FIXED, 4)->schema;
    const struct ArrowSchema *dates = &create_type("tdD", FIXED, 4)->schema;
    const struct ArrowSchema *bools = &create_type("b", BOOLEANS, 0)->schema;
    struct ArrowArray *two = wrap_buffers(2, values, nullptr);
    struct ArrowArray *three = wrap_buffers(3, values, nullptr);
    struct ArrowArray dst = {};
    assert_int_equal(simdc_arrow_filter(ctx, &dst, ints, three, bools, two, nullptr), SIMDC_EINVAL);
    assert_int_equal(simdc_arrow_filter(ctx, &dst, ints, two, ints, two, nullptr), SIMDC_EINVAL);
    assert_int_equal(simdc_arrow_filter(ctx, &dst, ints, two, bools, nullptr, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_arrow_filter(ctx, &dst, ints, nullptr, bools, two, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_arrow_filter(ctx, &dst, nullptr, two, bools, two, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_arrow_filter(ctx, nullptr, ints, two, bools, two, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_arrow_filter_by(ctx, two, ints, two, nullptr, nullptr), SIMDC_EOVERLAP);
    assert_int_equal(simdc_arrow_take(ctx, two, ints, three, ints, two, nullptr), SIMDC_EOVERLAP);
    assert_int_equal(simdc_arrow_take(ctx, &dst, ints, three, dates, two, nullptr), SIMDC_EINVAL);
    assert_int_equal(simdc_arrow_take(ctx, &dst, ints, two, ints, two, nullptr), SIMDC_ERANGE);
    assert_int_equal(simdc_arrow_take(ctx, &dst, ints, three, ints, three, nullptr), SIMDC_ERANGE);
    assert_int_equal(simdc_arrow_take_chunks(ctx, &dst, 0, ints, nullptr, 0, nullptr, nullptr),
                     SIMDC_EINVAL);
    for (size_t fault = 0; fault < 3; fault++) {
        struct callbacks callbacks;
        init_callbacks(&callbacks, true);
        callbacks.memory.deallocate = fault == 0 ? nullptr : callbacks.memory.deallocate;
        callbacks.memory.retain = fault == 1 ? nullptr : callbacks.memory.retain;
        callbacks.memory.reserved = fault == 2;
        assert_int_equal(simdc_arrow_filter_by(ctx, &dst, ints, two, nullptr, &callbacks.memory),
                         SIMDC_EINVAL);
    }
    assert_null(dst.release);
}

TEST_ONCE(arrow_rejects_offsets_and_views_that_point_outside) {
    static const int32_t invalid_offsets[][4] = {
        {0, 3, 2, 5}, {-1, 0, 1, 5}, {0, 9, 9, 5}, {0, 1, 2, -5}};
    static const uint8_t rows[] = {0, 1, 2};
    free_samples();
    struct type *strings = create_type("u", STRINGS, 4);
    struct type *lists = create_parent_type(create_type("c", FIXED, 1), "+l", LISTS);
    for (size_t i = 0; i < sizeof invalid_offsets / sizeof *invalid_offsets; i++) {
        struct ArrowArray *text = wrap_buffers(3, invalid_offsets[i], allocate_at_page_end(5));
        assert_int_equal(copy_array(strings, text), SIMDC_ERANGE);
        assert_int_equal(take_rows(strings, text, text, rows, 3), SIMDC_ERANGE);
        struct ArrowArray *list = create_array(3, 2, 1);
        list->buffers[1] = invalid_offsets[i];
        list->children[0] = wrap_buffers(5, allocate_at_page_end(5), nullptr);
        assert_int_equal(copy_array(lists, list), SIMDC_ERANGE);
    }
    static const int32_t views[][4] = {
        {13, 0, 0, 7}, {13, 0, 0, 8}, {13, 0, 1, 0}, {-1}, {13, 0, 0, -1}};
    static const int64_t size = 20;
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        struct ArrowArray *array = create_array(1, 4, 0);
        memcpy(array->buffers,
               (const void *[]){nullptr, views[i], allocate_at_page_end(size), &size},
               4 * sizeof(void *));
        assert_int_equal(copy_array(create_type("vu", VIEWS, 16), array), i ? SIMDC_ERANGE : 1);
    }
}

TEST_ONCE(arrow_results_too_long_for_their_offsets_overflow) {
    static const int32_t offsets[] = {0, 1 << 20};
    static const uint8_t zeros[2048];
    free_samples();
    struct type *strings = create_type("z", STRINGS, 4);
    struct ArrowArray *text = wrap_buffers(1, offsets, allocate_zeroed(1 << 20));
    assert_int_equal(take_rows(strings, text, nullptr, zeros, 2048), SIMDC_EOVERFLOW);
    assert_int_equal(take_rows(strings, text, text, zeros, 2048), SIMDC_EOVERFLOW);
    struct type *lists = create_parent_type(create_type("n", NULLS, 0), "+l", LISTS);
    struct ArrowArray *list = create_array(1, 2, 1);
    list->buffers[1] = offsets;
    list->children[0] = create_array(1 << 20, 0, 0);
    assert_int_equal(take_rows(lists, list, nullptr, zeros, 2047), 2047);
    assert_int_equal(take_rows(lists, list, nullptr, zeros, 2048), SIMDC_EOVERFLOW);
}

TEST_ONCE(arrow_unifies_equal_dictionary_entries) {
    static const uint8_t rows[] = {0, 1};
    static const int8_t codes[] = {99, 100};
    int32_t numbers[200];
    for (int32_t i = 0; i < 200; i++)
        numbers[i] = i;
    free_samples();
    struct type *type = create_type("c", FIXED, 1);
    type->schema.dictionary = &create_type("i", FIXED, 4)->schema;
    struct ArrowArray *first = wrap_buffers(1, codes, nullptr);
    struct ArrowArray *second = wrap_buffers(1, codes, nullptr);
    first->dictionary = wrap_buffers(100, numbers, nullptr);
    second->dictionary = wrap_buffers(100, numbers + 28, nullptr);
    assert_int_equal(take_rows(type, first, second, rows, 2), 2);
    second->offset = 1;
    assert_int_equal(take_rows(type, first, second, rows, 2), SIMDC_ERANGE);
    second->dictionary->length++;
    assert_int_equal(take_rows(type, first, second, rows, 2), SIMDC_EOVERFLOW);
}

/* Takes every row of chunks that each use all their letters, and compares the unified letters. */
static void check_order(const char *const *letters, const char *expected) {
    static const uint8_t codes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    free_samples();
    struct type *type = create_type("C", FIXED, 1);
    type->schema.flags = ARROW_FLAG_DICTIONARY_ORDERED;
    type->schema.dictionary = &create_type("C", FIXED, 1)->schema;
    const struct ArrowArray *chunks[3];
    char rows[sizeof codes];
    size_t count = 0;
    size_t n = 0;
    for (; count < 3 && letters[count]; count++) {
        size_t length = strlen(letters[count]);
        struct ArrowArray *chunk = wrap_buffers(length, codes, nullptr);
        chunk->dictionary = wrap_buffers(length, memcpy(rows + n, letters[count], length), nullptr);
        chunks[count] = chunk;
        n += length;
    }
    struct callbacks callbacks;
    struct ArrowArray dst = {};
    int64_t result = SIMDC_ENOMEM;
    for (size_t failing_allocation = 1; result == SIMDC_ENOMEM; failing_allocation++) {
        init_callbacks(&callbacks, false);
        callbacks.failing_allocation = failing_allocation;
        result = simdc_arrow_take_chunks(ctx, &dst, n, &type->schema, chunks, count,
                                         &(simdc_index){codes, SIMDC_U8}, &callbacks.memory);
        if (result < 0)
            assert_no_leaks(&callbacks);
    }
    assert_int_equal(result, expected ? (int64_t)n : SIMDC_EINVAL);
    if (expected && dst.dictionary) {
        assert_int_equal(dst.dictionary->length, strlen(expected));
        assert_memory_equal(dst.dictionary->buffers[1], expected, strlen(expected));
        for (size_t i = 0; i < n; i++)
            assert_int_equal(expected[((const uint8_t *)dst.buffers[1])[i]], rows[i]);
    }
    release_result(result, &dst, &callbacks);
}

TEST_ONCE(arrow_unifies_ordered_dictionaries_in_an_order_that_agrees_with_each) {
    static const struct {
        const char *letters[3], *unified;
    } cases[] = {
        {{"bc", "abc"}, "abc"},
        {{"ac", "bc", "ab"}, "abc"},
        {{"ba", "cb", "dc"}, "dcba"},
        {{"", "ba"}, "ba"},
        {{"ba", "ba", "a"}, "ba"},
        {{"aab", "b"}, "ab"},
        {{"", ""}, ""},
        {{"ab", "ba"}, nullptr},
        {{"ab", "ac"}, "abc"},
        {{"b", "a"}, "ba"},
        {{"abc", "cb"}, nullptr},
        {{"aba", "aba"}, "ab"},
        {{"ab", "bc", "ca"}, nullptr},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_order(cases[i].letters, cases[i].unified);
}

TEST_ONCE(arrow_borrows_a_dictionary_unless_it_is_small) {
    static const int32_t codes[3200];
    free_samples();
    struct type *type = create_type("i", FIXED, 4);
    type->schema.dictionary = &create_type("i", FIXED, 4)->schema;
    struct ArrowArray *array = wrap_buffers(3200, codes, nullptr);
    for (size_t entries = 99; entries <= 100; entries++) {
        struct callbacks callbacks;
        struct ArrowArray dst;
        init_callbacks(&callbacks, true);
        array->dictionary = wrap_buffers(entries, codes, nullptr);
        int64_t result =
            simdc_arrow_filter_by(ctx, &dst, &type->schema, array, nullptr, &callbacks.memory);
        assert_int_equal(result, 3200);
        assert_int_equal(callbacks.reference_count, entries == 100);
        assert_int_equal(dst.dictionary->buffers[1] == codes, entries == 100);
        release_result(result, &dst, &callbacks);
    }
}
