#include "index/indices.h"

static uint64_t get_offset(const simdc_strings *strings, size_t i) {
    size_t size = get_type_size(strings->type);
    return load_unsigned((const uint8_t *)strings->offsets + i * size, size);
}

static void set_offset(const simdc_strings *strings, size_t i, uint64_t offset) {
    size_t size = get_type_size(strings->type);
    store_unsigned((uint8_t *)strings->offsets + i * size, size, offset);
}

/* The strings are short enough that `copy_count` copies of the longest fit a guarded array. */
static simdc_strings generate_strings(size_t n, size_t copy_count) {
    static const size_t max_lengths[] = {0, 1, 7, 8, 15, 16, 31, 32, 63, 64, 65, 200, 700};
    size_t max_length = DRAW_ELEMENT(max_lengths);
    while (max_length * (n + copy_count) > MAX_ARRAY_BYTES / 16)
        max_length /= 2;
    simdc_strings strings = {.type = SIMDC_U32 + (uint32_t)draw_below(4)};
    strings.offsets = allocate_guarded((n + 1) * get_type_size(strings.type));
    size_t end = draw_one_in(2) ? 0 : draw_below(100);
    size_t typical_length = draw_one_in(4) ? max_length / 8 : max_length;
    size_t min_length = draw_one_in(4) ? typical_length : 0;
    uint64_t stream = draw_u64();
    for (size_t i = 0; i <= n; i++) {
        set_offset(&strings, i, strings.data_size = end);
        uint64_t random_bits = draw_from_stream(&stream);
        end += random_bits % 128
                   ? min_length + (random_bits >> 8) % (typical_length - min_length + 1)
                   : max_length;
    }
    strings.data = allocate_guarded(strings.data_size);
    return strings;
}

/* Output buffers and their expected contents, including the bytes that must not be written. */
struct outputs {
    uint8_t *offsets, *data, *expected_offsets, *expected_data;
    size_t offset_bytes, bytes, data_capacity;
};

static struct outputs prepare_outputs(const simdc_strings *src, const size_t *rows, size_t count,
                                      size_t capacity) {
    size_t size = get_type_size(src->type);
    struct outputs out = {.offset_bytes = (capacity + 1) * size};
    for (size_t i = 0; i < count; i++)
        if (rows[i] != UNUSED_INDEX)
            out.bytes += get_offset(src, rows[i] + 1) - get_offset(src, rows[i]);
    out.data_capacity = out.bytes + (draw_one_in(2) ? 0 : draw_below(200));
    out.offsets = allocate_guarded(out.offset_bytes);
    out.data = allocate_guarded(out.data_capacity);
    out.expected_offsets = clone_guarded(out.offsets, out.offset_bytes);
    out.expected_data = clone_guarded(out.data, out.data_capacity);
    store_unsigned(out.expected_offsets, size, 0);
    for (size_t i = 0, end = 0; i < count; i++) {
        if (rows[i] != UNUSED_INDEX) {
            size_t start = get_offset(src, rows[i]);
            size_t length = get_offset(src, rows[i] + 1) - start;
            memcpy(out.expected_data + end, (const uint8_t *)src->data + start, length);
            end += length;
        }
        store_unsigned(out.expected_offsets + (i + 1) * size, size, end);
    }
    return out;
}

static void assert_outputs_equal(const struct outputs *out) {
    assert_bytes_equal(out->offsets, out->expected_offsets, out->offset_bytes);
    assert_bytes_equal(out->data, out->expected_data, out->data_capacity);
}

PROPERTY(compact_strings_matches_reference, 700) {
    size_t n = draw_length();
    simdc_strings src = generate_strings(n, 0);
    struct mask_fixture fixture = generate_mask(n);
    size_t *rows = allocate_zeroed(n * sizeof *rows);
    for (size_t i = 0, k = 0; i < n; k += fixture.is_selected[i++])
        rows[k] = i;
    size_t capacity = draw_one_in(2) ? fixture.count : n;
    struct outputs out = prepare_outputs(&src, rows, fixture.count, capacity);
    assert_int_equal(simdc_compact_strings_size(ctx, &src, n, fixture.mask), out.bytes);
    assert_int_equal(simdc_compact_strings(ctx, out.offsets, capacity, out.data, out.data_capacity,
                                           &src, n, fixture.mask),
                     fixture.count);
    assert_outputs_equal(&out);
    if (out.bytes)
        assert_int_equal(simdc_compact_strings(ctx, out.offsets, capacity,
                                               allocate_guarded(out.bytes - 1), out.bytes - 1, &src,
                                               n, fixture.mask),
                         SIMDC_ECAPACITY);
    if (fixture.count)
        assert_int_equal(
            simdc_compact_strings(ctx, allocate_guarded(fixture.count * get_type_size(src.type)),
                                  fixture.count - 1, out.data, out.bytes, &src, n, fixture.mask),
            SIMDC_ECAPACITY);
}

