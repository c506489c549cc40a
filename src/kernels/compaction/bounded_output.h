/* Exact output from unmasked stores, with no branch that depends on the mask. A store that would
 * pass the end is redirected to a buffer, from which the last few elements are copied. */
#pragma once

#include "common/types.h"

/* The widest unmasked access of any backend. */
static constexpr size_t MAX_ACCESS_BYTES = 32;

/* Copies a multiple of `size` bytes, fewer than `max_bytes`; both are literal powers of two. A
 * power of two that the length lacks is stored to a dummy, or with `guards_src` also loaded from
 * it. */
INLINE void copy_branchless(uint8_t *dst, const uint8_t *src, size_t bytes, size_t max_bytes,
                            size_t size, bool guards_src) {
    static const uint8_t zeros[MAX_ACCESS_BYTES / 2];
    uint8_t dummy[MAX_ACCESS_BYTES / 2];
    UNROLLED
    for (size_t width = MAX_ACCESS_BYTES / 2; width; width /= 2) {
        if (width < size || width >= max_bytes)
            continue;
        const size_t offset = bytes & -(2 * width);
        if (guards_src)
            memcpy(dst + offset, select_address(bytes & width, src + offset, zeros), width);
        else
            memcpy(select_address(bytes & width, dst + offset, dummy), src + offset, width);
    }
}

struct bounded_output {
    uint8_t *next;      /* where the next store belongs */
    size_t buffered;    /* the bytes before `next` that are in the buffer */
    uintptr_t limit;    /* the last address that takes a direct store */
    uintptr_t distance; /* from the output to the buffer */
};

/* For stores of `access_bytes` between `dst` and `end`. `buffer` has twice as many bytes. */
INLINE struct bounded_output begin_bounded_output(uint8_t *dst, const uint8_t *end, uint8_t *buffer,
                                                  size_t access_bytes) {
    const uintptr_t limit = (uintptr_t)end - access_bytes;
    return (struct bounded_output){dst, 0, limit, (uintptr_t)buffer - limit};
}

/* Signed, since `limit` wraps for an empty output at nullptr. */
INLINE intptr_t get_excess(const struct bounded_output *output, const uint8_t *dst) {
    return (intptr_t)((uintptr_t)dst - output->limit);
}

/* Returns the address for a store whose first `bytes` are output. */
INLINE uint8_t *reserve_bounded_output(struct bounded_output *output, size_t bytes) {
    const uintptr_t dst = (uintptr_t)output->next;
    const uintptr_t is_redirected = make_opaque_mask(get_excess(output, output->next) > 0);
    output->next += bytes;
    output->buffered += bytes & is_redirected;
    return (uint8_t *)(dst + (output->distance & is_redirected));
}

/* Returns the end of the output. */
INLINE uint8_t *finish_bounded_output(const struct bounded_output *output, size_t access_bytes,
                                      size_t size) {
    uint8_t *dst = output->next - output->buffered;
    const intptr_t excess = get_excess(output, dst);
    const uintptr_t shortfall = -(uintptr_t)excess & make_opaque_mask(excess < 0);
    const uintptr_t src = (uintptr_t)dst + shortfall + output->distance;
    copy_branchless(dst, (const uint8_t *)src, output->buffered, access_bytes, size, false);
    return output->next;
}
