#include "kernels/index/gather_rounded.h"

#include "kernels/index/lanes.h"

NOINLINE static bool gather_exactly(const struct index_loop *loop, size_t first, size_t end) {
    const size_t size = loop->table.size;
    const size_t stride = loop->table.stride;
    const size_t width = loop->indices.width;
    return size <= 4
               ? gather_singly(loop, first, end, nullptr, stride, width, make_copy_widths(size, 2))
           : size <= 8
               ? gather_singly(loop, first, end, nullptr, stride, width, make_copy_widths(size, 4))
           : size <= 16
               ? gather_singly(loop, first, end, nullptr, stride, width, make_copy_widths(size, 8))
               : gather_singly(loop, first, end, nullptr, stride, width,
                               make_copy_widths(size, 16));
}

/* Copies `bytes` for each element, and the next element overwrites the excess. An iteration that
 * would read past the table copies exactly, and so does the tail. */
INLINE bool gather_rounded_to(const struct index_loop *loop, size_t first, size_t end, size_t bytes,
                              size_t width) {
    const struct table table = loop->table;
    const size_t prefetch_end = loop->prefetch_end;
    const size_t has_excess = bytes > table.size;
    const size_t overread_limit = table.length - (has_excess && !table.is_padded);
    const vec last = vec_splat(get_last_index(overread_limit, width), width);
    const uint8_t *indices = loop->indices.data + first * width;
    uint8_t *dst = loop->dst + first * table.size;
    while (first < end) {
        for (; first + UNROLL_COUNT + has_excess <= end && are_in_range(indices, last, width);
             first += UNROLL_COUNT) {
            prefetch_array(indices, width);
            if (UNLIKELY(first < prefetch_end))
                prefetch_table(table.data, indices, table.stride, bytes - 1, width);
            UNROLL(4)
            for (size_t i = 0; i < UNROLL_COUNT; i += 2, dst += 2 * table.size) {
                size_t pair[2];
                load_index_pair(pair, indices + i * width, width);
                memcpy(dst, table.data + pair[0] * table.stride, bytes);
                memcpy(dst + table.size, table.data + pair[1] * table.stride, bytes);
            }
            indices += UNROLL_COUNT * width;
        }
        const size_t count = min_size(end - first, UNROLL_COUNT);
        if (!gather_exactly(loop, first, first + count))
            return false;
        first += count;
        indices += count * width;
        dst += count * table.size;
    }
    return true;
}

static bool gather_rounded(const struct index_loop *loop, size_t first, size_t end) {
    const size_t size = loop->table.size;
    const size_t width = loop->indices.width;
    return size <= 4    ? WITH_WIDTH(width, gather_rounded_to, loop, first, end, 4)
           : size <= 8  ? WITH_WIDTH(width, gather_rounded_to, loop, first, end, 8)
           : size <= 16 ? WITH_WIDTH(width, gather_rounded_to, loop, first, end, 16)
                        : WITH_WIDTH(width, gather_rounded_to, loop, first, end, 32);
}

DEFINE_KERNELS(gather_rounded) = {gather_rounded};
