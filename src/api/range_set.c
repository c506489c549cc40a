#include "api/range_set.h"

#include "common/bits.h"

void simdc_init_range_set(struct range_set *set, size_t capacity, size_t max_bytes) {
    /* From two to four buckets for each extent keep the chains short. */
    const size_t bucket_bits = find_highest_bit(2 * max_size(capacity, 1) - 1) + 1;
    set->count = 0;
    set->max_bytes = max_size(max_bytes, 1);
    set->granule_shift = (unsigned)find_highest_bit(2 * (uint64_t)set->max_bytes - 1);
    set->hash_shift = (unsigned)(WORD_BITS - bucket_bits);
    memset(set->heads, 0, sizeof *set->heads << bucket_bits);
}
