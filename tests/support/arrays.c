#include "support/arrays.h"

#include "support/harness.h"

#include <stdlib.h>
#include <sys/mman.h>

static constexpr size_t MAX_ARRAYS = 96;
static constexpr size_t GUARD_BYTES = 1 << 16;
static constexpr uint8_t CANARY = 0xC5;
static constexpr size_t CANARY_BYTES = 128;

static struct slot {
    uint8_t *pages, *array;
    size_t bytes;
} slots[MAX_ARRAYS];
static size_t slot_count;

static void *heap_blocks[MAX_ARRAYS];
static size_t heap_block_count;

/* Bytes of canary on each side of a slot's array. */
struct canary_sizes {
    size_t before, after;
};

static struct canary_sizes get_canary_sizes(const struct slot *slot) {
    size_t before = (size_t)(slot->array - slot->pages);
    size_t after = MAX_ARRAY_BYTES - before - slot->bytes;
    return (struct canary_sizes){before < CANARY_BYTES ? before : CANARY_BYTES,
                                 after < CANARY_BYTES ? after : CANARY_BYTES};
}

static void *allocate_at_offset(size_t bytes, size_t offset) {
    assert_true(slot_count < MAX_ARRAYS && bytes <= MAX_ARRAY_BYTES - CANARY_BYTES);
    struct slot *slot = &slots[slot_count++];
    if (!slot->pages) {
        uint8_t *mapping = mmap(nullptr, MAX_ARRAY_BYTES + 2 * GUARD_BYTES, PROT_NONE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        assert_ptr_not_equal(mapping, MAP_FAILED);
        slot->pages = mapping + GUARD_BYTES;
        assert_int_equal(mprotect(slot->pages, MAX_ARRAY_BYTES, PROT_READ | PROT_WRITE), 0);
    }
    slot->array = slot->pages + offset;
    slot->bytes = bytes;
    struct canary_sizes sizes = get_canary_sizes(slot);
    memset(slot->array - sizes.before, CANARY, sizes.before);
    memset(slot->array + bytes, CANARY, sizes.after);
    fill_random_bytes(slot->array, bytes);
    return slot->array;
}

void *allocate_at_page_end(size_t bytes) {
    return allocate_at_offset(bytes, MAX_ARRAY_BYTES - bytes);
}

void *allocate_guarded(size_t bytes) {
    return draw_one_in(2) ? allocate_at_page_end(bytes)
                          : allocate_at_offset(bytes, draw_one_in(2) ? 0 : draw_below(128));
}

void *clone_guarded(const void *src, size_t bytes) {
    return memcpy(allocate_guarded(bytes), src, bytes);
}

void *allocate_zeroed(size_t bytes) {
    assert_true(heap_block_count < MAX_ARRAYS);
    void *zeros = calloc(1, bytes + 1);
    assert_non_null(zeros);
    return heap_blocks[heap_block_count++] = zeros;
}

void release_arrays(void) {
    while (heap_block_count)
        free(heap_blocks[--heap_block_count]);
    uint8_t canaries[CANARY_BYTES];
    memset(canaries, CANARY, sizeof canaries);
    bool is_intact = true;
    while (slot_count) {
        const struct slot *slot = &slots[--slot_count];
        struct canary_sizes sizes = get_canary_sizes(slot);
        is_intact &= !memcmp(slot->array - sizes.before, canaries, sizes.before) &&
                     !memcmp(slot->array + slot->bytes, canaries, sizes.after);
    }
    assert_true(is_intact);
}
