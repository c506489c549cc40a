/* A result's dictionary: that of its sources if they share one, or else a unification of theirs. */
#include "arrow/dictionary.h"

#include "arrow/runs.h"

/* Each export of views has its own buffer of sizes, so that is no part of an array's identity. */
static int64_t count_identity_buffers(const struct ArrowArray *array,
                                      const struct ArrowSchema *schema) {
    return array->n_buffers - (simdc_arrow_parse_format(schema->format).kind == LAYOUT_VIEWS);
}

bool simdc_arrow_is_same_array(const struct ArrowArray *a, const struct ArrowArray *b,
                               const struct ArrowSchema *schema) {
    if (a->length != b->length || a->offset != b->offset || a->n_buffers != b->n_buffers)
        return false;
    for (int64_t i = count_identity_buffers(a, schema); i--;)
        if (a->buffers[i] != b->buffers[i])
            return false;
    for (int64_t i = 0; i < a->n_children; i++)
        if (!simdc_arrow_is_same_array(a->children[i], b->children[i], schema->children[i]))
            return false;
    return !a->dictionary ||
           simdc_arrow_is_same_array(a->dictionary, b->dictionary, schema->dictionary);
}

static uint64_t hash_identity(const struct ArrowArray *array, const struct ArrowSchema *schema) {
    uint64_t hash = mix_hash(mix_hash(1, (uint64_t)array->offset), (uint64_t)array->length);
    for (int64_t i = count_identity_buffers(array, schema); i--;)
        hash = mix_hash(hash, (uintptr_t)array->buffers[i]);
    for (int64_t i = 0; i < array->n_children; i++)
        hash = mix_hash(hash, hash_identity(array->children[i], schema->children[i]));
    return array->dictionary ? mix_hash(hash, hash_identity(array->dictionary, schema->dictionary))
                             : hash;
}

size_t *simdc_arrow_find_same_dictionaries(const simdc_arrow_memory *memory,
                                           const struct ArrowSchema *schema,
                                           const struct slice *chunks, size_t count) {
    struct key_list hashes;
    if (simdc_arrow_allocate_keys(&hashes, memory, count) < 0)
        return nullptr;
    size_t *firsts = simdc_arrow_allocate(memory, count, sizeof *firsts);
    if (firsts) {
        /* It holds the hashes until they have been compared. */
        for (size_t i = 0; i < count; i++) {
            firsts[i] = (size_t)hash_identity(chunks[i].array->dictionary, schema->dictionary);
            hashes.keys[i] = (struct key){&firsts[i], sizeof *firsts};
        }
        simdc_arrow_find_duplicates(&hashes);
        for (size_t i = 0; i < count; i++) {
            const struct ArrowArray *candidate = chunks[hashes.firsts[i]].array->dictionary;
            bool is_same = simdc_arrow_is_same_array(candidate, chunks[i].array->dictionary,
                                                     schema->dictionary);
            firsts[i] = is_same ? hashes.firsts[i] : i;
        }
    }
    simdc_arrow_free(memory, hashes.keys);
    return firsts;
}

struct unifier {
    struct slice *dictionaries; /* for each source; empty if an earlier source has the same one */
    size_t *starts;             /* for each source, the number of its dictionary's first entry */
    struct key_list entries;    /* `firsts` becomes each entry's index in the unified dictionary */
    struct selection unified;
};

/* Numbers the distinct entries in order of first appearance, and returns their count. */
static size_t number_entries(size_t *firsts, size_t count) {
    size_t distinct_count = 0;
    for (size_t i = 0; i < count; i++)
        firsts[i] = firsts[i] == i ? distinct_count++ : firsts[firsts[i]];
    return distinct_count;
}

static void select_entries(struct unifier *unifier, size_t source_count, size_t distinct_count) {
    const size_t *number = unifier->entries.firsts;
    for (size_t source = 0; source < source_count; source++)
        for (size_t row = 0; row < unifier->dictionaries[source].length; row++)
            unifier->unified.runs[*number++] = (struct run){source, row, 1};
    unifier->unified.row_count = unifier->unified.run_count = distinct_count;
}

