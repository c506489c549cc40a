#include "driver/tiles.h"

#include "kernels/memory/non_temporal.h"
#include "platform/clock.h"
#include "platform/float_mode.h"

#include <stdatomic.h>

/* Relaxed order suffices for the atomics, since the executor orders the tasks with its caller. */
struct parallel_call {
    const struct tiling *tiling;
    tile_function *function;
    void *argument;
    size_t tile_count;
    float_mode mode;
    atomic_uint float_exceptions;
    alignas(CACHE_LINE) atomic_size_t next_ticket;
};

void simdc_fence(const simdc_context *ctx) {
    GET_KERNELS(ctx, non_temporal)->fence();
}

size_t simdc_choose_tile_length(const struct tiling *tiling, size_t multiple) {
    const size_t tile_count = max_size(tiling->bytes / tiling->ctx->tuning.tile_bytes, 1);
    return max_size(tiling->n / tile_count / multiple, 1) * multiple;
}

static void claim_tiles(void *argument, size_t) {
    struct parallel_call *call = argument;
    const struct tiling *tiling = call->tiling;
    float_mode own_mode;
    get_float_mode(&own_mode);
    set_float_mode(&call->mode);
    for (size_t tile; (tile = atomic_fetch_add_explicit(
                           &call->next_ticket, 1, memory_order_relaxed)) < call->tile_count;) {
        const size_t first = tile * tiling->length;
        call->function(call->argument, first, first + min_size(tiling->n - first, tiling->length),
                       false);
    }
    if (tiling->needs_fence)
        simdc_fence(tiling->ctx);
    atomic_fetch_or_explicit(&call->float_exceptions, get_float_exceptions(), memory_order_relaxed);
    set_float_mode(&own_mode);
}

/* Runs and times the first tile. */
static size_t estimate_thread_count(const struct parallel_call *call) {
    const uint64_t start = simdc_get_nanoseconds();
    call->function(call->argument, 0, call->tiling->length, true);
    const uint64_t remaining = (simdc_get_nanoseconds() - start) * (call->tile_count - 1);
    return (size_t)(remaining / call->tiling->ctx->tuning.thread_min_nanoseconds);
}

void simdc_run_tiles(const struct tiling *tiling, tile_function *function, void *argument) {
    const simdc_context *ctx = tiling->ctx;
    struct parallel_call call = {tiling, function, argument,
                                 divide_round_up(tiling->n, tiling->length)};
    size_t thread_count = min_size(ctx->threads, call.tile_count);
    size_t done = 0;
    if (thread_count > 1 && tiling->bytes < ctx->tuning.always_parallel_bytes) {
        thread_count =
            min_size(min_size(thread_count, call.tile_count - 1), estimate_thread_count(&call));
        done = 1;
    }
    if (thread_count > 1) {
        atomic_init(&call.next_ticket, done);
        get_float_mode(&call.mode);
        ctx->executor(ctx->pool, claim_tiles, &call, thread_count);
        add_float_exceptions(call.float_exceptions);
    } else {
        function(argument, done * tiling->length, tiling->n, true);
    }
    if (tiling->needs_fence)
        simdc_fence(ctx);
}
