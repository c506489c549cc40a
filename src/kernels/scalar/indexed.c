#include "kernels/scalar/indexed.h"

bool simdc_run_prefetching(index_kernel *kernel, const struct index_loop *loop, size_t first,
                           size_t end) {
    const struct table table = loop->table;
    const struct indices indices = loop->indices;
    const uint16_t *positions = loop->positions;
    const bool may_straddle_lines = table.size > CACHE_LINE || table.size & (table.size - 1);
    for (; first < loop->prefetch_end && first + UNROLL_COUNT <= end; first += UNROLL_COUNT) {
        for (size_t i = 0, k = first + TABLE_PREFETCH_DISTANCE; i < UNROLL_COUNT; i++, k++) {
            const size_t offset =
                load_index(indices.data, positions ? positions[k] : k, indices.width) *
                table.stride;
            prefetch(table.data, offset);
            if (may_straddle_lines)
                prefetch(table.data, offset + table.size - 1);
        }
        if (!kernel(loop, first, first + UNROLL_COUNT))
            return false;
    }
    return kernel(loop, first, end);
}

INLINE bool gather_any_size(const struct index_loop *loop, size_t first, size_t end,
                            const uint16_t *positions) {
    return WITH_COPY_WIDTHS(loop->table.size, gather_singly, loop, first, end, positions,
                            loop->table.stride, loop->indices.width);
}

static bool gather_elements(const struct index_loop *loop, size_t first, size_t end) {
    return WITH_POSITIONS(loop->positions, gather_any_size, loop, first, end);
}

bool simdc_gather_singly(const struct index_loop *loop, size_t first, size_t end) {
    return run_prefetching(gather_elements, loop, first, end);
}

INLINE bool scatter_singly(const struct index_loop *loop, size_t first, size_t end,
                           const uint16_t *positions, struct copy_widths widths) {
    const struct table table = loop->table;
    const struct indices indices = loop->indices;
    const struct operand src = loop->src;
    for (size_t k = first; k < end; k++) {
        const size_t i = positions ? positions[k] : k;
        copy_element(table.data + load_index(indices.data, i, indices.width) * table.stride,
                     advance_operand(src, i).data, widths);
    }
    return true;
}

INLINE bool scatter_any_size(const struct index_loop *loop, size_t first, size_t end,
                             const uint16_t *positions) {
    return WITH_COPY_WIDTHS(loop->table.size, scatter_singly, loop, first, end, positions);
}

NOINLINE static bool scatter_elements(const struct index_loop *loop, size_t first, size_t end) {
    return WITH_POSITIONS(loop->positions, scatter_any_size, loop, first, end);
}

bool simdc_scatter_singly(const struct index_loop *loop, size_t first, size_t end) {
    return run_prefetching(scatter_elements, loop, first, end);
}

INLINE bool scatter_packed(const struct index_loop *loop, size_t first, size_t end, size_t size,
                           size_t width) {
    uint8_t *table = loop->table.data;
    const uint8_t *indices = loop->indices.data + first * width;
    const uint8_t *src = advance_operand(loop->src, first).data;
    const size_t src_increment = UNROLL_COUNT * loop->src.stride;
    const size_t prefetch_end = loop->prefetch_end;
    uint8_t repeated[UNROLL_COUNT * MAX_PACKED_SCATTER_SIZE];
    if (UNLIKELY(!src_increment)) {
        UNROLL(1)
        for (size_t i = 0; i < UNROLL_COUNT; i++)
            memcpy(repeated + i * size, src, size);
        src = repeated;
    }
    for (; first + UNROLL_COUNT <= end;
         first += UNROLL_COUNT, indices += UNROLL_COUNT * width, src += src_increment) {
        if (UNLIKELY(first < prefetch_end))
            prefetch_table(table, indices, size, size == 12 ? 11 : 0, width);
        prefetch_array(indices, width);
        if (size <= 8)
            prefetch_array(src, size);
        UNROLLED
        for (size_t i = 0; i < UNROLL_COUNT; i += 2) {
            size_t pair[2];
            load_index_pair(pair, indices + i * width, width);
            memcpy(table + pair[0] * size, src + i * size, size);
            memcpy(table + pair[1] * size, src + (i + 1) * size, size);
        }
    }
    return first == end || scatter_elements(loop, first, end);
}

#define DEFINE_SCATTER(size)                                                                       \
    static bool scatter_##size(const struct index_loop *loop, size_t first, size_t end) {          \
        return WITH_WIDTH(loop->indices.width, scatter_packed, loop, first, end, size);            \
    }
#define LIST_SCATTER(size) [size] = scatter_##size,
#define EACH_PACKED_SIZE(X) X(1) X(2) X(4) X(8) X(12) X(16)

EACH_PACKED_SIZE(DEFINE_SCATTER)

index_kernel *const simdc_packed_scatters[] = {EACH_PACKED_SIZE(LIST_SCATTER)};
