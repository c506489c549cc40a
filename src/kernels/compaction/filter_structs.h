/* Compaction of structs, fused with a predicate on one member of each. */
#pragma once

#include "kernels/compaction/compress_if.h"

static constexpr size_t MIN_STRUCT_SIZE = 9;
static constexpr size_t MAX_STRUCT_SIZE = 64;

struct filter_structs_kernels {
    /* The values are `size` bytes apart, as the elements are. It may clobber one element. nullptr
     * for a byte set. */
    compress_if_kernel *by_member[UNARY_SHAPE_COUNT];
};

DECLARE_KERNELS(filter_structs);
