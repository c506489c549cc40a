#include "dispatch/context.h"

#include "dispatch/backends.h"
#include "driver/worker_pool.h"
#include "platform/cpu_count.h"

#include <stdlib.h>

int64_t simdc_context_with_executor(simdc_context **ctx, const char *backend, size_t threads,
                                    simdc_executor executor, void *pool) {
    if (!ctx)
        return SIMDC_EINVAL;
    *ctx = nullptr;
    const struct cpu cpu = simdc_get_host_cpu();
    const struct backend *chosen = simdc_find_backend(backend ? backend : simdc_backend(nullptr));
    if (!chosen || !executor)
        return SIMDC_EINVAL;
    if (!simdc_can_run(cpu, chosen))
        return SIMDC_EUNSUPPORTED;
    *ctx = malloc(sizeof **ctx);
    if (!*ctx)
        return SIMDC_ENOMEM;
    **ctx = (simdc_context){
        .backend = chosen->id,
        .threads = min_size(threads ? threads : simdc_count_usable_cpus(), MAX_THREADS),
        .executor = executor,
        .pool = pool,
        .tuning = simdc_choose_tuning(cpu, chosen->id),
    };
    return 0;
}

int64_t simdc_context_new(simdc_context **ctx, const char *backend, size_t threads) {
    TRY(simdc_context_with_executor(ctx, backend, threads, simdc_run_on_workers, nullptr));
    if ((*ctx)->threads == 1)
        return 0;
    (*ctx)->pool = simdc_create_worker_pool((*ctx)->threads);
    if ((*ctx)->pool)
        return 0;
    free(*ctx);
    *ctx = nullptr;
    return SIMDC_ENOMEM;
}

void simdc_context_free(simdc_context *ctx) {
    if (ctx && ctx->executor == simdc_run_on_workers && ctx->pool)
        simdc_free_worker_pool(ctx->pool);
    free(ctx);
}

int64_t simdc_threads(const simdc_context *ctx) {
    return (int64_t)resolve_context(ctx)->threads;
}
