#include "api/scan/scan_block.h"
#include "cursor/mask_aliasing.h"

static_assert(SUM_TILE_LENGTH % LINE_BITS == 0 && SUM_TILE_LENGTH <= BLOCK_LENGTH,
              "a tile of a float sum must be a valid block");

NOINLINE static int64_t scan_any_block(const void *arguments, struct block *block) {
    return scan_block(arguments, block);
}

/* Inlining a block gains only where its op is a literal. */
INLINE int64_t dispatch_block(const void *argument, struct block *block) {
    const struct scan_arguments *arguments = argument;
    if (__builtin_constant_p(arguments->op))
        return scan_block(arguments, block);
    struct block copy = *block;
    scan_any_block((struct scan_arguments[]){*arguments}, &copy);
    block->carry = copy.carry;
    return 0;
}

static uint64_t fold_carry(const simdc_context *, const void *argument, uint64_t carry,
                           uint64_t part) {
    const struct scan_arguments *arguments = argument;
    return combine_scalars(carry, part, TYPED_OP(arguments->type, arguments->op)) &
           get_unsigned_max(get_type_size(arguments->type));
}

/* Drops the bytes of a block's bitmap before its last start. A byte is a float sum's group, so the
 * elements that remain are still combined as the header specifies. */
static void skip_to_last_start(struct block *block) {
    const size_t last = GET_KERNELS(block->ctx, bitmap)->find(block->bits, block->count - 1) / 8;
    const uint8_t starts = block->bits[last];
    memset(block->bits, 0, BLOCK_BITMAP_BYTES);
    block->bits[0] = starts;
    block->first += 8 * last;
    block->n -= 8 * last;
    block->count = 1;
}

/* A float sum has a part for each of its tiles. Elements before the last start of a segment do not
 * contribute, so a segmented scan is reduced from the end. */
static void aggregate_range(const simdc_context *ctx, const void *argument, size_t first,
                            size_t end, struct aggregate *aggregate) {
    struct scan_arguments reduction = *(const struct scan_arguments *)argument;
    reduction.dst = nullptr;
    const uint64_t identity = get_identity(reduction.type, reduction.op);
    const bool has_parts = is_float_sum(reduction.type, reduction.op);
    const size_t length = has_parts || reduction.starts ? SUM_TILE_LENGTH : end - first;
    const size_t block_count = divide_round_up(end - first, length);
    for (size_t i = 0; i < MAX_PARTS; i++)
        aggregate->parts[i] = identity;
    aggregate->restarts = false;
    for (size_t done = 0; done < block_count && !aggregate->restarts; done++) {
        const size_t i = reduction.starts ? block_count - 1 - done : done;
        uint8_t bits[BLOCK_BITMAP_BYTES];
        struct block block = {ctx, first + i * length, min_size(end - first - i * length, length),
                              bits, .carry = identity};
        if (reduction.starts)
            block.count = evaluate_bits(ctx, reduction.starts, block.first, block.n, bits);
        if (block.count)
            skip_to_last_start(&block);
        scan_any_block(&reduction, &block);
        if (has_parts)
            aggregate->parts[i] = block.carry;
        else
            aggregate->parts[0] = fold_carry(ctx, argument, block.carry, aggregate->parts[0]);
        aggregate->restarts = block.count;
    }
}

/* By whether the scan is a float sum, and by whether it is a reduction. */
static const struct carry_operator carry_operators[2][2] = {
    {{aggregate_range, fold_carry, 0, true, false}, {aggregate_range, fold_carry, 0, true, true}},
    {{aggregate_range, fold_carry, SUM_TILE_LENGTH, true, false},
     {aggregate_range, fold_carry, SUM_TILE_LENGTH, true, true}},
};

/* Whether `wide` is another type, which holds every value of `narrow`. */
INLINE bool is_widening(uint32_t wide, uint32_t narrow) {
    if (is_float(wide) || is_float(narrow))
        return wide == SIMDC_F64 && narrow == SIMDC_F32;
    return is_integer(narrow) && get_type_size(wide) > get_type_size(narrow) &&
           (is_signed(wide) || !is_signed(narrow));
}

