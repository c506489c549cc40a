/* Filter and take on random types, against the oracle and with allocations that fail. */
#include "arrow/callbacks.h"
#include "index/indices.h"

static constexpr size_t MAX_CHUNKS = 4;

struct request {
    int64_t (*call)(const struct request *, struct ArrowArray *, const simdc_arrow_memory *);
    const struct type *type, *selector_type;
    const struct ArrowArray *chunks[MAX_CHUNKS], *selector;
    size_t chunk_count, length;
    const simdc_mask *mask;
    const simdc_index *index;
    const size_t *rows; /* of the result, or UNUSED_INDEX for a null */
    size_t count;
};

static size_t draw_row_count(void) {
    return draw_one_in(12) ? 2048 + draw_below(7000) : draw_length() % 600;
}

static struct request draw_request(size_t chunk_count) {
    free_samples();
    struct request request = {.type = draw_arrow_type(), .chunk_count = chunk_count};
    for (size_t i = 0; i < chunk_count; i++) {
        struct ArrowArray *chunk = nullptr;
        if (i && draw_one_in(3)) {
            /* Slices of one array share its dictionaries. */
            chunk = create_array(0, 0, 0);
            *chunk = *request.chunks[i - 1];
            chunk->offset += chunk->length / 2;
            chunk->length -= chunk->length / 2;
            chunk->null_count = -1;
        } else {
            chunk = draw_array(request.type, draw_row_count());
        }
        request.chunks[i] = chunk;
        request.length += (size_t)chunk->length;
    }
    return request;
}

static uint64_t get_expected_hash(const struct request *request, size_t row) {
    if (row == UNUSED_INDEX)
        return NULL_HASH;
    const struct ArrowArray *const *chunk = request->chunks;
    for (; row >= (size_t)(*chunk)->length; chunk++)
        row -= (size_t)(*chunk)->length;
    return hash_value(request->type, *chunk, row);
}

/* Fails each allocation of a short call in turn, or a few of a long one. */
static void check_failures(const struct request *request, bool can_borrow,
                           size_t allocation_count) {
    size_t step = request->length + request->count < 100 ? 1 : 1 + allocation_count / 2;
    for (size_t failing_allocation = 1 + draw_below(step); failing_allocation <= allocation_count;
         failing_allocation += step) {
        struct callbacks callbacks;
        init_callbacks(&callbacks, can_borrow);
        callbacks.failing_allocation = failing_allocation;
        struct ArrowArray dst = {.length = -7};
        int64_t result = request->call(request, &dst, &callbacks.memory);
        if (result >= 0) { /* Allocating the estimated size of strings may fail. */
            assert_true(callbacks.allocation_count > failing_allocation);
            dst.release(&dst);
        } else {
            assert_int_equal(result, SIMDC_ENOMEM);
            assert_int_equal(dst.length, -7);
        }
        assert_no_leaks(&callbacks);
    }
}

/* Entries of a unified dictionary have distinct values. */
static void assert_distinct_entries(const struct type *type, const struct ArrowArray *dictionary) {
    for (size_t i = 0; i < (size_t)dictionary->length; i++) {
        uint64_t hash = hash_value(type, dictionary, i);
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(hash_value(type, dictionary, j), hash);
    }
}

/* A child that has been moved out must outlive its parent. */
static void release_in_parts(const struct type *type, struct ArrowArray *array) {
    struct ArrowArray child = {};
    if (array->n_children && draw_one_in(2)) {
        child = *array->children[0];
        array->children[0]->release = nullptr;
    }
    array->release(array);
    assert_null(array->release);
    if (child.release) {
        assert_well_formed(get_type(type->children[0]), &child);
        release_in_parts(get_type(type->children[0]), &child);
    }
}

static void check_request(const struct request *request) {
    uint64_t *expected = allocate_zeroed(request->count * sizeof *expected);
    for (size_t i = 0; i < request->count; i++)
        expected[i] = get_expected_hash(request, request->rows[i]);
    struct callbacks callbacks;
    bool can_borrow = draw_one_in(2);
    init_callbacks(&callbacks, can_borrow);
    struct ArrowArray dst;
    assert_int_equal(request->call(request, &dst, draw_one_in(5) ? nullptr : &callbacks.memory),
                     request->count);
    check_failures(request, can_borrow, callbacks.allocation_count);
    if (!callbacks.reference_count)
        clobber_samples();
    struct ArrowArray moved = dst;
    memset(&dst, 0xDD, sizeof dst);
    assert_int_equal(moved.length, request->count);
    assert_well_formed(request->type, &moved);
    for (size_t i = 0; i < request->count; i++)
        assert_int_equal(hash_value(request->type, &moved, i), expected[i]);
    release_in_parts(request->type, &moved);
    assert_no_leaks(&callbacks);
}

static int64_t call_filter(const struct request *r, struct ArrowArray *dst,
                           const simdc_arrow_memory *memory) {
    return simdc_arrow_filter(ctx, dst, &r->type->schema, r->chunks[0], &r->selector_type->schema,
                              r->selector, memory);
}

