/* The ranked backends. Every choice here is a pure function of a CPU, so tests can describe one. */
#pragma once

#include "dispatch/cpu.h"
#include "kernels/kernel_table.h"

struct backend {
    const char *name;
    enum backend_id id;
    bool is_built;
    uint32_t required_features;
};

/* Returns nullptr if `name` is unknown. Letter case does not matter. */
const struct backend *simdc_find_backend(const char *name);

const char *simdc_get_backend_name(enum backend_id id);

bool simdc_can_run(struct cpu cpu, const struct backend *backend);

/* Returns number `i` of the backends that `cpu` can run, best first, or nullptr. */
const struct backend *simdc_get_runnable_backend(struct cpu cpu, size_t i);

/* Returns the best backend that does not rank above the one named `cap`, which may be nullptr. */
const struct backend *simdc_choose_backend(struct cpu cpu, const char *cap);