PROPERTY(gather_strings_matches_reference, 700) {
    size_t n = draw_length();
    size_t length = draw_one_in(2) ? draw_below(40) : draw_length();
    simdc_strings table = generate_strings(length, n);
    struct index_fixture fixture = generate_index(n, length);
    int64_t bytes = simdc_gather_strings_size(ctx, n, &table, length, &fixture.index);
    if (fixture.first_invalid < n) {
        uint8_t *offsets = allocate_guarded((n + 1) * get_type_size(table.type));
        assert_int_equal(bytes, SIMDC_ERANGE);
        assert_int_equal(simdc_gather_strings(ctx, offsets, n,
                                              allocate_zeroed(MAX_ARRAY_BYTES / 16),
                                              MAX_ARRAY_BYTES / 16, &table, length, &fixture.index),
                         SIMDC_ERANGE);
        return;
    }
    struct outputs out = prepare_outputs(&table, fixture.slots, n, n);
    assert_int_equal(bytes, out.bytes);
    assert_int_equal(simdc_gather_strings(ctx, out.offsets, n, out.data, out.data_capacity, &table,
                                          length, &fixture.index),
                     n);
    assert_outputs_equal(&out);
    if (out.bytes)
        assert_int_equal(simdc_gather_strings(ctx, out.offsets, n, allocate_guarded(out.bytes - 1),
                                              out.bytes - 1, &table, length, &fixture.index),
                         SIMDC_ECAPACITY);
}

PROPERTY(strings_fail_only_for_invalid_offsets_in_selected_rows, 400) {
    size_t n = 1 + draw_length();
    simdc_strings src = generate_strings(n, 0);
    size_t size = get_type_size(src.type);
    const uint64_t invalid[] = {src.data_size + 1, UINT64_MAX, UINT64_C(1) << (8 * size - 1), 0};
    set_offset(&src, draw_below(n + 1), DRAW_ELEMENT(invalid));
    struct mask_fixture fixture = generate_mask(n);
    uint32_t *identity = allocate_zeroed(n * sizeof *identity);
    int64_t bytes = 0;
    for (size_t i = 0; i < n; i++) {
        uint64_t start = get_offset(&src, identity[i] = (uint32_t)i);
        uint64_t end = get_offset(&src, i + 1);
        if (fixture.is_selected[i] && bytes >= 0)
            bytes =
                start > end || end > src.data_size ? SIMDC_ERANGE : bytes + (int64_t)(end - start);
    }
    simdc_index index = {identity, SIMDC_U32, .mask = fixture.mask};
    uint8_t *offsets = allocate_guarded((n + 1) * size);
    size_t data_capacity = 2 * src.data_size;
    uint8_t *data = allocate_guarded(data_capacity);
    assert_int_equal(simdc_compact_strings_size(ctx, &src, n, fixture.mask), bytes);
    assert_int_equal(simdc_gather_strings_size(ctx, n, &src, n, &index), bytes);
    assert_int_equal(
        simdc_compact_strings(ctx, offsets, n, data, data_capacity, &src, n, fixture.mask),
        bytes < 0 ? bytes : (int64_t)fixture.count);
    assert_int_equal(simdc_gather_strings(ctx, offsets, n, data, data_capacity, &src, n, &index),
                     bytes < 0 ? bytes : (int64_t)n);
}

EXAMPLE(strings_too_long_for_their_offsets_overflow) {
    constexpr size_t MEBIBYTE = 1 << 20;
    static const uint8_t zeros[4096];
    static const uint32_t narrow[] = {0, MEBIBYTE};
    static const int64_t wide[] = {0, MEBIBYTE};
    simdc_strings table = {narrow, allocate_zeroed(MEBIBYTE), MEBIBYTE, SIMDC_I32};
    simdc_index index = {zeros, SIMDC_U8};
    assert_int_equal(simdc_gather_strings_size(ctx, 2047, &table, 1, &index), 2047 * MEBIBYTE);
    assert_int_equal(simdc_gather_strings_size(ctx, 2048, &table, 1, &index), SIMDC_EOVERFLOW);
    table.type = SIMDC_U32;
    assert_int_equal(simdc_gather_strings_size(ctx, 4095, &table, 1, &index), INT64_C(4095) << 20);
    assert_int_equal(simdc_gather_strings_size(ctx, 4096, &table, 1, &index), SIMDC_EOVERFLOW);
    table = (simdc_strings){wide, table.data, MEBIBYTE, SIMDC_I64};
    assert_int_equal(simdc_gather_strings_size(ctx, 4096, &table, 1, &index), INT64_C(1) << 32);

    /* Offsets that decrease between the selected strings can make a compaction grow too. */
    uint32_t *sawtooth = allocate_zeroed(4097 * sizeof *sawtooth);
    for (size_t i = 0; i <= 4096; i++)
        sawtooth[i] = narrow[i % 2];
    simdc_mask at_zero = {sawtooth, SIMDC_U32, SIMDC_EQ};
    table = (simdc_strings){sawtooth, table.data, MEBIBYTE, SIMDC_I32};
    assert_int_equal(simdc_compact_strings_size(ctx, &table, 4096, &at_zero), SIMDC_EOVERFLOW);
}

