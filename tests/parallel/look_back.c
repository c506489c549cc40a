/* Injected delays that force long look-backs, in which threads block. */
#include "driver/job.h"
#include "support/contexts.h"
#include "support/masks.h"

#include <stdatomic.h>
#include <unistd.h>

static simdc_context *create_threaded_context(size_t threads, size_t tile_bytes) {
    simdc_context *context = nullptr;
    assert_int_equal(simdc_context_new(&context, simdc_backend(ctx), threads), 0);
    return set_small_tiles(context, tile_bytes);
}

static constexpr size_t TILE_COUNT = 12;

struct delayed_tiles {
    size_t parts;
    atomic_size_t summed_count;
    atomic_size_t fold_count;
    uint64_t before[TILE_COUNT];
};

/* Neither associative nor commutative, so only one order gives the expected result. */
static uint64_t fold_non_associative(uint64_t before, uint64_t part) {
    return (before * before + 3 * part) >> 2;
}

static uint64_t count_fold(const void *job, uint64_t before, uint64_t part) {
    ((struct delayed_tiles *)job)->fold_count++;
    return fold_non_associative(before, part);
}

/* The first tile is the last to publish, and waits until the other threads have blocked. */
static void run_with_first_tile_delayed(void *job, struct look_back *look_back, size_t tile,
                                        size_t) {
    struct delayed_tiles *delayed_tiles = job;
    struct aggregate aggregate = {.restarts = false};
    for (size_t i = 0; i < delayed_tiles->parts; i++)
        aggregate.parts[i] = 100 * tile + i;
    delayed_tiles->summed_count++;
    while (!tile && delayed_tiles->summed_count < TILE_COUNT)
        usleep(100);
    if (!tile)
        usleep(2000);
    delayed_tiles->before[tile] = simdc_look_back(look_back, tile, &aggregate);
}

TEST_ONCE(threads_look_back_past_a_late_tile_and_fold_from_the_left) {
    simdc_context *context = create_threaded_context(TILE_COUNT, 1);
    context->tuning.always_looks_back = true;
    for (size_t parts = 1; parts <= 3; parts++) {
        struct delayed_tiles delayed_tiles = {parts};
        struct prefix_job job = {.tiling = {context, TILE_COUNT, 1},
                                 .argument = &delayed_tiles,
                                 .run_two_passes = run_with_first_tile_delayed,
                                 .fold = count_fold,
                                 .part_count = parts};
        uint64_t result = simdc_run_prefix_job(&job, 7);
        uint64_t expected = 7;
        for (size_t tile = 0; tile < TILE_COUNT; tile++) {
            assert_int_equal(delayed_tiles.before[tile], expected);
            for (size_t i = 0; i < parts; i++)
                expected = fold_non_associative(expected, 100 * tile + i);
        }
        assert_int_equal(result, expected);
    }
    simdc_context_free(context);
}

static void inject_delay(void) {
    static atomic_uint call_count;
    /* Relaxed, so that it hides no race from ThreadSanitizer. */
    unsigned call = atomic_fetch_add_explicit(&call_count, 1, memory_order_relaxed);
    if (call % 11 == 0)
        usleep(call % 3 ? 1 : 200);
}

static simdc_context *create_random_context(void) {
    simdc_context *context =
        create_threaded_context(2 + draw_below(7), draw_one_in(2) ? 4096 : 70000);
    context->tuning.always_looks_back = draw_one_in(2);
    return context;
}

struct carried_sum {
    const uint64_t *values;
    const uint8_t *restarts;
    uint64_t *sums;
};

static void aggregate_with_delay(const simdc_context *, const void *arguments, size_t first,
                                 size_t end, struct aggregate *aggregate) {
    const struct carried_sum *sum = arguments;
    inject_delay();
    *aggregate = (struct aggregate){};
    for (size_t i = first; i < end; i++) {
        aggregate->restarts |= sum->restarts[i];
        aggregate->parts[0] = (sum->restarts[i] ? 0 : aggregate->parts[0]) + sum->values[i];
    }
}

static uint64_t fold_sum(const simdc_context *, const void *, uint64_t carry, uint64_t part) {
    return carry + part;
}