/* `starts` is nullptr for a scan without segments. */
INLINE int64_t run_scan(const simdc_context *ctx, void *dst, uint32_t type, const void *src,
                        uint32_t src_type, size_t n, uint32_t op, struct mask *starts, void *carry,
                        uint32_t flags) {
    REQUIRE(ctx, is_numeric(type), "dst_type", type, "an integer or float type");
    REQUIRE(ctx, op != SIMDC_SUB && supports_op(op, type), "op", op,
            "an op other than SIMDC_SUB, and not a bitwise one for floats");
    REQUIRE(ctx, LIKELY(type == src_type) || is_widening(type, src_type), "src_type", src_type,
            "dst_type, or a narrower type whose values dst_type holds");
    TRY(check_flags(ctx, flags, SIMDC_EXCLUSIVE));
    if (UNLIKELY(!n))
        return 0;
    const size_t size = get_type_size(type);
    struct array input;
    struct array output;
    TRY(check_array(ctx, &input, "src", src, n, get_type_size(src_type)));
    TRY(check_array(ctx, &output, "dst", dst, dst || !carry ? n : 0, size));
    TRY(check_disjoint_or_same(ctx, output, input));
    if (starts)
        TRY(check_mask_disjoint(ctx, starts, output));
    if (carry) {
        const struct array carried = make_array("carry", carry, size);
        TRY(check_disjoint(ctx, carried, input));
        TRY(check_disjoint(ctx, carried, output));
        if (starts)
            TRY(check_mask_disjoint(ctx, starts, carried));
    }

    const size_t tile_length = is_float_sum(type, op) ? SUM_TILE_LENGTH : 0;
    uint64_t last = carry ? load_lane(carry, size) : get_identity(type, op);
    const struct job job = {
        .ctx = ctx,
        .n = n,
        .bytes = count_array_bytes(input) + count_array_bytes(output),
        .mode = is_float_product(type, op) ? JOB_SERIAL : JOB_PREFIX,
        .allows_non_temporal = dst && dst != src,
        .mask = starts,
        .block_length = tile_length,
        .carry = &last,
        .carry_operator = &carry_operators[tile_length != 0][!dst],
    };
    const struct scan_arguments arguments = {dst, src, starts, type, src_type, op, flags};
    TRY(RUN_JOB(job, dispatch_block, arguments));
    if (carry)
        store_lane(carry, last, size);
    else if (flags && is_float_sum(type, op))
        store_lane(dst, 0, size); /* +0.0, where the identity is -0.0 */
    return (int64_t)n;
}

NOINLINE static int64_t run_any_scan(const simdc_context *ctx, void *dst, uint32_t type,
                                     const void *src, uint32_t src_type, size_t n, uint32_t op,
                                     struct mask *starts, void *carry, uint32_t flags) {
    return run_scan(ctx, dst, type, src, src_type, n, op, starts, carry, flags);
}

/* Most scans are sums in one type. With that as a literal, a third of a call's instructions fold
 * away. */
INLINE int64_t dispatch_scan(const simdc_context *ctx, void *dst, uint32_t type, const void *src,
                             uint32_t src_type, size_t n, uint32_t op, struct mask *starts,
                             void *carry, uint32_t flags) {
    return LIKELY(op == SIMDC_ADD && type == src_type && dst)
               ? run_scan(ctx, dst, type, src, type, n, SIMDC_ADD, starts, carry, flags)
               : run_any_scan(ctx, dst, type, src, src_type, n, op, starts, carry, flags);
}

int64_t simdc_scan(const simdc_context *ctx, void *dst, uint32_t dst_type, const void *src,
                   uint32_t src_type, size_t n, uint32_t op, void *carry, uint32_t flags) {
    return dispatch_scan(resolve_context(ctx), dst, dst_type, src, src_type, n, op, nullptr, carry,
                         flags);
}

int64_t simdc_scan_segments(const simdc_context *ctx, void *dst, uint32_t dst_type, const void *src,
                            uint32_t src_type, size_t n, uint32_t op, const simdc_mask *starts,
                            void *carry, uint32_t flags) {
    ctx = resolve_context(ctx);
    struct mask mask;
    TRY(lower_mask(ctx, &mask, n, starts));
    return dispatch_scan(ctx, dst, dst_type, src, src_type, n, op, &mask, carry, flags);
}
