/* The strategies of the masked operations. */
#pragma once

#include "dispatch/strategy.h"

enum compaction_strategy : uint16_t {
    COMPACT_VECTORS = MASK_STRATEGIES, /* compresses whole vectors */
    COMPACT_LANES,                     /* the same, with several lanes for each element */
    COMPACT_RUNS,                      /* one memmove for each run of selected elements */
    COMPACT_POSITIONS,                 /* decodes the positions, and copies single elements */
    COMPACT_SET_BITS,                  /* copies single elements, with no list */
};

/* How an operation takes a range of its mask. */
enum fusion_strategy : uint16_t {
    FUSE_NOTHING = COMPACT_SET_BITS + 1, /* as blocks of bits, which the driver evaluates */
    FUSE_PREDICATE, /* It evaluates the mask's one predicate in its own loop. */
    FUSE_BITMAP,    /* It reads the caller's bitmap, with no copy or count. */
};

enum partition_strategy : uint16_t {
    PARTITION_VECTORS = FUSE_BITMAP + 1, /* compresses both outputs in one loop */
    PARTITION_TWO_PASSES,                /* two compactions */
};

enum expansion_strategy : uint16_t {
    EXPAND_VECTORS = PARTITION_TWO_PASSES + 1,
    EXPAND_LANES,     /* the same, with several lanes for each element */
    EXPAND_COPY,      /* Every element is selected. */
    EXPAND_POSITIONS, /* fills, and then copies single elements */
};

enum indices_strategy : uint16_t {
    INDICES_VECTORS = EXPAND_POSITIONS + 1, /* compresses vectors of indices */
    INDICES_POSITIONS,                      /* decodes the positions, and widens them */
};

enum selection_strategy : uint16_t {
    SELECT_VECTORS = INDICES_POSITIONS + 1, /* blends whole vectors */
    SELECT_LANES,                           /* the same, with several lanes for each element */
    SELECT_PATCHES, /* copies one side, and then single elements of the other */
};

enum extraction_strategy : uint16_t {
    EXTRACT_PEXT = SELECT_PATCHES + 1,
    EXTRACT_VECTORS,   /* emulates PEXT in each lane of a vector */
    EXTRACT_POSITIONS, /* picks single bits */
};
