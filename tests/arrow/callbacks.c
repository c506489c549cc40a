#include "arrow/callbacks.h"

#include <stdlib.h>

static void *allocate_block(void *pool, size_t bytes) {
    struct callbacks *callbacks = pool;
    if (++callbacks->allocation_count == callbacks->failing_allocation || bytes > 64 << 20)
        return nullptr;
    callbacks->block_count++;
    return memset(malloc(bytes), 0xA5, bytes);
}

static void deallocate_block(void *pool, void *block) {
    struct callbacks *callbacks = pool;
    assert_true(block && callbacks->block_count--);
    free(block);
}

static void retain_source(void *owner) {
    ++*(size_t *)owner;
}

static void release_source(void *owner) {
    assert_true((*(size_t *)owner)--);
}

void init_callbacks(struct callbacks *callbacks, bool can_borrow) {
    *callbacks = (struct callbacks){
        {allocate_block, deallocate_block, callbacks, can_borrow ? retain_source : nullptr,
         can_borrow ? release_source : nullptr, &callbacks->reference_count}};
}

void assert_no_leaks(const struct callbacks *callbacks) {
    assert_int_equal(callbacks->block_count, 0);
    assert_int_equal(callbacks->reference_count, 0);
}
