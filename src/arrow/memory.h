/* Temporary blocks, and the reference-counted owners of buffers. */
#pragma once

#include "arrow/layout.h"

#include <stdatomic.h>

/* Every block is followed by this many bytes of padding, which start as zeros. */
static constexpr size_t BLOCK_PADDING = 64;

/* Validates the caller's callbacks, which may be NULL, and fills in the default allocator. */
[[nodiscard]] int64_t simdc_arrow_resolve_memory(simdc_arrow_memory *resolved,
                                                 const simdc_arrow_memory *memory);

/* `memory` has been resolved. Returns nullptr if the size overflows or the allocator fails. */
[[nodiscard]] void *simdc_arrow_allocate(const simdc_arrow_memory *memory, size_t n, size_t size);
void simdc_arrow_free(const simdc_arrow_memory *memory, const void *block);

struct finalizer {
    void (*function)(void *argument);
    void *argument;
};

/* Keeps buffers alive. An internal owner is one block from the allocator. An external owner stands
 * for a producer's array, which its finalizer releases. */
struct owner {
    atomic_size_t reference_count;
    size_t retained_bytes; /* an estimate of all that it keeps alive */
    size_t generation;     /* see views.h */
    struct finalizer finalizer;
    void (*deallocate)(void *pool, void *block);
    void *pool, *block;
};

/* Allocates a `block` of `n * size` bytes and its owner, with one reference. Returns nullptr as
 * simdc_arrow_allocate does. */
[[nodiscard]] struct owner *simdc_arrow_create_owner(const simdc_arrow_memory *memory, size_t n,
                                                     size_t size);

/* `owner` may be nullptr in both. */
INLINE struct owner *retain_owner(struct owner *owner) {
    if (owner)
        atomic_fetch_add_explicit(&owner->reference_count, 1, memory_order_relaxed);
    return owner;
}

void simdc_arrow_release_owner(struct owner *owner);
