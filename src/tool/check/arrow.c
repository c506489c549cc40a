/* A record batch of two columns: numbers that may be null, and bytes from a dictionary. */
#include "fixture.h"

#include <stdlib.h>

enum { LENGTH = 0, BUFFERS = 5, CHILDREN = 6, DICTIONARY = 7, RELEASE = 8 };
static constexpr int64_t NULLABLE = 2;
static constexpr int64_t UNKNOWN_NULL_COUNT = -1;
static constexpr size_t DICTIONARY_LENGTH = 4;

static void *allocate_block(void *block_count, size_t bytes) {
    ++*(int *)block_count;
    return malloc(bytes + 1);
}

static void free_block(void *block_count, void *block) {
    --*(int *)block_count;
    free(block);
}

static void retain_source(void *reference_count) {
    ++*(int *)reference_count;
}

static void release_source(void *reference_count) {
    --*(int *)reference_count;
}

static void release_input(void *) {
    expect_true(false, "an Arrow function", "releases its input");
}

static word create_schema(const char *format, size_t child_count, word children, word dictionary) {
    return RECORD(ARROW_SCHEMA, P(format), P(""), 0, NULLABLE, child_count, children, dictionary,
                  P(release_input));
}

static word create_array(size_t n, size_t offset, const void *validity, const void *values,
                         word dictionary) {
    return RECORD(ARROW_ARRAY, n, validity ? (word)UNKNOWN_NULL_COUNT : 0, offset, 2, 0,
                  RECORD("p", P(validity), P(values)), 0, dictionary, P(release_input));
}

/* Pointer number `i` of the list that a field of an array points to. */
static word get_list_item(word array, size_t list, size_t i) {
    return load_element(POINTER(get_field(array, ARROW_ARRAY, list)), i, sizeof(void *));
}

static bool is_row_equal(const struct fixture *f, word batch, size_t k, size_t i) {
    word numbers = get_list_item(batch, CHILDREN, 0);
    word codes = get_list_item(batch, CHILDREN, 1);
    const uint8_t *validity = POINTER(get_list_item(numbers, BUFFERS, 0));
    const uint8_t *entries =
        POINTER(get_list_item(get_field(codes, ARROW_ARRAY, DICTIONARY), BUFFERS, 1));
    bool is_valid = !validity || get_bit(validity, k);
    return is_valid == get_bit(f->b, SRC_OFFSET + i) &&
           (!is_valid || get_element(f, POINTER(get_list_item(numbers, BUFFERS, 1)), k) ==
                             get_element(f, f->a, SRC_OFFSET + i)) &&
           entries[load_element(POINTER(get_list_item(codes, BUFFERS, 1)), k, 1)] ==
               f->b[i % DICTIONARY_LENGTH];
}

struct call {
    const struct fixture *f;
    word dst;
    int block_count, reference_count;
};

/* The result must hold the source `rows`, and its release must free every block and reference. */
static void expect_rows(struct call *call, const uint32_t *rows, size_t count, const char *name,
                        struct words arguments) {
    const struct fixture *f = call->f;
    int64_t result = (int64_t)call_export(name, arguments);
    if (result != (int64_t)count) {
        expect_true(false, name, "returns %lld, expected %zu (element_size=%zu, length=%zu)",
                    (long long)result, count, f->size, f->n);
        return;
    }
    size_t row = 0;
    bool has_length = get_field(call->dst, ARROW_ARRAY, LENGTH) == count;
    while (has_length && row < count && is_row_equal(f, call->dst, row, rows[row]))
        row++;
    bool is_correct = has_length && row == count;
    expect_true(is_correct, name,
                "differs from the scalar reference at row %zu (element_size=%zu, length=%zu)", row,
                f->size, f->n);
    if (!is_correct)
        return;
    expect_true(call->block_count > 0, name, "does not use the caller's allocator");
    call_address(get_field(call->dst, ARROW_ARRAY, RELEASE), ARROW_RELEASE, WORDS(call->dst));
    expect_true(!call->block_count && !call->reference_count &&
                    !get_field(call->dst, ARROW_ARRAY, RELEASE),
                name,
                "leaves %d blocks and %d references after release, expected 0 of each and a null "
                "release callback",
                call->block_count, call->reference_count);
}

static word create_batch(const struct fixture *f) {
    uint8_t *codes = allocate_zeroed(f->n);
    for (size_t i = 0; i < f->n; i++)
        codes[i] = i % DICTIONARY_LENGTH;
    word columns = RECORD("p", create_array(f->n, SRC_OFFSET, f->b, f->a, 0),
                          create_array(f->n, 0, nullptr, codes,
                                       create_array(DICTIONARY_LENGTH, 0, nullptr, f->b, 0)));
    return RECORD(ARROW_ARRAY, f->n, 0, 0, 1, 2, RECORD("p", 0), columns, 0, P(release_input));
}

void test_arrow_exports(const struct fixture *f) {
    static const char *const formats[] = {[1] = "C", [2] = "S", [4] = "I", [8] = "L"};
    word fields = RECORD("p", create_schema(formats[f->size], 0, 0, 0),
                         create_schema("C", 0, 0, create_schema("C", 0, 0, 0)));
    word schema = create_schema("+s", 2, fields, 0);
    word batch = create_batch(f);
    struct call call = {f, RECORD(ARROW_ARRAY, 0)};
    word memory = RECORD(ARROW_MEMORY, P(allocate_block), P(free_block), P(&call.block_count),
                         P(retain_source), P(release_source), P(&call.reference_count));

    uint32_t *rows = allocate_zeroed(f->n * sizeof *rows);
    for (uint32_t i = 0, k = 0; i < f->n; i++)
        if (is_selected(f, i))
            rows[k++] = i;
    expect_rows(&call, rows, f->count, "simdc_arrow_filter",
                WORDS(f->ctx, call.dst, schema, batch, create_schema("b", 0, 0, 0),
                      create_array(f->n, MASK_OFFSET, nullptr, f->bits, 0), memory));
    expect_rows(&call, rows, f->count, "simdc_arrow_filter_by",
                WORDS(f->ctx, call.dst, schema, batch, f->mask, memory));

    uint32_t *chunked_indices = allocate_random(f->n * sizeof *chunked_indices);
    for (size_t i = 0; i < f->n; i++) {
        chunked_indices[i] %= (uint32_t)(2 * f->n);
        rows[i] = (uint32_t)(chunked_indices[i] % f->n);
    }
    expect_rows(&call, rows, f->n, "simdc_arrow_take",
                WORDS(f->ctx, call.dst, schema, batch, create_schema("I", 0, 0, 0),
                      create_array(f->n, 0, nullptr, rows, 0), memory));
    expect_rows(&call, rows, f->n, "simdc_arrow_take_chunks",
                WORDS(f->ctx, call.dst, f->n, schema, RECORD("p", batch, batch), 2,
                      RECORD(INDEX, P(chunked_indices), U32, CHECKED), memory));
}
