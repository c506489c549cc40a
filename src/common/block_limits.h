/* The limits of a block, from which scratch buffers take their sizes. */
#pragma once

#include "common/bits.h"

/* Short enough that the elements which a predicate has read are still in L1 for the kernel. */
static constexpr size_t BLOCK_LENGTH = 4096;
static constexpr size_t BLOCK_BITMAP_BYTES = BLOCK_LENGTH / 8;

/* A sparse block may grow to MAX_BLOCK_LENGTH, until it has MIN_BLOCK_COUNT selected elements. That
 * amortizes the fixed cost of a block, which is mostly mispredicted loop exits. */
static constexpr size_t MAX_BLOCK_LENGTH = 8 * BLOCK_LENGTH;
static constexpr size_t MIN_BLOCK_COUNT = 256;

/* A block of narrow elements is longer, so that it has as many bytes as one of 4-byte elements. */
INLINE size_t get_block_length(size_t size) {
    return size == 1 ? 4 * BLOCK_LENGTH : size == 2 ? 2 * BLOCK_LENGTH : BLOCK_LENGTH;
}
