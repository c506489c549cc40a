#include "kernels/index/invert.h"

#include "kernels/index/lanes.h"

INLINE bool scatter_by_size(const struct index_loop *loop, size_t first, size_t end, size_t size) {
    uint8_t *table = loop->table.data;
    const uint8_t *indices = loop->indices.data + first * size;
    const size_t length = loop->table.length;
    const size_t prefetch_end = loop->prefetch_end;
    const vec last = vec_splat(length - 1, size);
    for (; size >= 4 && first + UNROLL_COUNT <= end;
         first += UNROLL_COUNT, indices += UNROLL_COUNT * size) {
        if (!are_in_range(indices, last, size))
            return false;
        prefetch_array(indices, size);
        if (UNLIKELY(first < prefetch_end))
            prefetch_table(table, indices, size, 0, size);
        UNROLLED
        for (size_t i = 0; i < UNROLL_COUNT; i += 2) {
            size_t pair[2];
            load_index_pair(pair, indices + i * size, size);
            store_lane(table + pair[0] * size, first + i, size);
            store_lane(table + pair[1] * size, first + i + 1, size);
        }
    }
    for (; first < end; first++, indices += size) {
        const uint64_t index = load_lane(indices, size);
        if (UNLIKELY(index >= length))
            return false;
        store_lane(table + index * size, first, size);
    }
    return true;
}

static bool scatter_positions(const struct index_loop *loop, size_t first, size_t end) {
    return WITH_LANE_SIZE(loop->table.size, scatter_by_size, loop, first, end);
}

DEFINE_KERNELS(invert) = {scatter_positions};
