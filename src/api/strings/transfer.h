/* What compaction and gather of strings share: validation, and copying a block's slices. */
#pragma once

#include "api/strings/strategies.h"
#include "cursor/mask_aliasing.h"
#include "kernels/scalar/list_slices.h"

struct strings_output {
    uint8_t *offsets, *data; /* Without `offsets` the call only measures. */
    size_t capacity, data_capacity;
};

struct transfer {
    const uint8_t *offsets, *data;
    size_t length;       /* of the source, in strings */
    size_t size;         /* of an offset */
    uint64_t max_offset; /* of their type */
    size_t data_size, readable_bytes;
    struct strings_output dst;
};

/* The names of a simdc_strings argument and of its fields. */
struct strings_names {
    const char *strings, *offsets, *data, *type, *reserved;
};

#define STRINGS_NAMES(name)                                                                        \
    ((struct strings_names){name, name ".offsets", name ".data", name ".type", name ".reserved"})

INLINE size_t clamp_to_offset(const struct transfer *transfer, size_t bytes) {
    return bytes < transfer->max_offset ? bytes : (size_t)transfer->max_offset;
}

/* Checks a source of `length` strings, at most INT64_MAX, and then writes the first offset of the
 * optional `dst`. That may not overlap the source, the optional `mask` or the `indices`. */
[[nodiscard]] INLINE int64_t begin_transfer(const simdc_context *ctx, struct transfer *transfer,
                                            const struct strings_output *dst,
                                            struct strings_names names, const simdc_strings *src,
                                            size_t length, struct mask *mask,
                                            struct array indices) {
    REQUIRE(ctx, src, names.strings, 0, "not NULL");
    REQUIRE(ctx, !src->reserved, names.reserved, src->reserved, "0");
    REQUIRE(ctx, src->type >= SIMDC_U32 && src->type <= SIMDC_I64, names.type, src->type,
            "a 32- or 64-bit integer type");
    const size_t size = src->type <= SIMDC_I32 ? 4 : 8;
    const uint64_t max_offset = size == 8 ? INT64_MAX : UINT32_MAX >> (src->type == SIMDC_I32);
    *transfer = (struct transfer){src->offsets, src->data,      length,        size,
                                  max_offset,   src->data_size, src->data_size};
    struct array inputs[3] = {[2] = indices};
    struct array outputs[2];
    TRY(check_array(ctx, &inputs[0], names.offsets, src->offsets,
                    add_saturating(length, length != 0), size));
    TRY(check_array(ctx, &inputs[1], names.data, src->data, src->data_size, 1));
    if (!dst)
        return 0;
    transfer->dst = (struct strings_output){dst->offsets, dst->data, dst->capacity,
                                            clamp_to_offset(transfer, dst->data_capacity)};
    TRY(check_array(ctx, &outputs[0], "dst_offsets", dst->offsets, dst->capacity + 1, size));
    TRY(check_array(ctx, &outputs[1], "dst_data", dst->data, transfer->dst.data_capacity, 1));
    TRY(check_disjoint(ctx, outputs[0], outputs[1]));
    UNROLLED
    for (size_t i = 0; i < 2; i++) {
        UNROLLED
        for (size_t j = 0; j < 3; j++)
            TRY(check_disjoint(ctx, outputs[i], inputs[j]));
        if (mask)
            TRY(check_mask_disjoint(ctx, mask, outputs[i]));
    }
    if (!dst->offsets)
        unreachable();
    store_lane(dst->offsets, 0, size);
    return 0;
}

