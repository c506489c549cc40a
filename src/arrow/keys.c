#include "arrow/keys.h"

static constexpr size_t SLOTS_PER_KEY = 2;
static constexpr size_t EMPTY_SLOT = SIZE_MAX;

int64_t simdc_arrow_allocate_keys(struct key_list *list, const simdc_arrow_memory *memory,
                                  size_t count) {
    size_t bytes_per_key = sizeof(struct key) + (1 + SLOTS_PER_KEY) * sizeof(size_t);
    *list = (struct key_list){count, simdc_arrow_allocate(memory, count, bytes_per_key)};
    if (!list->keys)
        return SIMDC_ENOMEM;
    list->firsts = (size_t *)(list->keys + count);
    list->slots = list->firsts + count;
    return 0;
}

static size_t get_byte_count(struct key key) {
    return key.length == NULL_KEY.length ? 0 : key.length;
}

static uint64_t hash_key(struct key key) {
    const uint8_t *bytes = key.bytes;
    size_t byte_count = get_byte_count(key);
    uint64_t hash = key.length;
    size_t i = 0;
    for (; i + 8 <= byte_count; i += 8)
        hash = mix_hash(hash, load_lane(bytes + i, 8));
    uint64_t tail = 1;
    for (; i < byte_count; i++)
        tail = tail << 8 | bytes[i];
    return mix_hash(hash, tail);
}

static bool is_equal_key(struct key a, struct key b) {
    return a.length == b.length && (!get_byte_count(a) || !memcmp(a.bytes, b.bytes, a.length));
}

void simdc_arrow_find_duplicates(const struct key_list *list) {
    size_t slot_count = SLOTS_PER_KEY * list->count;
    size_t *slots = list->slots;
    for (size_t i = 0; i < slot_count; i++)
        slots[i] = EMPTY_SLOT;
    for (size_t i = 0; i < list->count; i++) {
        size_t slot = (size_t)(hash_key(list->keys[i]) % slot_count);
        while (slots[slot] != EMPTY_SLOT && !is_equal_key(list->keys[slots[slot]], list->keys[i]))
            slot = slot + 1 < slot_count ? slot + 1 : 0;
        if (slots[slot] == EMPTY_SLOT)
            slots[slot] = i;
        list->firsts[i] = slots[slot];
    }
}
