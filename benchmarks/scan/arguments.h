/* A scan's job. in[0] holds the values, and in[1] a bitmap of the starts of segments. */
#pragma once

#include "job.h"

#include <math.h>
#include <simdcompact.h>

enum { ARG_TYPE, ARG_SRC_TYPE, ARG_OP, ARG_FLAGS };

#define IS_CASE(job, type, src_type, op)                                                           \
    ((job)->arg[ARG_OP] == SIMDC_##op && (job)->arg[ARG_TYPE] == SIMDC_##type &&                   \
     (job)->arg[ARG_SRC_TYPE] == SIMDC_##src_type)

/* The grid's types, source types, ops and identities, for a baseline that has defined CASE. */
#define FOR_EACH_CASE(LOOP)                                                                        \
    CASE(LOOP, U32, uint32_t, U32, uint32_t, ADD, 0)                                               \
    CASE(LOOP, U64, uint64_t, U64, uint64_t, ADD, 0)                                               \
    CASE(LOOP, F32, float, F32, float, ADD, 0)                                                     \
    CASE(LOOP, F64, double, F64, double, ADD, 0)                                                   \
    CASE(LOOP, U8, uint8_t, U8, uint8_t, ADD, 0)                                                   \
    CASE(LOOP, U16, uint16_t, U16, uint16_t, ADD, 0)                                               \
    CASE(LOOP, U32, uint32_t, U8, uint8_t, ADD, 0)                                                 \
    CASE(LOOP, U64, uint64_t, U32, uint32_t, ADD, 0)                                               \
    CASE(LOOP, F64, double, F32, float, ADD, 0)                                                    \
    CASE(LOOP, U8, uint8_t, U8, uint8_t, MAX, 0)                                                   \
    CASE(LOOP, I32, int32_t, I32, int32_t, MAX, INT32_MIN)                                         \
    CASE(LOOP, I64, int64_t, I64, int64_t, MIN, INT64_MAX)                                         \
    CASE(LOOP, F32, float, F32, float, MAX, -INFINITY)                                             \
    CASE(LOOP, F64, double, F64, double, MIN, INFINITY)                                            \
    CASE(LOOP, U64, uint64_t, U64, uint64_t, XOR, 0)                                               \
    CASE(LOOP, U32, uint32_t, U32, uint32_t, MUL, 1)                                               \
    CASE(LOOP, U64, uint64_t, U64, uint64_t, MUL, 1)                                               \
    CASE(LOOP, F64, double, F64, double, MUL, 1)
