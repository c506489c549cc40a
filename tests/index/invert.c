#include "index/indices.h"

static size_t *generate_permutation(size_t n) {
    size_t *order = allocate_zeroed(n * sizeof *order);
    uint64_t stream = draw_u64();
    for (size_t i = 0; i < n; i++) {
        size_t other = draw_from_stream(&stream) % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static size_t draw_edge_biased_index(size_t n) {
    return draw_one_in(3) ? 0 : draw_one_in(2) ? n - 1 : draw_below(n);
}

PROPERTY(invert_permutation_matches_reference, 1000) {
    uint32_t type = draw_integer_type();
    size_t size = get_type_size(type);
    size_t n =
        size == 1 && draw_one_in(2) ? (draw_one_in(2) ? 127 : 255) + draw_below(3) : draw_length();
    const size_t *order = generate_permutation(n);
    uint8_t *src = allocate_guarded(n * size);
    for (size_t i = 0; i < n; i++)
        store_unsigned(src + i * size, size, order[i]);
    if (n && draw_one_in(2)) {
        uint64_t invalid[] = {order[draw_edge_biased_index(n)], order[draw_edge_biased_index(n)], n,
                              UINT64_MAX};
        store_unsigned(src + draw_edge_biased_index(n) * size, size, DRAW_ELEMENT(invalid));
    }

    uint8_t *expected = allocate_zeroed(n * size);
    bool *is_seen = allocate_zeroed(n);
    bool is_permutation = true;
    for (size_t i = 0; i < n && is_permutation; i++) {
        uint64_t value = load_unsigned(src + i * size, size);
        is_permutation = !compare_values(type, src + i * size, SIMDC_LT, &(uint64_t){0}) &&
                         value < n && !is_seen[value];
        if (is_permutation) {
            is_seen[value] = true;
            store_unsigned(expected + value * size, size, i);
        }
    }
    uint8_t *dst = allocate_guarded(n * size);
    assert_int_equal(simdc_invert_permutation(ctx, dst, src, n, type),
                     is_permutation ? (int64_t)n : SIMDC_ERANGE);
    if (is_permutation)
        assert_bytes_equal(dst, expected, n * size);
}
