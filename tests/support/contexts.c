#include "support/contexts.h"

#include "dispatch/context.h"
#include "support/harness.h"

#include <stdlib.h>

simdc_context *set_small_tiles(simdc_context *context, size_t tile_bytes) {
    context->tuning.tile_bytes = tile_bytes;
    context->tuning.parallel_min_bytes = context->tuning.always_parallel_bytes = 0;
    return context;
}

void run_in_reverse(void *, simdc_task task, void *argument, size_t count) {
    while (count--)
        task(argument, count);
}

/* All rounds use one worker pool, since starting threads takes longer than a round. */
static void use_shared_pool(simdc_context *context) {
    static simdc_context *pool_owner;
    if (!pool_owner)
        assert_int_equal(simdc_context_new(&pool_owner, nullptr, 3), 0);
    context->threads = pool_owner->threads;
    context->executor = pool_owner->executor;
    context->pool = pool_owner->pool;
}

simdc_context *draw_context(const char *backend) {
    static const size_t tile_bytes[] = {64, 1000, 8192, 70000};
    static simdc_context context;
    simdc_context *defaults = nullptr;
    const bool forces_threads = getenv("CHECK_THREADS");
    size_t threads = draw_one_in(3) || forces_threads ? 2 + 2 * draw_below(2) : 1;
    assert_int_equal(
        simdc_context_with_executor(&defaults, backend, threads, run_in_reverse, nullptr), 0);
    context = *defaults;
    simdc_context_free(defaults);
    if (draw_one_in(3))
        context.tuning.non_temporal_min_bytes = 0;
    if (draw_one_in(2))
        context.tuning.has_slow_pext = true;
    if (draw_one_in(3))
        context.tuning.fusion_min_length = context.tuning.aligned_stores_min_bytes = 100;
    if (threads > 1) {
        set_small_tiles(&context, DRAW_ELEMENT(tile_bytes));
        /* Tiles that run one at a time would otherwise never look back. */
        context.tuning.always_looks_back = !draw_one_in(3);
        if (draw_one_in(4))
            context.tuning.always_parallel_bytes = SIZE_MAX;
        if (draw_one_in(6) || forces_threads)
            use_shared_pool(&context);
    }
    return &context;
}
