#include "arrow/memory.h"

#include <stdckdint.h>
#include <stdlib.h>

static size_t round_up(size_t bytes, size_t alignment) {
    return divide_round_up(bytes, alignment) * alignment;
}

static void *allocate_aligned(void *, size_t bytes) {
    return aligned_alloc(CACHE_LINE, round_up(bytes, CACHE_LINE));
}

static void deallocate_aligned(void *, void *block) {
    free(block);
}

int64_t simdc_arrow_resolve_memory(simdc_arrow_memory *resolved, const simdc_arrow_memory *memory) {
    *resolved = memory ? *memory : (simdc_arrow_memory){};
    if (resolved->reserved || !resolved->allocate != !resolved->deallocate ||
        !resolved->retain != !resolved->release)
        return SIMDC_EINVAL;
    if (!resolved->allocate) {
        resolved->allocate = allocate_aligned;
        resolved->deallocate = deallocate_aligned;
        resolved->pool = nullptr;
    }
    return 0;
}

/* `trailer_bytes` follow the padding. */
static uint8_t *allocate_block(const simdc_arrow_memory *memory, size_t n, size_t size,
                               size_t trailer_bytes) {
    size_t bytes = 0;
    if (ckd_mul(&bytes, n, size) || bytes > PTRDIFF_MAX - 2 * BLOCK_PADDING - trailer_bytes)
        return nullptr;
    uint8_t *block = memory->allocate(memory->pool, bytes + BLOCK_PADDING + trailer_bytes);
    if (block)
        memset(block + bytes, 0, BLOCK_PADDING);
    return block;
}

void *simdc_arrow_allocate(const simdc_arrow_memory *memory, size_t n, size_t size) {
    return allocate_block(memory, n, size, 0);
}

void simdc_arrow_free(const simdc_arrow_memory *memory, const void *block) {
    if (block)
        memory->deallocate(memory->pool, (void *)block);
}

struct owner *simdc_arrow_create_owner(const simdc_arrow_memory *memory, size_t n, size_t size) {
    /* The owner follows the block, which thus keeps the allocator's alignment. */
    uint8_t *block = allocate_block(memory, n, size, alignof(struct owner) + sizeof(struct owner));
    if (!block)
        return nullptr;
    struct owner *owner =
        (struct owner *)(block + round_up(n * size + BLOCK_PADDING, alignof(struct owner)));
    *owner = (struct owner){.reference_count = 1,
                            .retained_bytes = n * size,
                            .deallocate = memory->deallocate,
                            .pool = memory->pool,
                            .block = block};
    return owner;
}

/* A finalizer may release an earlier result, whose finalizer may do the same. Past this depth they
 * are queued for the outermost one, so that a chain of any length fits the stack. */
static constexpr size_t MAX_FINALIZER_DEPTH = 8;

struct queued_finalizer {
    struct finalizer finalizer;
    struct queued_finalizer *next;
};

static void run_finalizer(struct finalizer finalizer) {
    static thread_local size_t depth;
    static thread_local struct queued_finalizer *queue;
    /* Not from the caller's pool, which may be destroyed before the queue is drained. */
    struct queued_finalizer *queued =
        depth >= MAX_FINALIZER_DEPTH ? malloc(sizeof *queued) : nullptr;
    if (queued) {
        *queued = (struct queued_finalizer){finalizer, queue};
        queue = queued;
        return;
    }
    depth++;
    finalizer.function(finalizer.argument);
    while (depth == 1 && (queued = queue)) {
        queue = queued->next;
        queued->finalizer.function(queued->finalizer.argument);
        free(queued);
    }
    depth--;
}

void simdc_arrow_release_owner(struct owner *owner) {
    if (!owner || atomic_fetch_sub_explicit(&owner->reference_count, 1, memory_order_acq_rel) > 1)
        return;
    struct finalizer finalizer = owner->finalizer;
    owner->deallocate(owner->pool, owner->block);
    if (finalizer.function)
        run_finalizer(finalizer);
}
