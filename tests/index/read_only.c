/* Elements that a call does not select lie on read-only pages, so any store to one is a fault. */
#include "index/indices.h"

#include <sys/mman.h>
#include <unistd.h>

/* Returns `n` zeros, of which the first `count` are writable if `is_prefix`, or else the others. */
static uint8_t *map_split_array(size_t n, size_t size, size_t count, bool is_prefix,
                                size_t *half_bytes) {
    const size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    *half_bytes = (n * size / page_bytes + 1) * page_bytes;
    uint8_t *pages = mmap(nullptr, 2 * *half_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(pages, MAP_FAILED);
    uint8_t *middle = pages + *half_bytes;
    assert_int_equal(mprotect(is_prefix ? pages : middle, *half_bytes, PROT_READ | PROT_WRITE), 0);
    return middle - count * size;
}

PROPERTY(gather_without_fill_stores_only_selected_elements, 300) {
    const size_t n = 1 + draw_below(draw_one_in(2) ? 70 : 3000);
    const size_t size = draw_one_in(3) ? 1 + draw_below(40) : (size_t)1 << draw_below(5);
    const size_t length = 1 + draw_table_length(size);
    const size_t split = draw_one_in(2) ? draw_below(n) : n - 1;
    const bool is_prefix = draw_one_in(2);
    const bool uses_mask = draw_one_in(2);
    const uint8_t *table = allocate_guarded(length * size);
    int32_t *indices = allocate_zeroed(n * sizeof *indices);
    uint8_t *is_selected = allocate_zeroed(n);
    uint8_t *expected = allocate_zeroed(n * size);
    for (size_t i = 0; i < n; i++) {
        is_selected[i] = (i < split) == is_prefix;
        indices[i] = is_selected[i] || uses_mask ? (int32_t)draw_below(length) : -1;
        if (is_selected[i])
            memcpy(expected + i * size, table + (size_t)indices[i] * size, size);
    }
    const simdc_mask mask = {is_selected, SIMDC_U8};
    const simdc_index index = {indices, SIMDC_I32, uses_mask ? SIMDC_CHECK : SIMDC_SKIP,
                               uses_mask ? &mask : nullptr};
    size_t half_bytes = 0;
    uint8_t *dst = map_split_array(n, size, split, is_prefix, &half_bytes);
    assert_int_equal(simdc_gather(ctx, dst, n, table, length, size, &index, nullptr), n);
    assert_bytes_equal(dst, expected, n * size);
    munmap(dst + split * size - half_bytes, 2 * half_bytes);
}

EXAMPLE(scatter_reduce_stores_only_to_indexed_elements) {
    constexpr size_t INDEX_COUNT = 1500;
    const simdc_index index = {allocate_zeroed(INDEX_COUNT * 4), SIMDC_U32};
    const uint8_t *src = allocate_guarded(INDEX_COUNT * 8);
    size_t half_bytes = 0;
    uint8_t *table = map_split_array(4, 8, 1, true, &half_bytes);
    for (uint32_t flags = 0; flags <= SIMDC_SCALAR_SRC; flags += SIMDC_SCALAR_SRC)
        assert_int_equal(simdc_scatter_reduce(ctx, table, 4, src, INDEX_COUNT, SIMDC_U64, SIMDC_ADD,
                                              &index, flags),
                         INDEX_COUNT);
    munmap(table + 8 - half_bytes, 2 * half_bytes);
}