static int64_t rewrite_indices(const struct ArrowArray *dst, const struct column *column,
                               const struct unifier *unifier) {
    const struct layout layout = column->layout;
    const uint8_t *validity = get_validity(dst);
    const struct run *end = column->selection->runs + column->selection->run_count;
    size_t first = 0;
    for (const struct run *run = column->selection->runs; run < end; first += run++->length) {
        if (run->source == NULL_SOURCE)
            continue;
        size_t entry_count = (size_t)column->sources[run->source].array->dictionary->length;
        const size_t *numbers = unifier->entries.firsts + unifier->starts[run->source];
        for (size_t row = first; row < first + run->length; row++) {
            if (validity && !is_bit_set(validity, row))
                continue;
            uint8_t *index = (uint8_t *)dst->buffers[VALUES] + row * layout.size;
            int64_t entry = load_dictionary_index(index, layout, entry_count);
            TRY(entry);
            store_lane(index, entry_count ? numbers[entry] : 0, layout.size);
        }
    }
    return 0;
}

static int64_t unify_dictionaries(struct ArrowArray *dst, const struct column *column,
                                  const size_t *firsts, struct unifier *unifier) {
    const simdc_arrow_memory *memory = column->call->memory;
    const size_t source_count = column->source_count;
    unifier->dictionaries = simdc_arrow_allocate(memory, source_count, sizeof(struct slice));
    unifier->starts = simdc_arrow_allocate(memory, source_count, sizeof(size_t));
    if (!unifier->dictionaries || !unifier->starts)
        return SIMDC_ENOMEM;
    for (size_t i = 0, start = 0; i < source_count; i++) {
        struct slice *dictionary = &unifier->dictionaries[i];
        *dictionary = make_slice(column->sources[i].array->dictionary);
        dictionary->length = firsts[i] == i ? dictionary->length : 0;
        unifier->starts[i] = firsts[i] == i ? start : unifier->starts[firsts[i]];
        start += dictionary->length;
    }
    struct entry_list entries = {memory, column->schema->dictionary, unifier->dictionaries,
                                 source_count};
    TRY(simdc_arrow_find_equal_entries(&unifier->entries, &entries));
    size_t distinct_count = number_entries(unifier->entries.firsts, unifier->entries.count);
    if (column->schema->flags & ARROW_FLAG_DICTIONARY_ORDERED)
        TRY(simdc_arrow_order_entries(unifier->entries.firsts, distinct_count, &entries));
    uint64_t max_index = get_unsigned_max(column->layout.size) >> is_signed(column->layout.type);
    if (distinct_count && distinct_count - 1 > max_index)
        return SIMDC_EOVERFLOW;
    TRY(rewrite_indices(dst, column, unifier));
    TRY(simdc_arrow_allocate_runs(&unifier->unified, memory, distinct_count));
    select_entries(unifier, source_count, distinct_count);
    struct column values = make_column(column->call, entries.schema, unifier->dictionaries,
                                       source_count, &unifier->unified);
    return simdc_arrow_select_rows(dst->dictionary, &values);
}

int64_t simdc_arrow_attach_dictionary(struct ArrowArray *dst, const struct column *column) {
    const simdc_arrow_memory *memory = column->call->memory;
    size_t *firsts = simdc_arrow_find_same_dictionaries(memory, column->schema, column->sources,
                                                        column->source_count);
    if (!firsts)
        return SIMDC_ENOMEM;
    bool is_shared = column->source_count;
    for (size_t i = 0; i < column->source_count; i++)
        is_shared &= !firsts[i];
    struct unifier unifier = {};
    int64_t status = is_shared ? simdc_arrow_borrow_array(dst->dictionary, column->call,
                                                          column->sources->array->dictionary)
                               : unify_dictionaries(dst, column, firsts, &unifier);
    const void *blocks[] = {firsts, unifier.dictionaries, unifier.starts, unifier.entries.keys,
                            unifier.unified.runs};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        simdc_arrow_free(memory, blocks[i]);
    return status;
}
