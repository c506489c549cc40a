/* An operation names its strategies in an enum. `supports_*` is a strategy's precondition, and
 * `choose_*` is the heuristic that prefers one. A test may force any that is supported. */
#pragma once

#include "dispatch/context.h"

/* Each family numbers its strategies from its own base, so one value identifies a strategy. */
enum : uint16_t {
    DECODE_STRATEGIES = 0x100,
    MASK_STRATEGIES = 0x200,
    INDEX_STRATEGIES = 0x300,
    PERMUTE_STRATEGIES = 0x400,
    SCAN_STRATEGIES = 0x500,
    STRINGS_STRATEGIES = 0x600,
};

struct forced_strategy {
    uint16_t strategy;
    _Atomic size_t use_count;
};

/* Begins a `choose_*` function. `supports(strategy, ...)` is false for a strategy of another enum.
 */
#define RETURN_IF_FORCED(ctx, supports, ...)                                                       \
    do {                                                                                           \
        struct forced_strategy *forced_ = (ctx)->forced_strategy;                                  \
        if (UNLIKELY(forced_) && supports(forced_->strategy __VA_OPT__(, ) __VA_ARGS__)) {         \
            forced_->use_count++;                                                                  \
            return forced_->strategy;                                                              \
        }                                                                                          \
    } while (0)
