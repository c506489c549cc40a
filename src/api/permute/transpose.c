/* Transposes tile by tile. A row is a row of the source, and a column is contiguous in the output.
 */
#include "api/permute/transpose.h"

/* The sides of a tile in bytes, for arrays in the cache and in memory. */
static constexpr size_t CACHED_HEIGHT = 2048;
static constexpr size_t CACHED_WIDTH = 1024;
static constexpr size_t STREAMING_HEIGHT = 256;
static constexpr size_t STREAMING_WIDTH = 512;
/* A matrix with no longer side is one tile. */
static constexpr size_t MAX_UNTILED_BYTES = 512;
/* Without squares, a tile is cut into blocks of this many rows and columns. */
static constexpr size_t BLOCK_SIDE = MIN_TRIPLES_SIDE;
static constexpr size_t STAGE_BYTES = 40 << 10;

/* The last block along an axis is the longer one, so that none is shorter than `side`. */
INLINE size_t choose_block_side(size_t remaining, size_t side) {
    return remaining < 2 * side ? remaining : side;
}

static void transpose_blocks(const simdc_context *ctx, uint8_t *dst, const uint8_t *src,
                             const struct matrix *tile, struct prefetcher *prefetcher,
                             bool has_triples) {
    const size_t size = tile->size;
    /* At a critical stride, L1 holds fewer rows than BLOCK_SIDE. */
    const bool is_critical = tile->inner.src % CRITICAL_STRIDE == 0;
    const size_t width = size >= 8 && is_critical ? BLOCK_SIDE / 2 : BLOCK_SIDE;
    /* Otherwise an element loop gains from longer columns. */
    const size_t height = has_triples || is_critical || prefetcher->run_count ? width : 4 * width;
    struct matrix block = *tile;
    for (size_t column = 0; column < tile->outer.length; column += block.outer.length) {
        block.outer.length = choose_block_side(tile->outer.length - column, width);
        for (size_t row = 0; row < tile->inner.length; row += block.inner.length) {
            block.inner.length = choose_block_side(tile->inner.length - row, height);
            const size_t bytes = block.inner.length * block.outer.length * size;
            if (prefetcher->run_count)
                prefetch_lines(prefetcher, divide_round_up(bytes, CACHE_LINE) + 1);
            uint8_t *output = dst + scale_stride(column, block.outer.dst) + row * size;
            const uint8_t *input =
                src + scale_stride(row, block.inner.src) + scale_stride(column, block.outer.src);
            if (has_triples)
                GET_KERNELS(ctx, tile)->transpose_triples(output, input, &block);
            else
                copy_matrix(ctx, output, input, &block);
        }
    }
}

/* The margin that the triples clobber is copied afterwards. */
static void transpose_triples(const simdc_context *ctx, uint8_t *dst, const uint8_t *src,
                              const struct matrix *tile, struct prefetcher *prefetcher) {
    const size_t size = tile->size;
    const size_t margin = get_triples_margin(size);
    const struct axis rows = tile->inner;
    const struct axis columns = tile->outer;
    struct matrix interior = *tile;
    const size_t row = interior.inner.length -= margin;
    const size_t column = interior.outer.length -= margin;
    transpose_blocks(ctx, dst, src, &interior, prefetcher, true);
    simdc_copy_elements(dst + row * size, src + scale_stride(row, rows.src),
                        &(struct matrix){columns, {margin, rows.dst, rows.src}, size});
    simdc_copy_elements(dst + scale_stride(column, columns.dst), src + column * size,
                        &(struct matrix){rows, {margin, columns.dst, columns.src}, size});
}

static void transpose_tile(const simdc_context *ctx, uint8_t *dst, const uint8_t *src,
                           const struct matrix *tile, struct prefetcher *prefetcher,
                           enum copy_strategy strategy) {
    const size_t shorter = min_size(tile->inner.length, tile->outer.length);
    if (strategy == COPY_SQUARES)
        GET_KERNELS(ctx, tile)->transpose_squares(dst, src, tile, prefetcher);
    else if (strategy == COPY_TRIPLES && shorter >= BLOCK_SIDE + get_triples_margin(tile->size))
        transpose_triples(ctx, dst, src, tile, prefetcher);
    else if (shorter >= BLOCK_SIDE / 2)
        transpose_blocks(ctx, dst, src, tile, prefetcher, false);
    else if (shorter == tile->outer.length)
        copy_matrix(ctx, dst, src, tile);
    else
        copy_matrix(ctx, dst, src, &(struct matrix){tile->outer, tile->inner, tile->size});
}

/* An axis is cut after `head` items, and then after each `step`. A cache line holds `side` items.
 */
struct partition {
    size_t length, head, step, side;
};

struct range {
    size_t first, end;
};

/* The cuts fall on cache lines if all the runs, `stride` bytes apart, have the same alignment. */
INLINE struct partition make_partition(size_t length, const uint8_t *start, ptrdiff_t stride,
                                       size_t tile_bytes, size_t size) {
    struct partition partition = {length, 0, max_size(tile_bytes / size, 4),
                                  divide_round_up(CACHE_LINE, size)};
    if (is_vector_size(size) && (size_t)stride % CACHE_LINE == 0 &&
        !((uintptr_t)start & (size - 1)) && length >= 4 * partition.side)
        partition.head = -(uintptr_t)start % CACHE_LINE / size;
    return partition;
}

INLINE struct range get_range(const struct partition *partition, size_t first) {
    const size_t end = first < partition->head ? partition->head : first + partition->step;
    return (struct range){first, min_size(end, partition->length)};
}

/* Adds `padding` items, and more if the range is shorter than a cache line, as far as they exist.
 */
