#pragma once

#include "dispatch/tuning.h"

static constexpr size_t MAX_THREADS = 1024;

struct simdc_context {
    enum backend_id backend;
    size_t threads;
    simdc_executor executor; /* the host's, or simdc_run_on_workers */
    void *pool;
    /* Both are optional, and need a copy of the context that one caller owns. */
    struct diagnostic *diagnostic;           /* receives the cause of an error */
    struct forced_strategy *forced_strategy; /* for tests */
    struct tuning tuning;
};

extern simdc_context simdc_default_context HIDDEN;

INLINE const simdc_context *resolve_context(const simdc_context *ctx) {
    return ctx ? ctx : &simdc_default_context;
}

/* The table of the kernel file `name` for the context's backend. */
#define GET_KERNELS(ctx, name) (simdc_##name##_tables[(ctx)->backend])
