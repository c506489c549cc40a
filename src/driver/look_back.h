/* Decoupled look-back, for jobs in which each tile needs a value from all the tiles before it.
 *
 * A tile publishes first its aggregate, which needs no other tile, and later its inclusive prefix.
 * To find its own prefix it searches back to the nearest published one, and folds the aggregates
 * from there. So it waits only for first passes, and the input comes from memory once. */
#pragma once

#include "driver/tiles.h"

static constexpr size_t MAX_PARTS = 16;
/* The bits of a value that shares one word with its status. */
static constexpr size_t PACKED_VALUE_BITS = 62;
/* The states of this many tiles need no allocation. */
static constexpr size_t MAX_STACK_TILES = 64;

struct aggregate {
    uint64_t parts[MAX_PARTS]; /* folded one by one, for an op that is not associative */
    bool restarts;             /* The value after the tile does not depend on the one before it. */
};

struct look_back;

struct prefix_job {
    struct tiling tiling;
    void *argument;
    /* Runs a range whose prefix is known, and returns the prefix after it. */
    uint64_t (*run_one_pass)(void *argument, size_t first, size_t end, uint64_t prefix);
    /* Aggregates a tile, calls simdc_look_back, and then runs the tile. */
    void (*run_two_passes)(void *argument, struct look_back *look_back, size_t first, size_t end);
    uint64_t (*fold)(const void *argument, uint64_t prefix, uint64_t part);
    size_t part_count;
    bool needs_64_bits; /* Otherwise values fit PACKED_VALUE_BITS. */
    /* The first pass costs so little that no tile should skip it and keep later tiles waiting. */
    bool has_cheap_aggregate;
};

/* As simdc_choose_tile_length, but at least about `min_length` if there are more than
 * MAX_STACK_TILES tiles. That bounds the memory for their states. */
INLINE size_t choose_prefix_tile_length(const struct tiling *tiling, size_t multiple,
                                        size_t min_length) {
    const size_t length = min_size(min_length, tiling->n / MAX_STACK_TILES + 1);
    return max_size(simdc_choose_tile_length(tiling, multiple),
                    divide_round_up(length, multiple) * multiple);
}

/* Returns the prefix after the last tile. */
uint64_t simdc_run_prefix_job(const struct prefix_job *job, uint64_t initial);

/* Publishes the tile that begins at item `first`, and returns the prefix before it. */
uint64_t simdc_look_back(struct look_back *look_back, size_t first,
                         const struct aggregate *aggregate);
