/* The unit of the fixed-cost budgets: a branchless compaction of 64 4-byte elements by the bitmap
 * in in[0], in the faster of two forms. */
#include "job.h"

#include <endian.h>

#define COMPACT_WORD(name, unroll_pragma)                                                          \
    IMPLEMENTATION(name) {                                                                         \
        uint64_t word = le64toh(*(const uint64_t *)job->in[0]);                                    \
        const uint32_t *restrict src = job->in[1];                                                 \
        uint32_t *restrict dst = job->out[0];                                                      \
        size_t count = 0;                                                                          \
        _Pragma(unroll_pragma) for (size_t i = 0; i < 64; i++, word >>= 1) {                       \
            dst[count] = src[i];                                                                   \
            count += word & 1;                                                                     \
        }                                                                                          \
        return (int64_t)count;                                                                     \
    }

COMPACT_WORD(plain_budget_unit, "GCC unroll 1")
COMPACT_WORD(plain_budget_unit_unrolled, "GCC unroll 8")
