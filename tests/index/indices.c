/* First, because its parameters would shadow the harness's `ctx`. */
#include "dispatch/context.h"

#include "index/indices.h"

size_t draw_table_length(size_t size) {
    static const size_t boundaries[] = {2, 4, 8, 16, 32, 64, 128, 256, 256, 512, 1024};
    if (size > 80)
        return draw_below(300);
    switch (draw_below(8)) {
    case 0: return draw_below(20);
    case 1: return draw_below(300);
    case 2:
    case 3: return draw_below(5000);
    case 4: return draw_one_in(8) && size <= 16 ? 65534 + draw_below(5) : draw_below(1000);
    default: return DRAW_ELEMENT(boundaries) + draw_below(3) - 1;
    }
}

uint32_t draw_integer_type(void) {
    static const uint32_t types[] = {SIMDC_U8,  SIMDC_I8,  SIMDC_U16, SIMDC_I16, SIMDC_U32,
                                     SIMDC_I32, SIMDC_U32, SIMDC_I32, SIMDC_U64, SIMDC_I64};
    return DRAW_ELEMENT(types);
}

size_t draw_table_stride(simdc_index *index, size_t size) {
    index->table_stride = draw_one_in(5) ? size + draw_below(20) : 0;
    return index->table_stride ? index->table_stride : size;
}

static bool is_signed_type(uint32_t type) {
    return type == SIMDC_I8 || type == SIMDC_I16 || type == SIMDC_I32 || type == SIMDC_I64;
}

/* Writes values below `limit`: random, sorted, in constant, ascending or descending runs, or mostly
 * one value. */
static void fill_valid_indices(uint8_t *data, size_t n, size_t width, uint64_t limit) {
    static const size_t jump_periods[] = {1, 1, 1, 3, 40, 300, 100000};
    static const struct {
        int min_delta;
        unsigned delta_count;
    } delta_ranges[] = {{0, 1}, {1, 1}, {-1, 1}, {0, 2}, {0, 4}, {-2, 7}};
    size_t jump_period = DRAW_ELEMENT(jump_periods);
    size_t range = draw_below(sizeof delta_ranges / sizeof *delta_ranges);
    bool has_heavy_hitter = draw_one_in(6);
    uint64_t stream = draw_u64();
    uint64_t value = draw_u64() % limit;
    for (size_t i = 0; i < n; i++) {
        uint64_t random_bits = draw_from_stream(&stream);
        if ((uint32_t)random_bits % jump_period == 0)
            value = has_heavy_hitter && random_bits >> 61 ? limit / 2 : random_bits >> 32;
        else
            value += (uint64_t)(delta_ranges[range].min_delta +
                                (int)((random_bits >> 32) % delta_ranges[range].delta_count));
        value = value < limit ? value : value % limit;
        store_unsigned(data + i * width, width, value);
    }
}

static void inject_out_of_range_indices(uint8_t *data, size_t n, uint32_t type, uint64_t length,
                                        const uint8_t *is_excluded) {
    size_t width = get_type_size(type);
    uint64_t sign = UINT64_C(1) << (8 * width - 1);
    size_t count = draw_one_in(2) ? 1 : 1 + n / 4;
    size_t kind_count = draw_one_in(3) ? 3 : 12;
    uint64_t stream = draw_u64();
    while (n && count--) {
        uint64_t random_bits = draw_from_stream(&stream);
        uint64_t values[] = {UINT64_MAX,  -length,    -(random_bits % (length + 1)),
                             -length - 1, length,     2 * length,
                             sign,        sign - 1,   random_bits % (length + 1) + (sign >> 1),
                             random_bits, length + 1, random_bits % (length + 1) + 256};
        size_t i = draw_from_stream(&stream) % n;
        if (!is_excluded || !is_excluded[i])
            store_unsigned(data + i * width, width, values[draw_from_stream(&stream) % kind_count]);
    }
}

/* Returns false for SIMDC_ERANGE. */
static bool resolve_index(size_t *slot, const simdc_index *index, size_t i, uint64_t length) {
    size_t width = get_type_size(index->type);
    const uint8_t *element = (const uint8_t *)index->data + i * width;
    bool is_negative = is_signed_type(index->type) && load_signed(element, width) < 0;
    uint64_t magnitude =
        is_negative ? -(uint64_t)load_signed(element, width) : load_unsigned(element, width);
    if (!is_negative && magnitude < length)
        *slot = (size_t)magnitude;
    else if (index->bounds == SIMDC_FROM_END && is_negative && magnitude <= length)
        *slot = (size_t)(length - magnitude);
    else if (index->bounds == SIMDC_WRAP && length)
        *slot = (size_t)((is_negative ? length - magnitude % length : magnitude) % length);
    else if (index->bounds == SIMDC_CLAMP && length)
        *slot = is_negative ? 0 : (size_t)length - 1;
    else
        return index->bounds == SIMDC_SKIP;
    return true;
}

static void randomize_gather_tuning(void) {
    struct tuning *tuning = &((simdc_context *)ctx)->tuning;
    tuning->gather_instruction_min_bytes = draw_one_in(2) ? 0 : SIZE_MAX;
    tuning->table_prefetch_min_bytes = draw_one_in(3) ? 0 : SIZE_MAX;
    if (draw_one_in(3)) {
        tuning->index_sample_min_length = 16;
        tuning->heavy_hitter_min_length = 64;
        tuning->ordered_table_min_length = 0;
    }
}

struct index_fixture generate_index(size_t n, size_t length) {
    static const uint32_t modes[] = {SIMDC_CHECK, SIMDC_CHECK, SIMDC_FROM_END, SIMDC_WRAP,
                                     SIMDC_CLAMP, SIMDC_SKIP,  SIMDC_TRUST};
    randomize_gather_tuning();
    uint32_t type = draw_integer_type();
    uint32_t bounds = DRAW_ELEMENT(modes);
    if (bounds == SIMDC_TRUST && !length)
        bounds = SIMDC_SKIP;
    size_t width = get_type_size(type);
    uint64_t value_count =
        width == 8 ? UINT64_MAX : UINT64_C(1) << (8 * width - is_signed_type(type));
    struct mask_fixture fixture = draw_one_in(3) ? generate_mask(n) : evaluate_mask(nullptr, n);
    uint8_t *data = allocate_guarded(n * width);
    if (length)
        fill_valid_indices(data, n, width, length < value_count ? length : value_count);
    if (draw_one_in(2))
        inject_out_of_range_indices(data, n, type, length,
                                    bounds == SIMDC_TRUST || draw_one_in(3) ? fixture.is_selected
                                                                            : nullptr);

    size_t *slots = allocate_zeroed(n * sizeof *slots);
    struct index_fixture result = {{data, type, bounds, fixture.mask}, slots, n};
    for (size_t i = n; i--;) {
        slots[i] = UNUSED_INDEX;
        if (fixture.is_selected[i] && !resolve_index(&slots[i], &result.index, i, length))
            result.first_invalid = i;
    }
    return result;
}
