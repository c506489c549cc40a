#include "api/mask/select_block.h"

#include "kernels/memory/fill.h"
#include "kernels/scalar/patch.h"

void simdc_select_lanes(const struct block *block, const struct select *range) {
    const size_t lane_size = get_vector_lane_size(range->size);
    const size_t lane_count = range->size >> find_lowest_bit(lane_size);
    uint8_t repeated[REPEATED_BITMAP_BYTES];
    simdc_repeat_bits(repeated, block->bits, block->n, lane_count);
    const struct select lanes = {
        range->dst, {range->if_true.data, lane_size}, {range->if_false.data, lane_size}, lane_size};
    select_vectors(block, lanes, repeated, block->n * lane_count);
}

void simdc_select_patches(const struct block *block, const struct select *range) {
    const bool patches_false = patches_false_side(block, range);
    const size_t patch_count = count_patches(block, range);
    const struct operand background = patches_false ? range->if_true : range->if_false;
    /* A patch would have to read a line back after its non-temporal store. */
    struct block output = *block;
    output.non_temporal &= !patch_count;
    if (background.stride)
        copy_output(&output, range->dst, background.data, block->n * range->size);
    else
        GET_KERNELS(block->ctx, fill)->fill(range->dst, background.data, block->n, range->size);
    if (!patch_count)
        return;
    if (patches_false)
        GET_KERNELS(block->ctx, bitmap)->copy(block->bits, block->bits, 0, block->n, true);
    uint16_t positions[POSITION_LIST_LENGTH];
    decode_positions(block->ctx, positions, block->bits, block->n, patch_count);
    simdc_patch_from_operand(range->dst, patches_false ? range->if_false : range->if_true,
                             positions, patch_count, range->size);
}
