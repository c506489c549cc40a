/* Running a job on several threads. Tiles are claimed in order by ticket, so a tile that waits for
 * an earlier one waits for a thread that is already running it, whatever the executor does. */
#pragma once

#include "dispatch/context.h"

struct tiling {
    const simdc_context *ctx;
    size_t n, length; /* items in all, and in a tile */
    size_t bytes;     /* about how many the whole job reads and writes */
    bool needs_fence; /* Tiles make non-temporal stores. */
};

/* Runs one tile. With `is_serial`, all earlier tiles are done, no other thread runs, and the range
 * may cover many tiles. */
typedef void tile_function(void *argument, size_t first, size_t end, bool is_serial);

/* Returns a number of items, a multiple of `multiple`, that move about the tuning's `tile_bytes`.
 */
size_t simdc_choose_tile_length(const struct tiling *tiling, size_t multiple);

/* All that the tiles wrote is visible when it returns. */
void simdc_run_tiles(const struct tiling *tiling, tile_function *function, void *argument);

/* Orders this thread's non-temporal stores before its later stores. */
void simdc_fence(const simdc_context *ctx);