INLINE struct range extend_range(const struct partition *partition, struct range range,
                                 size_t padding) {
    const size_t end = min_size(max_size(range.end + padding, partition->side), partition->length);
    return (struct range){min_size(range.first, end - min_size(partition->side, end)), end};
}

struct transpose {
    const struct block *block;
    uint8_t *dst;
    const uint8_t *src;
    const struct matrix *matrix;
    enum copy_strategy strategy;
    struct partition rows, columns;
    /* For non-temporal stores a tile is staged, with padding rows so that each column can be cut at
     * its own cache lines. */
    uint8_t *stage;
    size_t stage_stride, padding_rows;
};

/* For the tile after the one at `rows` and `columns`. */
INLINE struct prefetcher make_prefetcher(const struct transpose *transpose, struct range rows,
                                         struct range columns) {
    const size_t size = transpose->matrix->size;
    const uintptr_t stride = (uintptr_t)transpose->matrix->inner.src;
    if (!transpose->block->non_temporal || transpose->matrix->outer.src != (ptrdiff_t)size)
        return (struct prefetcher){};
    const bool wraps = columns.end == transpose->columns.length;
    /* A line that two tiles share has been loaded by the first. */
    const uintptr_t start = (uintptr_t)transpose->src + CACHE_LINE - 1 +
                            (wraps ? rows.end * stride : rows.first * stride + columns.end * size);
    const size_t height =
        min_size(transpose->rows.step + transpose->padding_rows, transpose->rows.length);
    const size_t line_count = divide_round_up(
        min_size(transpose->columns.step, transpose->columns.length) * size, CACHE_LINE);
    if (transpose->padding_rows)
        return (struct prefetcher){start, stride, CACHE_LINE, height, line_count};
    return (struct prefetcher){start, CACHE_LINE, stride, line_count, height};
}

INLINE void copy_tile(const struct transpose *transpose, struct range rows, struct range columns) {
    struct matrix tile = *transpose->matrix;
    const struct range tile_rows = extend_range(&transpose->rows, rows, transpose->padding_rows);
    const struct range tile_columns = extend_range(&transpose->columns, columns, 0);
    struct prefetcher prefetcher = make_prefetcher(transpose, rows, columns);
    const ptrdiff_t dst_stride = tile.outer.dst;
    const uint8_t *src = transpose->src + scale_stride(tile_rows.first, tile.inner.src) +
                         scale_stride(tile_columns.first, tile.outer.src);
    uint8_t *dst =
        transpose->dst + scale_stride(tile_columns.first, dst_stride) + tile_rows.first * tile.size;
    tile.inner.length = tile_rows.end - tile_rows.first;
    tile.outer.length = tile_columns.end - tile_columns.first;
    if (transpose->stage) {
        dst = transpose->stage;
        tile.outer.dst = (ptrdiff_t)transpose->stage_stride;
    }
    transpose_tile(transpose->block->ctx, dst, src, &tile, &prefetcher, transpose->strategy);
    for (size_t i = columns.first; transpose->stage && i < columns.end; i++)
        write_staged_chunk(transpose->block, transpose->dst + scale_stride(i, dst_stride),
                           transpose->rows.length * tile.size,
                           dst + (i - tile_columns.first) * transpose->stage_stride +
                               (rows.first - tile_rows.first) * tile.size,
                           rows.first * tile.size, rows.end * tile.size);
}

static void copy_tiles(const struct transpose *transpose) {
    for (struct range rows = {}; rows.end < transpose->rows.length;) {
        rows = get_range(&transpose->rows, rows.end);
        for (struct range columns = {}; columns.end < transpose->columns.length;) {
            columns = get_range(&transpose->columns, columns.end);
            copy_tile(transpose, rows, columns);
        }
    }
}

NOINLINE static void copy_staged_tiles(struct transpose transpose) {
    alignas(CACHE_LINE) uint8_t stage[STAGE_BYTES];
    const size_t size = transpose.matrix->size;
    const size_t side = transpose.rows.side;
    const uintptr_t first_cut = (uintptr_t)transpose.dst + transpose.rows.head * size;
    const bool cuts_are_aligned =
        is_vector_size(size) && (first_cut | (size_t)transpose.matrix->outer.dst) % CACHE_LINE == 0;
    transpose.stage = stage;
    transpose.padding_rows = cuts_are_aligned ? 0 : side;
    transpose.stage_stride =
        divide_round_up((transpose.rows.step + side) * size, CACHE_LINE) * CACHE_LINE;
    transpose.columns.step =
        min_size(transpose.columns.step, STAGE_BYTES / transpose.stage_stride / side * side);
    copy_tiles(&transpose);
}

void simdc_transpose(const struct block *block, uint8_t *dst, const uint8_t *src,
                     const struct matrix *matrix, enum copy_strategy strategy) {
    const size_t size = matrix->size;
    const struct axis rows = matrix->inner;
    const struct axis columns = matrix->outer;
    const bool streams = block->non_temporal && size <= CACHE_LINE;
    if (max_size(rows.length, columns.length) * size <= MAX_UNTILED_BYTES && !streams) {
        transpose_tile(block->ctx, dst, src, matrix, &(struct prefetcher){}, strategy);
        return;
    }
    const struct transpose transpose = {
        &(struct block){block->ctx, .non_temporal = streams},
        dst,
        src,
        matrix,
        strategy,
        make_partition(rows.length, dst, columns.dst, streams ? STREAMING_HEIGHT : CACHED_HEIGHT,
                       size),
        make_partition(columns.length, src, rows.src, streams ? STREAMING_WIDTH : CACHED_WIDTH,
                       size),
    };
    /* Short columns have few whole cache lines. */
    if (streams && rows.length * size >= 2 * STREAMING_HEIGHT)
        copy_staged_tiles(transpose);
    else
        copy_tiles(&transpose);
}
