/* Finds duplicates among byte strings, with a hash table. */
#pragma once

#include "arrow/memory.h"

struct key {
    const void *bytes;
    size_t length;
};

/* Equal only to itself. */
static constexpr struct key NULL_KEY = {nullptr, SIZE_MAX};

/* Keys to fill in, and for each the index of the first key that equals it. */
struct key_list {
    size_t count;
    struct key *keys;
    size_t *firsts, *slots;
};

/* The caller frees `list->keys`, which holds all three arrays, after an error too. */
[[nodiscard]] int64_t simdc_arrow_allocate_keys(struct key_list *list,
                                                const simdc_arrow_memory *memory, size_t count);

/* Sets `list->firsts` from `list->keys`, in linear time. */
void simdc_arrow_find_duplicates(const struct key_list *list);

INLINE uint64_t mix_hash(uint64_t hash, uint64_t value) {
    for (int round = 0; round < 2; round++) {
        value = (value ^ hash) * UINT64_C(0x9E3779B97F4A7C15);
        value ^= value >> 32;
    }
    return value;
}
