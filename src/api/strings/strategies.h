/* How a block of strings is listed, and how its slices are copied. */
#pragma once

#include "cursor/positions.h"
#include "driver/job.h"
#include "kernels/compaction/compress.h"
#include "kernels/strings/slices.h"

enum listing_strategy : uint16_t {
    LIST_SINGLY = STRINGS_STRATEGIES, /* One scalar loop lists and measures. */
    LIST_POSITIONS, /* Reads the offsets at a list of positions or indices, and measures with
                       vectors. */
    LIST_VECTORS,   /* Compacts the offsets twice, one element apart. */
};

/* COPY_CHUNKS plus an enum slice_chunks. */
enum : uint16_t { COPY_CHUNKS = LIST_VECTORS + 1 };

enum slice_prefetch : uint16_t {
    SLICE_PREFETCH_NONE = COPY_CHUNKS + CHUNKS_4X64 + 1,
    SLICE_PREFETCH_STREAM, /* for slices that use most lines of their span */
    SLICE_PREFETCH_EACH,
};

INLINE bool supports_listing(enum listing_strategy strategy, const simdc_context *ctx, size_t size,
                             bool is_compaction) {
    return strategy == LIST_SINGLY || strategy == LIST_POSITIONS ||
           (strategy == LIST_VECTORS && is_compaction &&
            GET_KERNELS(ctx, compress)->by_size[size].compress);
}

INLINE enum listing_strategy choose_listing(const struct block *block, size_t size,
                                            bool is_compaction) {
    const simdc_context *ctx = block->ctx;
    RETURN_IF_FORCED(ctx, supports_listing, ctx, size, is_compaction);
    if ((is_compaction ? block->count + block->n / WORD_BITS : block->n) <=
        ctx->tuning.strings_singly_max_count)
        return LIST_SINGLY;
    const size_t density = max_size(ctx->tuning.strings_vector_min_density,
                                    ctx->tuning.vector_min_density.by_size[size]);
    return supports_listing(LIST_VECTORS, ctx, size, is_compaction) &&
                   has_density(block->count, block->n, density)
               ? LIST_VECTORS
               : LIST_POSITIONS;
}

INLINE bool supports_slice_prefetch(enum slice_prefetch strategy) {
    return strategy >= SLICE_PREFETCH_NONE && strategy <= SLICE_PREFETCH_EACH;
}

/* The slices have `bytes` in all. */
INLINE enum slice_prefetch choose_slice_prefetch(const simdc_context *ctx,
                                                 const struct slices *slices, size_t bytes,
                                                 size_t data_size) {
    RETURN_IF_FORCED(ctx, supports_slice_prefetch);
    if (LIKELY(data_size < ctx->tuning.strings_prefetch_min_bytes))
        return SLICE_PREFETCH_NONE;
    const size_t span = load_offset(slices->starts, slices->count - 1, slices->size) -
                        load_offset(slices->starts, 0, slices->size);
    return span / 2 > slices->count * CACHE_LINE + bytes ? SLICE_PREFETCH_EACH
                                                         : SLICE_PREFETCH_STREAM;
}

INLINE bool supports_chunks(uint16_t strategy) {
    return strategy >= COPY_CHUNKS && strategy <= COPY_CHUNKS + CHUNKS_4X64;
}

/* A few long slices should not widen the copies of all: 4 times the mean length also suffices. */
INLINE bool fits_chunks(const struct slices *slices, uint64_t bytes, size_t chunk_bytes) {
    return slices->max_length <= chunk_bytes || bytes < (chunk_bytes / 4 - 1) * slices->count;
}

INLINE uint16_t choose_chunks(const simdc_context *ctx, const struct slices *slices, size_t bytes,
                              enum slice_prefetch prefetch) {
    RETURN_IF_FORCED(ctx, supports_chunks);
    /* A scattered slice that fits 32 bytes should not miss the cache for another line. */
    return COPY_CHUNKS + (fits_chunks(slices, bytes, 8)     ? CHUNKS_8
                          : fits_chunks(slices, bytes, 16)  ? CHUNKS_16
                          : fits_chunks(slices, bytes, 32)  ? CHUNKS_32
                          : !fits_chunks(slices, bytes, 64) ? CHUNKS_4X64
                          : prefetch == SLICE_PREFETCH_EACH ? CHUNKS_2X32
                                                            : CHUNKS_64);
}
