/* Compiles a record into the loads, shuffles and stores of remap.c. */
#pragma once

#include "kernels/permute/control.h"
#include "kernels/permute/remap.h"

/* With at most this many windows of one source, a store's offsets fit a byte. */
static constexpr size_t MAX_SOURCE_WINDOWS = 4;

/* Each source is cut into windows from the lowest byte that an iteration loads, and a store uses
 * those that it has a byte in. Returns false if they are too many. */
INLINE bool plan_store(struct remap_store *store, const struct remap *plan,
                       const struct record *record, bool by_words) {
    const size_t width = get_shuffle_width(by_words);
    const size_t divisor = min_size(record->dst_stride, width);
    const vec record_index = divide_positions(width, divisor);
    const vec positions = get_positions(width) - multiply_bytes(record_index, divisor);
    const vec source_tags =
        vec_permute(load_repeated_table(record->tags + store->offset, width), positions, by_words);
    const vec entries = vec_permute(load_repeated_table(record->offsets + store->offset, width),
                                    positions, by_words);
    const vec offsets =
        entries + record_index * (uint8_t)record->src_stride - (uint8_t)plan->loads.start;
    const vec tags = source_tags | offsets / (uint8_t)width;
    const vec_mask is_fill = vec_equal(source_tags, vec_splat(FILL_TAG, 1), SIMDC_I8);
    vec_store(store->tags, tags);
    vec_store(store->indices, offsets % (uint8_t)width);
    vec_store(store->fill, vec_blend(is_fill, entries, (vec){}, 1));
    size_t count = 0;
    for (size_t source = 0; source < record->source_count; source++) {
        size_t tag = source * TAGS_PER_SOURCE;
        for (ptrdiff_t offset = plan->loads.start; offset < plan->loads.end;
             offset += (ptrdiff_t)width, tag++) {
            if (!vec_mask_to_bits(vec_equal(tags, vec_splat(tag, 1), SIMDC_I8), 1))
                continue;
            if (count == MAX_WINDOWS)
                return false;
            store->windows[count++] =
                (struct window){(uint8_t)tag, (uint8_t)source, (int16_t)offset};
        }
    }
    store->window_count = count;
    return true;
}

/* How many records `bytes` of a source hold, but at least 1. */
INLINE size_t count_loaded_records(const struct record *record, size_t bytes) {
    return 1 + (uint16_t)(bytes - min_size(record->src_bytes, bytes)) /
                   (uint16_t)get_magnitude(record->src_stride);
}

/* As many as fit a store, unless the last few need a window that they do not amortize. */
INLINE size_t count_iteration_records(const struct record *record, size_t width) {
    if (record->dst_stride >= width)
        return 1;
    const size_t count = simdc_tables.quotients[record->dst_stride][width];
    const size_t window_count =
        divide_round_up((count - 1) * get_magnitude(record->src_stride) + record->src_bytes, width);
    const size_t max_windows = record->source_count > 2 ? 1 : MAX_SOURCE_WINDOWS;
    if (window_count == 1 || !record->src_stride)
        return count;
    if (window_count > max_windows)
        return count_loaded_records(record, max_windows * width);
    const size_t fewer = count_loaded_records(record, (window_count - 1) * width);
    return window_count * count < (window_count + 1) * fewer ? fewer : count;
}

INLINE bool plan_stores(struct remap *plan, const struct record *record, bool by_words) {
    const size_t width = get_shuffle_width(by_words);
    if (record->has_gaps && !(HAS_MASKED_STORE && width == VEC_BYTES))
        return false;
    plan->width = width;
    plan->iteration_records = count_iteration_records(record, width);
    plan->vector_records = VEC_BYTES / width * plan->iteration_records;
    plan->store_count = divide_round_up(record->dst_stride, width);
    plan->is_exact = plan->iteration_records * record->dst_stride == width;
    const ptrdiff_t last = scale_stride(plan->iteration_records - 1, record->src_stride);
    const size_t window_count = divide_round_up(get_magnitude(last) + record->src_bytes, width);
    plan->loads.start = last < 0 ? last : 0;
    plan->loads.end = plan->loads.start + (ptrdiff_t)(window_count * width);
    /* Without mask registers, a window of words takes a blend as well as a shuffle. */
    size_t instruction_count = 0;
    for (size_t i = 0; i < plan->store_count; i++) {
        struct remap_store *store = &plan->stores[i];
        /* The last store overlaps the one before, so that it stays inside the record. */
        store->offset = i ? min_size(i * width, record->dst_stride - width) : 0;
        if (!plan_store(store, plan, record, by_words))
            return false;
        instruction_count += store->window_count * (by_words && !HAS_MASKED_STORE ? 2 : 1) + 1;
    }
    return instruction_count <= plan->iteration_records * record->element_count;
}

static bool plan_remap(struct remap *plan, const struct record *record) {
    plan->dst_stride = record->dst_stride;
    plan->src_stride = record->src_stride;
    plan->src_bytes = record->src_bytes;
    plan->source_count = record->source_count;
    plan->has_gaps = record->has_gaps;
    /* A byte shuffle is the faster one if each record stays inside its 128-bit lane. */
    const bool is_in_lane = record->src_stride == (ptrdiff_t)record->dst_stride &&
                            record->src_bytes <= record->dst_stride &&
                            record->dst_stride <= LANE128_BYTES &&
                            !(record->dst_stride & (record->dst_stride - 1)) &&
                            record->source_count == 1 && !record->has_gaps;
    if (BYTE_SHUFFLE_WIDTH < VEC_BYTES && record->alignment % 4 == 0 && !is_in_lane)
        return plan_stores(plan, record, true);
    return plan_stores(plan, record, false);
}
