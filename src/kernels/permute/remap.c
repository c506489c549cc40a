#include "kernels/permute/remap_plan.h"

#include <partial.h>

/* Where a shuffle spans only 128 bits, each 128-bit lane does one iteration. Its loads or stores
 * are then separate, unless the iterations are contiguous. */
enum access : uint8_t { VECTORS, LANES128, MASKED };

struct loop_variant {
    bool by_words;
    enum access loads, stores;
};

/* What the loop over one store keeps in registers. */
struct loop {
    uint8_t *dst;
    const uint8_t *windows[MAX_WINDOWS];
    vec_mask masks[MAX_WINDOWS];
    vec indices, fill;
    uint64_t store_mask;
    ptrdiff_t offset, dst_stride, src_stride;
};

INLINE vec_mask match_tag(const struct remap_store *store, size_t tag) {
    return vec_equal(vec_load(store->tags), vec_splat(tag, 1), SIMDC_I8);
}

INLINE uint64_t make_store_mask(const struct remap_store *store, size_t bytes) {
    return ~vec_mask_to_bits(match_tag(store, GAP_TAG), 1) & make_low_mask(bytes);
}

INLINE void run_vector(struct loop *loop, struct loop_variant variant, size_t window_count) {
    const size_t iteration_count = VEC_BYTES / get_shuffle_width(variant.by_words);
    vec value = loop->fill;
    UNROLLED
    for (size_t i = 0; i < MAX_WINDOWS; i++) {
        if (i == window_count)
            break;
        const uint8_t *src = loop->windows[i] + loop->offset;
        const vec table =
            variant.loads == VECTORS ? vec_load(src) : vec_load_lanes128(src, loop->src_stride);
        value = vec_permute_into(value, loop->masks[i], table, loop->indices, variant.by_words);
    }
    if (variant.stores == MASKED)
        vec_store_where(loop->dst, value, loop->store_mask);
    else if (variant.stores == LANES128)
        vec_store_lanes128(loop->dst, loop->dst_stride, value);
    else
        vec_store(loop->dst, value);
    loop->dst += scale_stride(iteration_count, loop->dst_stride);
    loop->offset += scale_stride(iteration_count, loop->src_stride);
}

/* The arguments of run_store. */
struct store_range {
    uint8_t *dst;
    const uint8_t *const *sources;
    const struct remap *plan;
    const struct remap_store *store;
    size_t first, vector_count;
};

/* `literal_count` is the store's window count, or 0 for a loop that handles any. */
INLINE void run_loop(struct store_range range, struct loop_variant variant, size_t literal_count) {
    const struct remap *plan = range.plan;
    const size_t window_count = literal_count ? literal_count : range.store->window_count;
    struct loop loop;
    loop.dst = range.dst + range.store->offset;
    loop.dst_stride = (ptrdiff_t)(plan->iteration_records * plan->dst_stride);
    loop.src_stride = scale_stride(plan->iteration_records, plan->src_stride);
    loop.offset = 0;
    loop.indices = vec_load(range.store->indices);
    loop.fill = vec_load(range.store->fill);
    loop.store_mask = make_store_mask(range.store, min_size((size_t)loop.dst_stride, VEC_BYTES));
    const ptrdiff_t start = scale_stride(range.first, plan->src_stride);
    UNROLLED
    for (size_t i = 0; i < MAX_WINDOWS; i++) {
        const bool is_used = i < window_count;
        const struct window window = is_used ? range.store->windows[i] : (struct window){};
        loop.windows[i] =
            is_used ? range.sources[window.source] + (start + window.offset) : nullptr;
        loop.masks[i] = match_tag(range.store, window.tag);
    }
    size_t remaining = range.vector_count;
    /* Stores that overlap each other are slower unrolled. */
    for (const bool unrolls = literal_count == 1 && plan->is_exact; unrolls && remaining >= 4;
         remaining -= 4) {
        UNROLLED
        for (size_t i = 0; i < 4; i++)
            run_vector(&loop, variant, 1);
    }
    for (; remaining; remaining--)
        run_vector(&loop, variant, window_count);
}

