/* The strategies of the operations that take an index. The kernels' headers say what each does. */
#pragma once

#include "dispatch/strategy.h"

/* A call chooses one of these three for all its blocks. */
enum gather_strategy : uint16_t {
    GATHER_SINGLY = INDEX_STRATEGIES,
    GATHER_PACKED,
    GATHER_INSTRUCTION,
    GATHER_ROUNDED,
    GATHER_PADDED, /* GATHER_ROUNDED from a copy of the table, whose end it may read past */
    GATHER_LOOKUP,
};

enum scatter_strategy : uint16_t {
    SCATTER_SINGLY = INDEX_STRATEGIES + 0x10,
    SCATTER_PACKED,
};

enum reduce_strategy : uint16_t {
    REDUCE_SINGLY = INDEX_STRATEGIES + 0x20,
    REDUCE_PACKED_ADD,
    REDUCE_COUNT_BY_ELEMENT,
    REDUCE_SUM_BY_ELEMENT,
};

/* A block that has been sampled may exploit a pattern. The call's kernel takes the other indices.
 */
enum pattern_strategy : uint16_t {
    PATTERN_NONE = INDEX_STRATEGIES + 0x30,
    PATTERN_RUNS,         /* Consecutive indices are one copy; equal ones reduce in a register. */
    PATTERN_WINDOWS,      /* for a gather */
    PATTERN_HEAVY_HITTER, /* The most frequent index reduces in a register. */
};

/* For a non-temporal block of a gather. */
enum gather_store_strategy : uint16_t {
    GATHER_STAGED = INDEX_STRATEGIES + 0x50,
    GATHER_NON_TEMPORAL, /* straight from registers */
};

/* For a block of a gather in which some indices are masked off or skipped. */
enum masked_gather_strategy : uint16_t {
    GATHER_SELECTED = INDEX_STRATEGIES + 0x40, /* Without `fill`, it stores to no other element. */
    GATHER_ALL_THEN_FILL,
};
