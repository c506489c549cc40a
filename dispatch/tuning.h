/* Where CPUs with the same features want different code. A context has its own copy, so that tests
 * can reach rare paths with small inputs. */
#pragma once

#include "dispatch/cpu.h"
#include "kernels/kernel_table.h"

struct size_thresholds {
    uint16_t by_size[17];
};

#define SIZE_THRESHOLDS(one, two, four, eight, more)                                               \
    {                                                                                              \
        {                                                                                          \
            [1] = (one), [2] = (two), [4] = (four), [8] = (eight), [12] = (more), [16] = (more)    \
        }                                                                                          \
    }

struct tuning {
#define THRESHOLD(name, value) size_t name;
#define THRESHOLD_BY_SIZE(name, ...) struct size_thresholds name;
#include "dispatch/thresholds.def"
#undef THRESHOLD
#undef THRESHOLD_BY_SIZE
    bool has_slow_pext;
    bool always_looks_back; /* For tests: a tile takes two passes even if its prefix is known. */
};

struct tuning simdc_choose_tuning(struct cpu cpu, enum backend_id backend);
