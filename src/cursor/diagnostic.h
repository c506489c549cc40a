/* The cause of an error. Every failed check reports it here, and a call that succeeds pays nothing.
 */
#pragma once

#include "dispatch/context.h"

/* The strings are static. */
struct diagnostic {
    const char *argument; /* as the header names it: "flags", "mask.stride", "columns[].dst" */
    size_t index;         /* of the link (in preorder), column, way, axis or step, if it has one */
    uint64_t value;       /* what was received; an array's address for SIMDC_EOVERLAP */
    const char *expected; /* what it must be; the other array's name for SIMDC_EOVERLAP */
};

[[gnu::cold]] void simdc_record_cause(const simdc_context *ctx, const char *argument,
                                      uint64_t value, const char *expected);
[[gnu::cold]] void simdc_record_index(const simdc_context *ctx, size_t index);

/* Returns `error`. Only the calling thread may use it, so a block function just returns a code. */
[[nodiscard]] INLINE int64_t reject(const simdc_context *ctx, int64_t error, const char *argument,
                                    uint64_t value, const char *expected) {
    simdc_record_cause(ctx, argument, value, expected);
    return error;
}

/* Rejects `argument` with SIMDC_EINVAL unless `condition` holds. */
#define REQUIRE(ctx, condition, argument, value, expected)                                         \
    do {                                                                                           \
        if (UNLIKELY(!(condition)))                                                                \
            return reject(ctx, SIMDC_EINVAL, argument, (uint64_t)(value), expected);               \
    } while (0)

/* As TRY, for the checks of element `index` of a list. */
#define TRY_AT(ctx, index, result)                                                                 \
    do {                                                                                           \
        int64_t error_ = (result);                                                                 \
        if (UNLIKELY(error_ < 0)) {                                                                \
            simdc_record_index(ctx, index);                                                        \
            return error_;                                                                         \
        }                                                                                          \
    } while (0)
