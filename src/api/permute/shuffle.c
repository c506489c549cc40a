#include "api/permute/records.h"
#include "api/permute/strategies.h"
#include "cursor/validate.h"
#include "kernels/scalar/permute.h"

/* The header's limit on a group that is shuffled in place. */
static constexpr size_t MAX_IN_PLACE_BYTES = 4096;

struct shuffle {
    uint8_t *dst;
    const uint8_t *a, *b;
    const struct group *group;
    enum shuffle_strategy strategy;
};

INLINE const struct shuffle_variant *get_variant(const simdc_context *ctx, uint16_t strategy) {
    return &GET_KERNELS(ctx, shuffle)->variants[strategy - SHUFFLE_BYTES];
}

INLINE bool supports_shuffle(uint16_t strategy, const simdc_context *ctx, const struct group *group,
                             bool has_b) {
    const size_t group_bytes = max_size(group->dst_lanes, group->src_lanes) * group->size;
    switch (strategy) {
    case SHUFFLE_BYTES:
    case SHUFFLE_WORDS:
        return group_bytes <= get_variant(ctx, strategy)->width && !has_b && group->src_lanes &&
               group->dst_lanes <= MAX_PATTERN_LANES && group->size <= sizeof(uint64_t) &&
               (strategy == SHUFFLE_BYTES || group->size % 4 == 0);
    case SHUFFLE_REMAP: return supports_remap(ctx, group->size) && group_bytes <= MAX_RECORD_BYTES;
    default: return strategy == SHUFFLE_ELEMENTS;
    }
}

INLINE enum shuffle_strategy choose_shuffle_strategy(const simdc_context *ctx,
                                                     const struct group *group, bool has_b,
                                                     size_t group_count) {
    RETURN_IF_FORCED(ctx, supports_shuffle, ctx, group, has_b);
    const size_t dst_bytes = group->dst_lanes * group->size;
    if (group_count * dst_bytes < ctx->tuning.shuffle_remap_min_bytes) {
        /* A byte shuffle is the faster one, unless it has to store each 128-bit lane apart. */
        if (supports_shuffle(SHUFFLE_BYTES, ctx, group, has_b) &&
            !(dst_bytes & (dst_bytes - 1) && supports_shuffle(SHUFFLE_WORDS, ctx, group, has_b)))
            return SHUFFLE_BYTES;
        if (supports_shuffle(SHUFFLE_WORDS, ctx, group, has_b))
            return SHUFFLE_WORDS;
    }
    return supports_shuffle(SHUFFLE_REMAP, ctx, group, has_b) &&
                   should_plan_remap(ctx, group_count, group->dst_lanes)
               ? SHUFFLE_REMAP
               : SHUFFLE_ELEMENTS;
}

INLINE void add_lanes(struct record *record, struct group group, size_t size) {
    for (size_t i = 0; i < group.dst_lanes; i++) {
        const size_t lane = (size_t)group.pattern[i];
        if (LIKELY(lane < group.src_lanes))
            add_element(record, i * size, 0, lane * size, size);
        else if (group.pattern[i] >= 0)
            add_element(record, i * size, 1, (lane - group.src_lanes) * size, size);
        else
            add_constant(record, i * size, group.fill, size);
    }
}

static bool plan_remap(const simdc_context *ctx, struct remap *plan, const struct group *group,
                       bool has_b) {
    const size_t size = group->size;
    const size_t src_bytes = group->src_lanes * size;
    struct record record;
    init_record(&record, group->dst_lanes * size, (ptrdiff_t)src_bytes, src_bytes, has_b ? 2 : 1,
                group->dst_lanes, size);
    if (size == 1)
        add_lanes(&record, *group, 1);
    else
        add_lanes(&record, *group, size);
    return GET_KERNELS(ctx, remap)->plan(plan, &record);
}

INLINE void skip_groups(struct shuffle *shuffle, size_t count) {
    const struct group *group = shuffle->group;
    const size_t src_bytes = count * group->src_lanes * group->size;
    shuffle->dst += count * group->dst_lanes * group->size;
    shuffle->a = shuffle->a ? shuffle->a + src_bytes : nullptr;
    shuffle->b = shuffle->b ? shuffle->b + src_bytes : nullptr;
}

/* In place, a store may clobber groups that have not been loaded, unless it is exact. The input
 * then passes through a buffer. A remap is planned for each block, which has at least a tile's
 * length. */
