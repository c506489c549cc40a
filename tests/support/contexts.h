#pragma once

#include <simdcompact.h>

/* Returns a context for `backend` with random tuning, so that small inputs take the paths for large
 * inputs, for many threads or for other CPUs. If CHECK_THREADS is set, it always has worker
 * threads. */
simdc_context *draw_context(const char *backend);

/* Makes `context` parallelize even the shortest call, in tiles of about `tile_bytes`. */
simdc_context *set_small_tiles(simdc_context *context, size_t tile_bytes);

/* An executor that runs the tasks one at a time, from the last to the first. */
void run_in_reverse(void *pool, simdc_task task, void *argument, size_t count);
