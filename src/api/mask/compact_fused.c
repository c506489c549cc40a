/* Compaction with no copy of the mask's bits. A sample estimates the density. */
#include "api/mask/compact_fused.h"

#include "api/mask/compact_block.h"
#include "kernels/compaction/filter_structs.h"
#include "kernels/compaction/sparse.h"

/* A range that may be fused. */
struct candidate {
    uint8_t *dst;
    const uint8_t *src;
    size_t size, capacity;
    size_t n;                        /* a multiple of WORD_BITS */
    size_t density;                  /* of the sample, in 256ths */
    const uint8_t *bits;             /* if the mask is a bitmap that can be read where it is */
    compress_if_kernel *compress_if; /* if it is a predicate that has a fused loop */
    bool is_by_member;               /* That loop copies single structs. */
    bool has_padding; /* The output that follows the range covers what that loop clobbers. */
};

static compress_if_kernel *find_fused_kernel(const simdc_context *ctx, const struct link *link,
                                             size_t size) {
    const enum shape_index shape = link->predicate.shape;
    const struct compress_if_kernels *kernels = GET_KERNELS(ctx, compress_if);
    if ((link->kind != LINK_PACKED && link->kind != LINK_STRIDED) || is_pairwise_shape(shape))
        return nullptr;
    if (size >= MIN_STRUCT_SIZE)
        return size <= MAX_STRUCT_SIZE && link->stride == (ptrdiff_t)size
                   ? GET_KERNELS(ctx, filter_structs)->by_member[shape]
                   : nullptr;
    if (link->kind == LINK_STRIDED)
        return nullptr;
    return size == link->size          ? kernels->same_size[shape]
           : shape == SHAPE_GREATER_I8 ? kernels->byte_mask[size]
                                       : nullptr;
}

/* The sample is the end of the range. If the loop clobbers anything, the sample is left to the next
 * block, whose output then covers that. */
static void sample_predicate(const struct block *block, struct mask *mask,
                             struct candidate *candidate) {
    const size_t size = candidate->size;
    candidate->is_by_member = size >= MIN_STRUCT_SIZE;
    const size_t clobbered_bytes =
        candidate->is_by_member ? size : get_size_kernels(block->ctx, size)->access_bytes;
    const size_t sample_length = candidate->is_by_member ? WORD_BITS / 2 : 2 * WORD_BITS;
    const size_t reserved = clobbered_bytes ? sample_length : 0;
    const size_t available = min_size(min_size(block->n, candidate->capacity), MAX_BLOCK_LENGTH);
    if (available < sample_length + WORD_BITS)
        return;
    candidate->n = (available - reserved) & -WORD_BITS;
    uint8_t bits[2 * WORD_BYTES];
    const size_t count =
        evaluate_bits(block->ctx, mask, block->first + candidate->n + reserved - sample_length,
                      sample_length, bits);
    candidate->density = count * 256 >> find_lowest_bit(sample_length);
    candidate->has_padding = count * size >= clobbered_bytes;
}

static void sample_bitmap(const struct block *block, struct candidate *candidate) {
    candidate->n = block->n & -WORD_BITS;
    candidate->density = GET_KERNELS(block->ctx, bitmap)
                             ->sample(candidate->bits, min_size(block->n, BLOCK_LENGTH) / WORD_BITS)
                             .set_count *
                         256 / SAMPLE_BITS;
}

static bool supports_fusion(enum fusion_strategy strategy, const struct candidate *candidate) {
    switch (strategy) {
    case FUSE_NOTHING: return true;
    case FUSE_PREDICATE: return candidate->compress_if && candidate->has_padding;
    case FUSE_BITMAP:
        return candidate->bits &&
               (uintptr_t)candidate->src - (uintptr_t)candidate->dst - 1 >= candidate->size - 1;
    }
    return false;
}

static size_t get_uncounted_max_density(const struct block *block, size_t size) {
    const struct tuning *tuning = &block->ctx->tuning;
    return size > 8 || block->n * size > tuning->uncounted_large_min_bytes
               ? tuning->uncounted_large_max_density
               : tuning->uncounted_max_density;
}

