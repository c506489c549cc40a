/* A hash set of extents, which finds overlaps among many arrays in linear time. */
#pragma once

#include "common/extent.h"

static constexpr size_t RANGE_SET_CAPACITY = 1024;
static constexpr size_t NO_RANGE = SIZE_MAX;

/* An extent is in the bucket of the granule that it starts in. No extent is longer than a granule,
 * so a query visits at most three buckets. */
struct range_set {
    size_t count, max_bytes;
    unsigned granule_shift, hash_shift;
    uint16_t heads[2 * RANGE_SET_CAPACITY]; /* index + 1, or 0 */
    uint16_t next[RANGE_SET_CAPACITY];
    struct extent extents[RANGE_SET_CAPACITY];
};

/* For up to `capacity` extents. None of them, and no query, has more than `max_bytes`. */
void simdc_init_range_set(struct range_set *set, size_t capacity, size_t max_bytes);

INLINE size_t hash_granule(const struct range_set *set, uintptr_t granule) {
    return (size_t)(granule * UINT64_C(0x9E3779B97F4A7C15) >> set->hash_shift);
}

/* The extent's index is the number of earlier calls. */
INLINE void add_range(struct range_set *set, struct extent extent) {
    const size_t index = set->count++;
    if (extent.start == extent.end)
        return;
    uint16_t *head = &set->heads[hash_granule(set, extent.start >> set->granule_shift)];
    set->extents[index] = extent;
    set->next[index] = *head;
    *head = (uint16_t)(index + 1);
}

/* Returns the index of an extent that overlaps `query`, other than `ignored`, or NO_RANGE. */
INLINE size_t find_overlap(const struct range_set *set, struct extent query, size_t ignored) {
    if (query.start == query.end)
        return NO_RANGE;
    const uintptr_t first = query.start - min_size(query.start, set->max_bytes - 1);
    const uintptr_t last_granule = (query.end - 1) >> set->granule_shift;
    for (uintptr_t granule = first >> set->granule_shift; granule <= last_granule; granule++) {
        for (size_t i = set->heads[hash_granule(set, granule)]; i; i = set->next[i - 1]) {
            const struct extent extent = set->extents[i - 1];
            /* One comparison, since the order of two disjoint extents is not predictable. */
            const size_t sum = count_extent_bytes(query) + count_extent_bytes(extent) - 1;
            if (UNLIKELY(query.end - extent.start - 1 < sum) && i - 1 != ignored)
                return i - 1;
        }
    }
    return NO_RANGE;
}
