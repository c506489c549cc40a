#include "api/mask/compact_block.h"

size_t simdc_count_runs(const simdc_context *ctx, const uint8_t *bits, size_t n) {
    const struct bitmap_kernels *bitmap = GET_KERNELS(ctx, bitmap);
    const size_t word_count = count_bitmap_words(n);
    if (bitmap->sample(bits, word_count).transition_count * n >
        2 * ctx->tuning.max_run_count * SAMPLE_BITS)
        return SIZE_MAX;
    uint8_t transitions[MAX_BLOCK_LENGTH / 8];
    return (bitmap->mark_transitions(transitions, bits, word_count) + 1) / 2;
}

/* It takes BLOCK_LENGTH elements at a time, so that any number of runs fits the list. */
void simdc_compact_runs(const struct block *block, struct position_list *list, uint8_t *dst,
                        const uint8_t *src, size_t size) {
    if (block->count == block->n) {
        copy_output(block, dst, src, block->n * size);
        return;
    }
    for (size_t first = 0; first < block->n; first += BLOCK_LENGTH) {
        const size_t n = min_size(block->n - first, BLOCK_LENGTH);
        const size_t word_count = count_bitmap_words(n);
        uint8_t transitions[BLOCK_BITMAP_BYTES];
        uint16_t *edges = list->positions;
        list->is_decoded = false;
        const size_t edge_count =
            GET_KERNELS(block->ctx, bitmap)
                ->mark_transitions(transitions, block->bits + first / 8, word_count);
        decode_positions(block->ctx, edges, transitions, word_count * WORD_BITS, edge_count);
        edges[edge_count] = (uint16_t)n;
        for (size_t i = 0; i < edge_count; i += 2) {
            const size_t bytes = (size_t)(edges[i + 1] - edges[i]) * size;
            copy_output(block, dst, src + (first + edges[i]) * size, bytes);
            dst += bytes;
        }
    }
}

void simdc_compact_lanes(const struct block *block, uint8_t *dst, const uint8_t *src, size_t size) {
    const size_t lane_size = get_compressed_lane_size(size);
    const size_t lane_count = size >> find_lowest_bit(lane_size);
    const uint8_t *end = dst + block->count * size;
    for (size_t first = 0; first < block->n; first += BLOCK_LENGTH) {
        const size_t n = min_size(block->n - first, BLOCK_LENGTH);
        uint8_t repeated[REPEATED_BITMAP_BYTES];
        simdc_repeat_bits(repeated, block->bits + first / 8, n, lane_count);
        const struct column_range lanes = {dst, src + first * size, lane_size, n * lane_count};
        dst = compact_vectors(block, lanes, repeated, n * lane_count,
                              (size_t)(end - dst) >> find_lowest_bit(lane_size));
    }
}