INLINE void dispatch_window_count(struct store_range range, struct loop_variant variant) {
    const size_t count = range.store->window_count;
    const bool is_full_width = variant.loads == VECTORS && variant.stores == VECTORS;
    if (count == 1)
        run_loop(range, variant, 1);
    else if (count == 2)
        run_loop(range, variant, 2);
    else if (count == 3 && is_full_width)
        run_loop(range, variant, 3);
    else if (count == 4 && is_full_width)
        run_loop(range, variant, 4);
    else
        run_loop(range, variant, 0);
}

INLINE bool moves_words(const struct remap *plan) {
    return BYTE_SHUFFLE_WIDTH < VEC_BYTES && plan->width == VEC_BYTES;
}

static void run_store(uint8_t *dst, const uint8_t *const *sources, const struct remap *plan,
                      const struct remap_store *store, size_t first, size_t vector_count) {
    const struct store_range range = {dst, sources, plan, store, first, vector_count};
    const bool by_words = BYTE_SHUFFLE_WIDTH < VEC_BYTES;
    if (HAS_MASKED_STORE && plan->has_gaps)
        dispatch_window_count(range, (struct loop_variant){by_words, VECTORS, MASKED});
    else if (!by_words || moves_words(plan))
        dispatch_window_count(range, (struct loop_variant){by_words, VECTORS, VECTORS});
    else if (!plan->is_exact)
        dispatch_window_count(range, (struct loop_variant){false, LANES128, LANES128});
    else if (store->window_count != 1 ||
             scale_stride(plan->iteration_records, plan->src_stride) != LANE128_BYTES)
        dispatch_window_count(range, (struct loop_variant){false, LANES128, VECTORS});
    else
        run_loop(range, (struct loop_variant){false, VECTORS, VECTORS}, 1);
}

/* Loads the part of a window that is inside `bounds`. Where masked loads are slow, it loads the
 * nearest whole window instead, and adjusts `indices`. */
INLINE vec load_clipped(const uint8_t *source, ptrdiff_t offset, struct bounds bounds, size_t width,
                        vec *indices) {
    const ptrdiff_t last = bounds.end - (ptrdiff_t)width;
    if (!HAS_MASKED_STORE && bounds.start <= last) {
        const ptrdiff_t nearest = offset < bounds.start ? bounds.start
                                  : offset > last       ? last
                                                        : offset;
        *indices += (uint8_t)(offset - nearest);
        return load_repeated_table(source + nearest, width);
    }
    if (offset >= bounds.end || offset + VEC_BYTES <= bounds.start)
        return (vec){};
    return vec_load_range((uintptr_t)source + (uintptr_t)offset,
                          offset < bounds.start ? (size_t)(bounds.start - offset) : 0,
                          min_size((size_t)(bounds.end - offset), VEC_BYTES));
}

static void run_clipped(uint8_t *dst, const uint8_t *const *sources, const struct remap *plan,
                        size_t first, size_t end, const struct bounds *bounds) {
    const size_t width = get_shuffle_width(moves_words(plan));
    for (; first < end; first += plan->iteration_records) {
        const size_t bytes =
            min_size(min_size(plan->iteration_records, end - first) * plan->dst_stride, width);
        for (const struct remap_store *store = plan->stores;
             store < plan->stores + plan->store_count; store++) {
            vec value = vec_load(store->fill);
            UNROLL(1)
            for (size_t i = 0; i < store->window_count; i++) {
                const struct window window = store->windows[i];
                vec indices = vec_load(store->indices);
                const vec table = load_clipped(
                    sources[window.source], scale_stride(first, plan->src_stride) + window.offset,
                    *bounds, width, &indices);
                value = vec_permute_into(value, match_tag(store, window.tag), table, indices,
                                         moves_words(plan));
            }
            uint8_t *output = dst + first * plan->dst_stride + store->offset;
            if (HAS_MASKED_STORE && plan->has_gaps)
                vec_store_where(output, value, make_store_mask(store, bytes));
            else
                vec_store_partial(output, value, bytes);
        }
    }
}

DEFINE_KERNELS(remap) = {BYTE_SHUFFLE_WIDTH, HAS_BYTE_SHUFFLE ? plan_remap : nullptr,
                         HAS_BYTE_SHUFFLE ? run_store : nullptr,
                         HAS_BYTE_SHUFFLE ? run_clipped : nullptr};
