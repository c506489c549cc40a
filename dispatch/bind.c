/* The context that a NULL `ctx` stands for. It starts out valid, so a call from another library's
 * constructor is right, and it shares this file with its own constructor, so that a static link
 * cannot take one without the other. */
#include "dispatch/backends.h"
#include "dispatch/context.h"
#include "dispatch/default_tuning.h"

#include <stdlib.h>

simdc_context simdc_default_context = {
    .backend = BACKEND_SCALAR,
    .tuning = DEFAULT_TUNING,
    .threads = 1,
};

/* The priority puts it ahead of a program's own constructors in a static link. */
[[gnu::constructor(101)]] static void bind_backend(void) {
    struct cpu cpu = simdc_get_host_cpu();
    const struct backend *backend = simdc_choose_backend(cpu, getenv("SIMDCOMPACT_BACKEND"));
    simdc_default_context.backend = backend->id;
    simdc_default_context.tuning = simdc_choose_tuning(cpu, backend->id);
}