static int64_t sum_with_delay(const void *arguments, struct block *block) {
    const struct carried_sum *sum = arguments;
    inject_delay();
    for (size_t i = block->first; i < block->first + block->n; i++)
        sum->sums[i] = block->carry = (sum->restarts[i] ? 0 : block->carry) + sum->values[i];
    return 0;
}

TEST_CASE(threads_pass_the_carry_on_with_delays, .round_count = 60) {
    const size_t n = 9000 + draw_below(50000);
    uint8_t *restarts = allocate_zeroed(n);
    restarts[draw_below(n)] = draw_one_in(2);
    uint64_t *values = allocate_zeroed(n * 8);
    fill_random_bytes(values, n * 8);
    const struct carried_sum sum = {values, restarts, allocate_zeroed(n * 8)};
    uint64_t expected = draw_u64();
    uint64_t carry = expected;
    simdc_context *context = create_random_context();
    const struct job job = {context,
                            n,
                            16 * n,
                            JOB_PREFIX,
                            .carry = &carry,
                            .carry_operator = &(struct carry_operator){
                                aggregate_with_delay, fold_sum, .needs_64_bits = true}};
    const int64_t result = simdc_run_job(&job, sum_with_delay, &sum);
    simdc_context_free(context);
    assert_int_equal(result, 0);
    for (size_t i = 0; i < n; i++) {
        expected = (restarts[i] ? 0 : expected) + values[i];
        assert_int_equal(sum.sums[i], expected);
    }
    assert_int_equal(carry, expected);
}

struct ranking {
    size_t *ranks, capacity;
};

static int64_t rank_with_delay(const void *arguments, struct block *block) {
    const struct ranking *ranking = arguments;
    inject_delay();
    if (block->rank + block->count > ranking->capacity)
        return SIMDC_ECAPACITY;
    for (size_t i = 0, rank = block->rank; i < block->n; rank += get_bit(block->bits, i++))
        ranking->ranks[block->first + i] = rank;
    return 0;
}

TEST_CASE(threads_pass_the_rank_or_an_error_on_with_delays, .round_count = 60) {
    const size_t n = 2000 + draw_below(20000);
    const struct mask_fixture fixture = generate_mask(n);
    const struct ranking ranking = {allocate_zeroed(n * sizeof(size_t)),
                                    fixture.count && draw_one_in(4) ? draw_below(fixture.count)
                                                                    : fixture.count};
    simdc_context *context = create_random_context();
    struct mask mask;
    assert_int_equal(lower_mask(context, &mask, n, fixture.mask), 0);
    const int64_t result = simdc_run_job(
        &(struct job){context, n, 8 * n, JOB_PREFIX, .mask = &mask}, rank_with_delay, &ranking);
    simdc_context_free(context);
    assert_int_equal(result,
                     ranking.capacity < fixture.count ? SIMDC_ECAPACITY : (int64_t)fixture.count);
    for (size_t i = 0, rank = 0; result >= 0 && i < n; rank += fixture.is_selected[i++])
        assert_int_equal(ranking.ranks[i], rank);
}

/* The first block of a tile clears the tile's mask data, which a second evaluation would see. */
static int64_t clear_rest_of_mask(const void *arguments, struct block *block) {
    uint8_t *const *data = arguments;
    if (block->n == LINE_BITS && block->first % BLOCK_LENGTH == 0)
        memset(*data + block->first, 0, BLOCK_LENGTH);
    for (size_t i = 0; i < block->n; i++)
        if (!get_bit(block->bits, i))
            return SIMDC_ERANGE;
    return 0;
}

TEST_ONCE(threads_evaluate_a_computed_mask_once) {
    constexpr size_t N = 8 * BLOCK_LENGTH;
    simdc_context *context = nullptr;
    assert_int_equal(simdc_context_with_executor(&context, nullptr, 4, run_in_reverse, nullptr), 0);
    set_small_tiles(context, BLOCK_LENGTH)->tuning.always_looks_back = true;
    uint8_t *data = memset(allocate_guarded(N), 1, N);
    struct mask mask;
    assert_int_equal(lower_mask(context, &mask, N, &(simdc_mask){data, SIMDC_U8}), 0);
    const struct job job = {context, N, .mode = JOB_PREFIX, .mask = &mask,
                            .block_length = LINE_BITS};
    assert_int_equal(simdc_run_job(&job, clear_rest_of_mask, &data), N);
    simdc_context_free(context);
}