/* Returns the public code for an enum slice_error, and reports its cause. */
[[nodiscard]] INLINE int64_t reject_transfer(const simdc_context *ctx,
                                             const struct transfer *transfer,
                                             struct strings_names names, int64_t error) {
    switch (error) {
    case TOO_MANY_STRINGS:
        return reject(ctx, SIMDC_ECAPACITY, "capacity", transfer->dst.capacity,
                      "at least the number of selected strings");
    case TOO_MANY_BYTES:
        return reject(ctx, SIMDC_ECAPACITY, "data_capacity", transfer->dst.data_capacity,
                      "at least the bytes of the result");
    case RESULT_OVERFLOW:
        return reject(ctx, SIMDC_EOVERFLOW, names.type, transfer->max_offset,
                      "a type whose largest value is at least the bytes of the result");
    default:
        return reject(ctx, SIMDC_ERANGE, names.offsets, transfer->data_size,
                      "offsets that do not decrease, and do not exceed this data_size");
    }
}

/* A block has this many bytes of offsets, few enough that its slices stay in L1. A sparse block
 * selects up to MIN_BLOCK_COUNT more. */
static constexpr size_t BLOCK_OFFSET_BYTES = 4096;
static constexpr size_t SLICE_LIST_BYTES =
    BLOCK_OFFSET_BYTES + MIN_BLOCK_COUNT * sizeof(uint64_t) + CACHE_LINE;
static_assert(SLICE_LIST_BYTES / sizeof(uint32_t) <= MAX_SLICE_COUNT);

INLINE size_t get_string_block_length(const struct transfer *transfer) {
    return transfer->size == 4 ? BLOCK_OFFSET_BYTES / 4 : BLOCK_OFFSET_BYTES / 8;
}

/* Returns a list for `count` strings from number `rank` of the result. The block's `carry` is the
 * bytes before them. */
INLINE struct slices begin_slices(const struct transfer *transfer, const struct block *block,
                                  uint8_t buffer[2][SLICE_LIST_BYTES], size_t rank, size_t count) {
    return (struct slices){
        .starts = buffer[0],
        .ends = buffer[1],
        .offsets = transfer->dst.offsets ? transfer->dst.offsets + rank * transfer->size : nullptr,
        .size = transfer->size,
        .count = count,
        .limit = clamp_to_offset(transfer, transfer->data_size),
        .total = block->carry,
    };
}

/* Measures a list that has its `starts` and `ends`. Returns 0 or an enum slice_error. */
[[nodiscard]] int64_t simdc_measure_slices(const simdc_context *ctx, struct slices *slices);

/* Slices are prefetched, and tested for being adjacent, in groups of this many. */
static constexpr size_t SLICE_GROUP_LENGTH = 32;

/* Copies some leading slices, and returns how many. */
size_t simdc_copy_slice_groups(const struct slice_copy *copy, copy_slices_kernel *kernel,
                               size_t count, size_t size, enum slice_prefetch prefetch,
                               size_t access_bytes);

/* Advances the block's `carry` past a complete list, and copies its slices. */
[[nodiscard]] INLINE int64_t finish_slices(const struct transfer *transfer, struct block *block,
                                           const struct slices *slices) {
    if (UNLIKELY(slices->total > transfer->max_offset))
        return RESULT_OVERFLOW;
    const size_t bytes = (size_t)(slices->total - block->carry);
    block->carry = slices->total;
    if (!slices->offsets || !bytes)
        return 0;
    if (UNLIKELY(slices->total > transfer->dst.data_capacity))
        return TOO_MANY_BYTES;
    const simdc_context *ctx = block->ctx;
    const enum slice_prefetch prefetch =
        choose_slice_prefetch(ctx, slices, bytes, transfer->data_size);
    const enum slice_chunks chunks = choose_chunks(ctx, slices, bytes, prefetch) - COPY_CHUNKS;
    copy_slices_kernel *kernel = GET_KERNELS(ctx, slices)->copy[chunks][slices->size / 8];
    const struct slice_copy copy = {transfer->dst.data,    transfer->data,
                                    slices->starts,        slices->offsets,
                                    (size_t)slices->total, transfer->readable_bytes};
    const size_t done = slices->count < SLICE_GROUP_LENGTH
                            ? 0
                            : simdc_copy_slice_groups(&copy, kernel, slices->count, slices->size,
                                                      prefetch, get_chunk_bytes(chunks));
    kernel(&copy, done, slices->count);
    return 0;
}
