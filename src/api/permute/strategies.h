#pragma once

#include "dispatch/strategy.h"

enum shuffle_strategy : uint16_t {
    SHUFFLE_BYTES = PERMUTE_STRATEGIES, /* one byte shuffle for several groups */
    SHUFFLE_WORDS,                      /* likewise, one shuffle of 4-byte words */
    SHUFFLE_REMAP,                      /* any number of loads and stores for a group */
    SHUFFLE_ELEMENTS,
};

enum interleave_strategy : uint16_t {
    INTERLEAVE_COPY = PERMUTE_STRATEGIES + 0x10, /* one way */
    INTERLEAVE_REGISTERS,                        /* all planes at once */
    INTERLEAVE_BANDS,                            /* 16 bytes of each row at a time */
    INTERLEAVE_REMAP,
    INTERLEAVE_ELEMENTS, /* one plane at a time */
};

/* How a deinterleave writes its planes. */
enum planes_strategy : uint16_t {
    PLANES_DIRECT = PERMUTE_STRATEGIES + 0x18,
    PLANES_STAGED,       /* through a buffer in L1, and from there one plane at a time */
    PLANES_NON_TEMPORAL, /* from the registers, with non-temporal stores */
};

/* What a strided copy does with its innermost axes. */
enum copy_strategy : uint16_t {
    COPY_IN_ORDER = PERMUTE_STRATEGIES + 0x20, /* elements, in the given order, on one thread */
    COPY_BYTES,                                /* memcpy for each element */
    COPY_FILL,                                 /* a source stride of 0 */
    COPY_REVERSE,
    COPY_EXTRACT, /* every second, third or fourth element */
    COPY_REMAP,
    COPY_INTERLEAVE,   /* a transpose with few rows */
    COPY_DEINTERLEAVE, /* a transpose with few columns */
    COPY_SQUARES,      /* a transpose of a vector size */
    COPY_TRIPLES,      /* a transpose of 3 or 6 bytes */
    COPY_BLOCKS,       /* any other transpose */
    COPY_OFFSETS,      /* many short axes, through a table of their offsets */
    COPY_COLUMNS,      /* elements, with a short inner loop moved outside */
    COPY_ROWS,         /* elements */
};