static enum fusion_strategy choose_fusion(const struct block *block,
                                          const struct candidate *candidate) {
    RETURN_IF_FORCED(block->ctx, supports_fusion, candidate);
    /* The predicate is a large part of the fused loop, so that wins at half the usual density. */
    if (supports_fusion(FUSE_PREDICATE, candidate) &&
        (candidate->is_by_member
             ? block->non_temporal ||
                   candidate->density >= block->ctx->tuning.member_loop_min_density
             : 2 * candidate->density >= get_vector_min_density(block, candidate->size)))
        return FUSE_PREDICATE;
    if (supports_fusion(FUSE_BITMAP, candidate) && !block->non_temporal &&
        candidate->density <= get_uncounted_max_density(block, candidate->size))
        return FUSE_BITMAP;
    return FUSE_NOTHING;
}

struct predicate_compaction {
    compress_if_kernel *compress_if;
    const uint8_t *src, *values;
    size_t size;
    const struct link *link;
};

static uint8_t *compress_passing(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct predicate_compaction *compaction = arguments;
    return compaction->compress_if(dst, compaction->src + first * compaction->size,
                                   get_link_element(compaction->link, compaction->values, first),
                                   end - first, &compaction->link->predicate, compaction->size);
}

static void compact_by_predicate(struct block *block, const struct link *link,
                                 const struct candidate *candidate) {
    const uint8_t *values = get_link_element(link, link->data, block->first);
    struct predicate_compaction compaction = {candidate->compress_if, candidate->src, values,
                                              candidate->size, link};
    const uint8_t *end =
        WRITE_OUTPUT(block, candidate->dst, compress_passing, &compaction, candidate->n,
                     candidate->size, WORD_BITS,
                     {{candidate->src, candidate->size},
                      {values, (uintptr_t)values - (uintptr_t)candidate->src < candidate->size
                                   ? 0
                                   : (size_t)link->stride}});
    block->n = candidate->n;
    block->count = (size_t)(end - candidate->dst) / candidate->size;
}

/* It continues while the bitmap stays sparse. The first chunk is short, since the sample may err.
 */
NOINLINE static void compact_sparse_bitmap(struct block *block, const struct candidate *candidate) {
    const size_t max_density = get_uncounted_max_density(block, candidate->size);
    uint16_t fields[MAX_BLOCK_LENGTH / FIELD_BITS + POSITION_LIST_PADDING];
    struct consumed done = {};
    for (size_t length = BLOCK_LENGTH; done.n < candidate->n; length = MAX_BLOCK_LENGTH) {
        const size_t n = min_size(candidate->n - done.n, length);
        struct field_list list = {candidate->bits + done.n / 8, fields};
        list.count = GET_KERNELS(block->ctx, positions)
                         ->list_nonzero_fields(fields, list.bits, n / FIELD_BITS);
        if (list.count > n * max_density / 256 + 2)
            break;
        const struct consumed more =
            GET_KERNELS(block->ctx, sparse)
                ->copy_fields(candidate->dst + done.count * candidate->size,
                              candidate->capacity - done.count,
                              candidate->src + done.n * candidate->size, &list, n, candidate->size);
        done = (struct consumed){done.n + more.n, done.count + more.count};
        if (more.n < n)
            break;
    }
    block->n = done.n;
    block->count = done.count;
}

int64_t simdc_compact_fused(const void *arguments, struct block *block) {
    const struct compaction *compaction = arguments;
    const struct link *link = compaction->mask->links;
    const size_t size = compaction->size;
    if (block->rank >= compaction->capacity ||
        block->n < max_size(block->ctx->tuning.fusion_min_length, WORD_BITS)) {
        block->n = 0;
        return 0;
    }
    struct candidate candidate = {
        .dst = compaction->dst + block->rank * size,
        .src = compaction->src + block->first * size,
        .size = size,
        .capacity = compaction->capacity - block->rank,
        .bits = get_byte_aligned_bitmap(compaction->mask, block->first),
        .compress_if = find_fused_kernel(block->ctx, link, size),
    };
    if (candidate.bits)
        sample_bitmap(block, &candidate);
    else if (candidate.compress_if)
        sample_predicate(block, compaction->mask, &candidate);
    switch (choose_fusion(block, &candidate)) {
    case FUSE_NOTHING: block->n = 0; break;
    case FUSE_PREDICATE: compact_by_predicate(block, link, &candidate); break;
    case FUSE_BITMAP: compact_sparse_bitmap(block, &candidate); break;
    }
    return 0;
}