NOINLINE static void shuffle_chunks(struct shuffle shuffle, struct block block) {
    const struct group *group = shuffle.group;
    struct remap remap;
    if (shuffle.strategy == SHUFFLE_REMAP && !plan_remap(block.ctx, &remap, group, shuffle.b))
        shuffle.strategy = SHUFFLE_ELEMENTS;
    const bool is_buffered = shuffle.dst == shuffle.a && group->src_lanes &&
                             !(shuffle.strategy == SHUFFLE_REMAP && remap.is_exact);
    alignas(CACHE_LINE) uint8_t buffer[2 * MAX_IN_PLACE_BYTES];
    const size_t group_bytes = group->src_lanes * group->size;
    for (size_t n = 0; block.n; block.n -= n, skip_groups(&shuffle, n)) {
        n = is_buffered ? min_size(sizeof buffer / group_bytes, block.n) : block.n;
        const uint8_t *a = is_buffered ? memcpy(buffer, shuffle.a, n * group_bytes) : shuffle.a;
        if (shuffle.strategy == SHUFFLE_REMAP)
            simdc_run_remap(&block, shuffle.dst, (const uint8_t *[]){a, shuffle.b}, &remap, n, 0);
        else if (shuffle.strategy == SHUFFLE_ELEMENTS)
            simdc_shuffle_elements(shuffle.dst, a, shuffle.b, n, group);
        else
            get_variant(block.ctx, shuffle.strategy)->shuffle(shuffle.dst, a, n, group);
    }
}

INLINE int64_t shuffle_block(const void *arguments, struct block *block) {
    struct shuffle shuffle = *(const struct shuffle *)arguments;
    const size_t group_bytes = shuffle.group->dst_lanes * shuffle.group->size;
    skip_groups(&shuffle, block->first);
    if (shuffle.strategy <= SHUFFLE_WORDS &&
        (shuffle.dst != shuffle.a || !(group_bytes & (group_bytes - 1))))
        get_variant(block->ctx, shuffle.strategy)
            ->shuffle(shuffle.dst, shuffle.a, block->n, shuffle.group);
    else
        shuffle_chunks(shuffle, (struct block){block->ctx, .n = block->n,
                                               .non_temporal = block->non_temporal});
    return 0;
}

[[nodiscard]] INLINE int64_t check_lane_count(const simdc_context *ctx, const char *name,
                                              size_t groups, size_t lanes) {
    size_t n = 0;
    if (ckd_mul(&n, groups, lanes) || (uint64_t)(groups | lanes) > INT64_MAX)
        return reject(ctx, SIMDC_EOVERFLOW, name, lanes, "at most INT64_MAX lanes in all groups");
    return 0;
}

[[nodiscard]] INLINE int64_t check_pattern(const simdc_context *ctx, const int32_t *pattern,
                                           size_t dst_lanes, uint64_t lane_count) {
    for (size_t i = 0; i < dst_lanes; i++)
        if (UNLIKELY((uint64_t)(pattern[i] + INT64_C(1)) > lane_count))
            TRY_AT(ctx, i,
                   reject(ctx, SIMDC_ERANGE, "pattern", (uint64_t)pattern[i],
                          "-1, or a lane of `a` or of a `b` that is not NULL"));
    return 0;
}

int64_t simdc_shuffle(const simdc_context *ctx, void *dst, size_t dst_lanes, const void *a,
                      const void *b, size_t src_lanes, size_t groups, size_t size,
                      const int32_t *pattern, const void *fill) {
    ctx = resolve_context(ctx);
    struct array output, input, lanes;
    /* Factors below the square root of PTRDIFF_MAX cannot overflow. */
    if (UNLIKELY((groups | dst_lanes | src_lanes) >> (4 * sizeof groups - 1))) {
        TRY(check_lane_count(ctx, "dst_lanes", groups, dst_lanes));
        TRY(check_lane_count(ctx, "src_lanes", groups, src_lanes));
    }
    TRY(check_array(ctx, &output, "dst", dst, groups * dst_lanes, size));
    TRY(check_array(ctx, &input, "a", a, groups * src_lanes, size));
    TRY(check_array(ctx, &lanes, "pattern", pattern, dst_lanes, sizeof *pattern));
    /* Without groups, a NULL `b` may be an empty array. No int32_t is a lane from 2^31 up. */
    TRY(check_pattern(ctx, pattern, dst_lanes,
                      min_size(src_lanes, (size_t)1 << 31) * (b || !groups ? UINT64_C(2) : 1)));
    if (!count_array_bytes(output))
        return 0;
    const size_t input_bytes = count_array_bytes(input);
    if (dst != a || dst_lanes != src_lanes || src_lanes * size > MAX_IN_PLACE_BYTES)
        TRY(check_disjoint(ctx, output, input));
    if (b)
        TRY(check_disjoint(ctx, output, make_array("b", b, input_bytes)));
    if (fill)
        TRY(check_disjoint(ctx, output, make_array("fill", fill, size)));
    TRY(check_disjoint(ctx, output, lanes));

    const struct group group = {pattern, fill, dst_lanes, src_lanes, size};
    const struct shuffle shuffle = {dst, a, b, &group,
                                    choose_shuffle_strategy(ctx, &group, b, groups)};
    const struct job job = {
        .ctx = ctx,
        .n = groups,
        .bytes = add_saturating(count_array_bytes(output), b ? 2 * input_bytes : input_bytes),
        .allows_non_temporal = dst != a,
    };
    TRY(RUN_JOB(job, shuffle_block, shuffle));
    return (int64_t)(groups * dst_lanes);
}
