/* Compares and unifies the dictionaries of several chunks. */
#pragma once

#include "arrow/keys.h"

/* Whether two arrays are the same rows of the same buffers. */
bool simdc_arrow_is_same_array(const struct ArrowArray *a, const struct ArrowArray *b,
                               const struct ArrowSchema *schema);

/* Returns a new block that has, for each chunk, the index of the first chunk with the same
 * dictionary. Returns nullptr if there is no memory. */
[[nodiscard]] size_t *simdc_arrow_find_same_dictionaries(const simdc_arrow_memory *memory,
                                                         const struct ArrowSchema *schema,
                                                         const struct slice *chunks, size_t count);

/* Arrays of one type, whose rows are numbered through all of them. */
struct entry_list {
    const simdc_arrow_memory *memory;
    const struct ArrowSchema *schema;
    const struct slice *arrays;
    size_t array_count;
};

/* Sets `equal->firsts` to the first entry that has each entry's value, for any type. The caller
 * frees `equal->keys`, after an error too. */
[[nodiscard]] int64_t simdc_arrow_find_equal_entries(struct key_list *equal,
                                                     const struct entry_list *entries);

/* `numbers` maps each entry to one of `distinct_count` values. Renumbers those in an order that
 * agrees with every array, or returns SIMDC_EINVAL if there is none. */
[[nodiscard]] int64_t simdc_arrow_order_entries(size_t *numbers, size_t distinct_count,
                                                const struct entry_list *entries);

INLINE size_t count_entries(const struct entry_list *entries) {
    size_t count = 0;
    for (size_t i = 0; i < entries->array_count; i++)
        count = add_saturating(count, entries->arrays[i].length);
    return count;
}

/* Returns the entry that a dictionary index names, or SIMDC_ERANGE. Arrow's own builders store
 * index 0 under a null struct even if the dictionary is empty, so that index is always accepted. */
[[nodiscard]] INLINE int64_t load_dictionary_index(const uint8_t *index, struct layout layout,
                                                   size_t entry_count) {
    uint64_t entry = load_lane(index, layout.size);
    bool is_negative = is_signed(layout.type) && entry >= get_sign_bit(layout.size);
    return entry && (is_negative || entry >= entry_count) ? SIMDC_ERANGE : (int64_t)entry;
}