EXAMPLE(empty_strings_accept_null_arrays) {
    int32_t first = 7;
    simdc_strings none = {.type = SIMDC_I32};
    assert_int_equal(simdc_compact_strings(ctx, &first, SIZE_MAX, nullptr, 0, &none, 0, nullptr),
                     0);
    assert_int_equal(first, 0);
    first = 7;
    simdc_index index = {.type = SIMDC_I32};
    assert_int_equal(simdc_gather_strings(ctx, &first, 0, nullptr, 0, &none, 0, &index), 0);
    assert_int_equal(first, 0);
}

TEST_ONCE(strings_reject_invalid_arguments) {
    int32_t offsets[] = {0, 2, 5};
    char data[] = "hello";
    uint8_t indices[16] = {1, 0};
    int32_t dst_offsets[3];
    char dst_data[5];
    const simdc_strings valid = {offsets, data, 5, SIMDC_I32};
    const simdc_strings invalid[] = {{nullptr, data, 5, SIMDC_I32},
                                     {offsets, nullptr, 5, SIMDC_I32},
                                     {offsets, data, 5, SIMDC_I16},
                                     {offsets, data, 5, SIMDC_F32},
                                     {offsets, data, 5, SIMDC_I32, .reserved = 1}};
    const simdc_index index = {indices, SIMDC_U8};
    for (size_t i = 0; i <= sizeof invalid / sizeof *invalid; i++) {
        const simdc_strings *src = i ? &invalid[i - 1] : nullptr;
        assert_int_equal(simdc_compact_strings(ctx, dst_offsets, 2, dst_data, 5, src, 2, nullptr),
                         SIMDC_EINVAL);
        assert_int_equal(simdc_compact_strings_size(ctx, src, 2, nullptr), SIMDC_EINVAL);
        assert_int_equal(simdc_gather_strings(ctx, dst_offsets, 2, dst_data, 5, src, 2, &index),
                         SIMDC_EINVAL);
        assert_int_equal(simdc_gather_strings_size(ctx, 2, src, 2, &index), SIMDC_EINVAL);
    }
    const simdc_index invalid_indices[] = {{nullptr, SIMDC_U8},
                                           {indices, SIMDC_F32},
                                           {indices, SIMDC_U8, SIMDC_ADD},
                                           {indices, SIMDC_U8, .table_stride = 4},
                                           {indices, SIMDC_U8, .reserved = 1}};
    for (size_t i = 0; i <= sizeof invalid_indices / sizeof *invalid_indices; i++)
        assert_int_equal(
            simdc_gather_strings_size(ctx, 2, &valid, 2, i ? &invalid_indices[i - 1] : nullptr),
            SIMDC_EINVAL);
    assert_int_equal(simdc_compact_strings(ctx, nullptr, 2, dst_data, 5, &valid, 2, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_compact_strings(ctx, dst_offsets, 2, nullptr, 5, &valid, 2, nullptr),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_compact_strings_size(ctx, &valid, SIZE_MAX, nullptr), SIMDC_EOVERFLOW);

    const simdc_mask mask = {indices, SIMDC_U8};
    const simdc_index masked = {offsets, SIMDC_U8, .mask = &mask};
    void *const overlapping[][2] = {{offsets, dst_data},    {dst_offsets, data},
                                    {dst_offsets, offsets}, {dst_offsets, dst_offsets},
                                    {indices, dst_data},    {dst_offsets, indices}};
    for (size_t i = 0; i < sizeof overlapping / sizeof *overlapping; i++) {
        void *const *dst = overlapping[i];
        assert_int_equal(simdc_compact_strings(ctx, dst[0], 2, dst[1], 5, &valid, 2, &mask),
                         SIMDC_EOVERLAP);
        assert_int_equal(simdc_gather_strings(ctx, dst[0], 2, dst[1], 5, &valid, 2, &index),
                         SIMDC_EOVERLAP);
        assert_int_equal(simdc_gather_strings(ctx, dst[0], 2, dst[1], 5, &valid, 2, &masked),
                         SIMDC_EOVERLAP);
    }
    assert_int_equal(indices[0], 1);
}
