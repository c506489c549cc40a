#include "pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static constexpr size_t HUGE_PAGE_BYTES = 2 << 20;
static constexpr size_t MAX_CACHED_COUNT = 8192;

/* It precedes each block. */
struct header {
    alignas(64) size_t bytes;
    size_t mapped_bytes; /* 0 for a block from malloc */
    char *start;         /* of the allocation */
};

struct mapping {
    char *start;
    size_t bytes;
    uint64_t sequence; /* of the free that cached it */
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
    size_t count, bytes, limit;
    uint64_t next_sequence;
    struct mapping mappings[MAX_CACHED_COUNT]; /* smallest first */
} cache;
static atomic_bool uses_huge_pages;

static void lock_cache(void) {
    pthread_mutex_lock(&mutex);
}

static void unlock_cache(void) {
    pthread_mutex_unlock(&mutex);
}

void register_pool_fork_handlers(void) {
    pthread_atfork(lock_cache, unlock_cache, unlock_cache);
}

static size_t round_up(size_t bytes, size_t power_of_two) {
    return (bytes + power_of_two - 1) & -power_of_two;
}

/* Returns the index of the first mapping of at least `bytes`. */
static size_t find_lower_bound(size_t bytes) {
    size_t low = 0;
    for (size_t high = cache.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (cache.mappings[middle].bytes < bytes)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert_mapping(struct mapping mapping) {
    size_t i = find_lower_bound(mapping.bytes);
    memmove(&cache.mappings[i + 1], &cache.mappings[i], (cache.count++ - i) * sizeof mapping);
    mapping.sequence = cache.next_sequence++;
    cache.mappings[i] = mapping;
    cache.bytes += mapping.bytes;
}

static struct mapping remove_mapping(size_t i) {
    struct mapping mapping = cache.mappings[i];
    memmove(&cache.mappings[i], &cache.mappings[i + 1], (--cache.count - i) * sizeof mapping);
    cache.bytes -= mapping.bytes;
    return mapping;
}

/* Unmaps the oldest mappings until at most `bytes` and `count` remain. */
static void shrink_cache(size_t bytes, size_t count) {
    while (cache.bytes > bytes || cache.count > count) {
        size_t oldest = 0;
        for (size_t i = 1; i < cache.count; i++)
            oldest = cache.mappings[i].sequence < cache.mappings[oldest].sequence ? i : oldest;
        struct mapping mapping = remove_mapping(oldest);
        munmap(mapping.start, mapping.bytes);
    }
}

static void clear_cache(void) {
    lock_cache();
    shrink_cache(0, 0);
    unlock_cache();
}

/* By `ulimit -v` or `ulimit -d`, which a program may also set while it runs. A cached block could
 * then make another library's allocation fail, so none is kept. */
static bool is_address_space_limited(void) {
    struct rlimit total;
    struct rlimit data;
    return getrlimit(RLIMIT_AS, &total) || getrlimit(RLIMIT_DATA, &data) ||
           total.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY;
}

/* The best fit below twice `bytes`, and of equal ones the most recently used. */
static struct mapping reuse_mapping(size_t bytes) {
    lock_cache();
    size_t i = find_lower_bound(bytes);
    bool fits = i < cache.count && cache.mappings[i].bytes / 2 < bytes;
    struct mapping mapping = fits ? remove_mapping(i) : (struct mapping){};
    unlock_cache();
    return mapping;
}

/* A 16th of extra bytes lets the next result be slightly larger. */
static struct mapping create_mapping(size_t bytes) {
    bytes += is_address_space_limited() ? 0 : bytes / 16;
    bytes = round_up(bytes, (size_t)sysconf(_SC_PAGESIZE));
    size_t alignment = uses_huge_pages && bytes >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : 0;
    char *start = mmap(nullptr, bytes + alignment, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return (struct mapping){};
    if (alignment) {
        size_t head_bytes = -(uintptr_t)start % alignment;
        if (head_bytes)
            munmap(start, head_bytes);
        start += head_bytes;
        munmap(start + bytes, alignment - head_bytes);
        madvise(start, bytes, MADV_HUGEPAGE);
    }
    return (struct mapping){start, bytes};
}

static struct mapping acquire_mapping(size_t bytes) {
    struct mapping mapping = reuse_mapping(bytes);
    if (!mapping.start)
        mapping = create_mapping(bytes);
    if (!mapping.start) {
        clear_cache();
        mapping = create_mapping(bytes);
    }
    return mapping;
}

static void release_mapping(struct mapping mapping) {
    /* The kernel may then reclaim these pages. On small pages that would cost as much as a fault.
     */
    if (mapping.bytes >= HUGE_PAGE_BYTES)
        madvise(mapping.start, mapping.bytes & -HUGE_PAGE_BYTES, MADV_FREE);
    bool is_limited = is_address_space_limited();
    lock_cache();
    if (is_limited)
        shrink_cache(0, 0);
    if (!is_limited && mapping.bytes <= cache.limit) {
        shrink_cache(cache.limit - mapping.bytes, MAX_CACHED_COUNT - 1);
        insert_mapping(mapping);
    } else {
        munmap(mapping.start, mapping.bytes);
    }
    unlock_cache();
}

void *pool_allocate(void *, size_t bytes) {
    if (bytes > PTRDIFF_MAX)
        return nullptr;
    size_t total = sizeof(struct header) + bytes;
    /* aligned_alloc would bypass malloc's per-thread cache. */
    struct mapping mapping = bytes < MIN_POOLED_BYTES
                                 ? (struct mapping){malloc(total + alignof(struct header))}
                                 : acquire_mapping(total);
    if (!mapping.start)
        return nullptr;
    struct header *header =
        (struct header *)(mapping.start + -(uintptr_t)mapping.start % alignof(struct header));
    *header = (struct header){bytes, mapping.bytes, mapping.start};
    return header + 1;
}

void pool_free(void *, void *block) {
    if (!block)
        return;
    const struct header *header = (struct header *)block - 1;
    if (header->mapped_bytes)
        release_mapping((struct mapping){header->start, header->mapped_bytes});
    else
        free(header->start);
}

void *pool_reallocate(void *, void *block, size_t bytes) {
    void *resized = pool_allocate(nullptr, bytes);
    if (resized && block) {
        size_t previous_bytes = ((struct header *)block)[-1].bytes;
        memcpy(resized, block, previous_bytes < bytes ? previous_bytes : bytes);
        pool_free(nullptr, block);
    }
    return resized;
}

size_t set_pool_limit(size_t bytes) {
    lock_cache();
    size_t previous = cache.limit;
    cache.limit = bytes;
    shrink_cache(bytes, MAX_CACHED_COUNT);
    unlock_cache();
    return previous;
}

void set_pool_huge_pages(bool is_enabled) {
    if (atomic_exchange(&uses_huge_pages, is_enabled) != is_enabled)
        clear_cache();
}