PROPERTY(arrow_filter_keeps_the_true_rows, 200) {
    struct request request = draw_request(1);
    request.call = call_filter;
    request.selector_type = create_type("b", BOOLEANS, 0);
    request.selector = draw_array(request.selector_type, request.length);
    size_t *rows = allocate_zeroed(request.length * sizeof *rows);
    for (size_t i = 0; i < request.length; i++)
        if (hash_value(request.selector_type, request.selector, i) == 1 + true)
            rows[request.count++] = i;
    request.rows = rows;
    check_request(&request);
}

static int64_t call_filter_by(const struct request *r, struct ArrowArray *dst,
                              const simdc_arrow_memory *memory) {
    return simdc_arrow_filter_by(ctx, dst, &r->type->schema, r->chunks[0], r->mask, memory);
}

PROPERTY(arrow_filter_by_takes_any_mask, 400) {
    struct request request = draw_request(1);
    struct mask_fixture m = generate_mask(request.length);
    request.call = call_filter_by;
    request.mask = m.mask;
    size_t *rows = allocate_zeroed(request.length * sizeof *rows);
    for (size_t i = 0; i < request.length; i++)
        if (m.is_selected[i])
            rows[request.count++] = i;
    request.rows = rows;
    check_request(&request);
}

static int64_t call_take(const struct request *r, struct ArrowArray *dst,
                         const simdc_arrow_memory *memory) {
    return simdc_arrow_take(ctx, dst, &r->type->schema, r->chunks[0], &r->selector_type->schema,
                            r->selector, memory);
}

PROPERTY(arrow_take_gives_a_null_for_a_null_index, 300) {
    static const char *const formats[] = {"c", "C", "s", "S", "i", "I", "l", "L"};
    struct request request = draw_request(1);
    size_t format_index = draw_below(8);
    size_t size = (size_t)1 << format_index / 2;
    size_t index_limit = size == 1 && request.length > 128 ? 128 : request.length;
    request.call = call_take;
    request.count = index_limit ? draw_row_count() : 0;
    request.selector_type = create_type(formats[format_index], FIXED, size);
    request.selector = draw_array(request.selector_type, request.count);
    size_t *rows = allocate_zeroed(request.count * sizeof *rows);
    size_t first = draw_one_in(2) ? 0 : draw_below(index_limit + !index_limit);
    size_t spread = draw_one_in(2) ? index_limit - first : (index_limit - first + 7) / 8;
    uint64_t stream = draw_u64();
    for (size_t i = 0; i < request.count; i++) {
        size_t slot = (size_t)request.selector->offset + i;
        bool is_null = hash_value(request.selector_type, request.selector, i) == NULL_HASH;
        rows[i] = is_null ? UNUSED_INDEX : first + (size_t)(draw_from_stream(&stream) % spread);
        if (!is_null)
            store_unsigned((uint8_t *)request.selector->buffers[1] + slot * size, size, rows[i]);
    }
    request.rows = rows;
    check_request(&request);
}

static int64_t call_take_chunks(const struct request *r, struct ArrowArray *dst,
                                const simdc_arrow_memory *memory) {
    return simdc_arrow_take_chunks(ctx, dst, r->count, &r->type->schema, r->chunks, r->chunk_count,
                                   r->index, memory);
}

PROPERTY(arrow_take_chunks_takes_any_index, 500) {
    struct request request = draw_request(draw_below(MAX_CHUNKS + 1));
    request.count = draw_row_count();
    struct index_fixture x = generate_index(request.count, request.length);
    request.call = call_take_chunks;
    request.index = &x.index;
    request.rows = x.slots;
    if (x.first_invalid == request.count) {
        check_request(&request);
        return;
    }
    struct callbacks callbacks;
    init_callbacks(&callbacks, true);
    assert_int_equal(call_take_chunks(&request, &(struct ArrowArray){}, &callbacks.memory),
                     SIMDC_ERANGE);
    assert_no_leaks(&callbacks);
}

PROPERTY(arrow_take_chunks_unifies_equal_entries_of_any_type, 200) {
    free_samples();
    struct type *type = create_type("i", FIXED, 4);
    const struct type *entry_type = draw_arrow_type();
    type->schema.dictionary = (struct ArrowSchema *)&entry_type->schema;
    const struct ArrowArray *source = draw_array(type, 20);
    struct ArrowArray copy;
    struct ArrowArray result;
    assert_int_equal(simdc_arrow_filter_by(ctx, &copy, &type->schema, source, nullptr, nullptr),
                     20);
    struct ArrowArray *other = draw_array(type, 0);
    other->dictionary = draw_array(entry_type, (size_t)source->dictionary->length + 1);
    const struct ArrowArray *chunks[] = {source, &copy, other, source};
    assert_int_equal(simdc_arrow_take_chunks(ctx, &result, 0, &type->schema, chunks, 4,
                                             &(simdc_index){.type = SIMDC_U8}, nullptr),
                     0);
    assert_distinct_entries(entry_type, result.dictionary);
    result.release(&result);
    copy.release(&copy);
}
