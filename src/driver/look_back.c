#include "driver/look_back.h"

#include "platform/futex.h"

#include <stdlib.h>

/* A tile's state is a futex word: empty, or a status with the value above it. Values that do not
 * fit are stored beside those words, the prefix and then the aggregate's parts. Each is written
 * once, before its status is stored with release, and read after that status is seen with acquire.
 */
enum : uint64_t { AGGREGATE = FUTEX_READY, PREFIX = FUTEX_READY + 1, STATUS_MASK = 3 };
static constexpr size_t STATUS_BITS = 64 - PACKED_VALUE_BITS;

struct look_back {
    const struct prefix_job *job;
    uint64_t initial, result;
    futex_word *states;
    uint64_t *spilled;
    size_t spilled_per_tile; /* 0 if values are packed */
};

static uint64_t *get_spilled_values(const struct look_back *look_back, size_t tile,
                                    uint64_t status) {
    return look_back->spilled + tile * look_back->spilled_per_tile + (status == AGGREGATE);
}

static size_t count_values(const struct look_back *look_back, uint64_t status) {
    return status == AGGREGATE ? look_back->job->part_count : 1;
}

static void publish(struct look_back *look_back, size_t tile, uint64_t status,
                    const uint64_t *values) {
    if (look_back->spilled_per_tile)
        memcpy(get_spilled_values(look_back, tile, status), values,
               count_values(look_back, status) * sizeof *values);
    simdc_store_and_wake(&look_back->states[tile], status | values[0] << STATUS_BITS);
}

static void publish_prefix(struct look_back *look_back, size_t tile, size_t end, uint64_t prefix) {
    /* Only the caller reads the result, after every thread has returned. */
    if (end >= look_back->job->tiling.n)
        look_back->result = prefix;
    publish(look_back, tile, PREFIX, &prefix);
}

static uint64_t fold_parts(const struct prefix_job *job, uint64_t value, const uint64_t *parts,
                           size_t count) {
    for (size_t i = 0; i < count; i++)
        value = job->fold(job->argument, value, parts[i]);
    return value;
}

/* Folding from the left gives a float sum the same bits wherever the search stops. */
static uint64_t find_prefix(struct look_back *look_back, size_t tile) {
    size_t from = tile;
    while (from) {
        from--;
        if ((simdc_wait_for_message(&look_back->states[from], false) & STATUS_MASK) == PREFIX)
            break;
    }
    uint64_t value = look_back->initial;
    for (; from < tile; from++) {
        uint64_t state = simdc_wait_for_message(&look_back->states[from], false);
        uint64_t packed = state >> STATUS_BITS;
        const uint64_t *values = look_back->spilled_per_tile
                                     ? get_spilled_values(look_back, from, state & STATUS_MASK)
                                     : &packed;
        value = (state & STATUS_MASK) == PREFIX
                    ? values[0]
                    : fold_parts(look_back->job, value, values, look_back->job->part_count);
    }
    return value;
}

uint64_t simdc_look_back(struct look_back *look_back, size_t first,
                         const struct aggregate *aggregate) {
    const struct prefix_job *job = look_back->job;
    const uint64_t *parts = aggregate->parts;
    const size_t tile = first / job->tiling.length;
    const size_t end = first + job->tiling.length;
    if (aggregate->restarts) {
        publish_prefix(look_back, tile, end,
                       fold_parts(job, parts[0], parts + 1, job->part_count - 1));
        return find_prefix(look_back, tile);
    }
    publish(look_back, tile, AGGREGATE, parts);
    uint64_t prefix = find_prefix(look_back, tile);
    publish_prefix(look_back, tile, end, fold_parts(job, prefix, parts, job->part_count));
    return prefix;
}

static bool is_prefix_published(struct look_back *look_back, size_t tile) {
    /* Relaxed: it only chooses a path, and find_prefix reads the state again. */
    return !tile || (atomic_load_explicit(&look_back->states[tile - 1], memory_order_relaxed) &
                     STATUS_MASK) == PREFIX;
}

static void run_tile(void *argument, size_t first, size_t end, bool is_serial) {
    struct look_back *look_back = argument;
    const struct prefix_job *job = look_back->job;
    const size_t tile = first / job->tiling.length;
    if (is_serial || (!job->tiling.ctx->tuning.always_looks_back && !job->has_cheap_aggregate &&
                      is_prefix_published(look_back, tile)))
        publish_prefix(look_back, tile, end,
                       job->run_one_pass(job->argument, first, end, find_prefix(look_back, tile)));
    else
        job->run_two_passes(job->argument, look_back, first, end);
}

uint64_t simdc_run_prefix_job(const struct prefix_job *job, uint64_t initial) {
    const size_t tiles = divide_round_up(job->tiling.n, job->tiling.length);
    const size_t spilled_per_tile =
        job->needs_64_bits || job->part_count > 1 ? 1 + job->part_count : 0;
    const size_t words = tiles * (1 + spilled_per_tile);
    futex_word stack_states[3 * MAX_STACK_TILES];
    futex_word *states = words <= sizeof stack_states / sizeof *stack_states
                             ? stack_states
                             : malloc(words * sizeof *states);
    if (!states) {
        uint64_t result = job->run_one_pass(job->argument, 0, job->tiling.n, initial);
        simdc_fence(job->tiling.ctx);
        return result;
    }
    for (size_t i = 0; i < tiles; i++)
        atomic_init(&states[i], FUTEX_EMPTY);
    struct look_back look_back = {
        job, initial, initial, states, (uint64_t *)(states + tiles), spilled_per_tile};
    simdc_run_tiles(&job->tiling, run_tile, &look_back);
    if (states != stack_states)
        free(states);
    return look_back.result;
}
