/* Decoding a bitmap to the positions of its set bits. */
#pragma once

#include "common/block_limits.h"
#include "kernels/kernel_table.h"

/* Decoding stores whole vectors, so a list of positions needs this many entries of padding. */
static constexpr size_t POSITION_LIST_PADDING = 64;

/* In a very sparse bitmap, few fields of this many bits have more than two set. A loop that always
 * takes the first and the last bit of each non-zero field then rarely branches. */
static constexpr size_t FIELD_BITS = 32;

/* Decodes a padded bitmap of `n` bits, at most MAX_BLOCK_LENGTH. */
typedef void decode_kernel(uint16_t *positions, const uint8_t *bits, size_t n);

struct positions_kernels {
    /* They visit every byte, only the non-zero bytes, and only the non-zero fields. */
    decode_kernel *decode_all, *decode_nonzero_bytes, *decode_nonzero_fields;
    /* Lists the non-zero fields among the first `field_count`, which cover at most MAX_BLOCK_LENGTH
     * bits. Returns their number. */
    size_t (*list_nonzero_fields)(uint16_t *fields, const uint8_t *bits, size_t field_count);
};

DECLARE_KERNELS(positions);
