/* The execution stage. An operation describes a job and gives a function for one block. The driver
 * cuts the job into blocks, evaluates their mask bits, and decides on threads and on non-temporal
 * stores. A block is evaluated before it is written, so a mask may read the array that a job
 * updates.
 */
#pragma once

#include "cursor/evaluate_mask.h"
#include "driver/look_back.h"

struct block {
    const simdc_context *ctx;
    size_t first, n; /* items of the job; `n` is at least 1 */
    /* With a mask: a padded copy of its bits, which the block function may overwrite. Since it is a
     * copy, a mask that changes during the call cannot select more than `count`. */
    uint8_t *bits;
    size_t count;   /* Without bits it is 0, and the function may set it to what it has selected. */
    size_t rank;    /* the elements selected before `first`, unless the job is independent */
    uint64_t carry; /* of a job that has one: the block function advances it */
    bool non_temporal; /* Write through driver/output.h, and expect the inputs in memory. */
};

/* Returns 0 or an error. It may run on any thread, and on several blocks at the same time. */
typedef int64_t block_function(const void *arguments, struct block *block);

enum job_mode : uint8_t {
    JOB_INDEPENDENT, /* Blocks may run in any order. */
    JOB_PREFIX,      /* A block needs its `rank` or its `carry`, which threads find by look-back. */
    JOB_SERIAL,      /* Blocks run in order, on the calling thread. */
};

/* For a JOB_PREFIX whose blocks depend on a carry rather than on their rank. */
struct carry_operator {
    /* Summarizes items `first` to `end`, without writing any output. */
    void (*aggregate)(const simdc_context *ctx, const void *arguments, size_t first, size_t end,
                      struct aggregate *aggregate);
    uint64_t (*fold)(const simdc_context *ctx, const void *arguments, uint64_t carry,
                     uint64_t part);
    size_t part_length;   /* The aggregate has a part for each so many items. 0: one part in all. */
    bool needs_64_bits;   /* Otherwise values fit PACKED_VALUE_BITS. */
    bool only_aggregates; /* The job has no output, so a tile that has been aggregated is done. */
};

/* Fields that a job does not need are zero. */
struct job {
    const simdc_context *ctx;
    size_t n;     /* items: elements, rows or whatever the block function counts */
    size_t bytes; /* about how many the whole job reads and writes, besides its mask */
    enum job_mode mode;
    bool allows_non_temporal; /* The job does not read its output, and rewrites all that it stores.
                               */
    /* The function visits only selected elements, so a sparse block may grow: see block_limits.h.
     */
    bool extends_sparse_blocks;
    struct mask *mask; /* of `n` elements; without one, blocks have no bits */
    /* The most items in a block; with a mask, a multiple of LINE_BITS up to MAX_BLOCK_LENGTH. By
     * default it is BLOCK_LENGTH with a mask, and unlimited without. */
    size_t block_length;
    /* Each tile begins with a block this short, so that the other blocks are aligned. */
    size_t head_length;
    /* Tiles start at multiples of this. By default it is LINE_BITS with a mask or a carry. */
    size_t tile_multiple;
    /* A function that evaluates the mask by itself. Before each block but the head, it is offered
     * the rest of the tile, without bits. It sets `n` to how many it has processed, maybe 0, and
     * sets `count`.
     */
    block_function *fused_function;
    uint64_t *carry; /* gives the first block's, and receives the last one's */
    const struct carry_operator *carry_operator;
};

/* The execution stage for any job. Call it through RUN_JOB. */
[[nodiscard]] int64_t simdc_run_job(const struct job *job, block_function *function,
                                    const void *arguments);

INLINE bool is_single_block(const struct job *job) {
    const struct tuning *tuning = &job->ctx->tuning;
    size_t max_length = job->block_length ? job->block_length : SIZE_MAX;
    max_length = job->mask ? min_size(max_length, BLOCK_LENGTH) : max_length;
    return job->n - 1 < max_length && !job->head_length && !job->fused_function &&
           (LIKELY(job->bytes < tuning->non_temporal_min_bytes) || !job->allows_non_temporal) &&
           (job->mode == JOB_SERIAL || job->bytes < tuning->parallel_min_bytes);
}

/* Field by field, so that a job's own fields stay in registers until a long job needs them. */
#define COPY_JOB(from)                                                                             \
    (&(struct job){(from).ctx, (from).n, (from).bytes, (from).mode, (from).allows_non_temporal,    \
                   (from).extends_sparse_blocks, (from).mask, (from).block_length,                 \
                   (from).head_length, (from).tile_multiple, (from).fused_function, (from).carry,  \
                   (from).carry_operator})

/* Runs the INLINE block `function` over `job`, a struct job. Returns the sum of the blocks' counts,
 * or the function's error. A single block runs inline, where its fields
 * are constants. Only a longer job copies the struct `arguments` to memory, so any state that
 * blocks change has to be behind a pointer in it. */
#define RUN_JOB(job, function, arguments)                                                          \
    ({                                                                                             \
        int64_t result_;                                                                           \
        if (LIKELY(is_single_block(&(job)))) {                                                     \
            uint8_t bits_[BLOCK_BITMAP_BYTES];                                                     \
            const size_t count_ =                                                                  \
                (job).mask ? evaluate_bits((job).ctx, (job).mask, 0, (job).n, bits_) : 0;          \
            struct block block_ = {(job).ctx, 0,                                                   \
                                   (job).n,   (job).mask ? bits_ : nullptr,                        \
                                   count_,    .carry = (job).carry ? *(job).carry : 0};            \
            result_ = function(&(arguments), &block_);                                             \
            result_ = result_ < 0 ? result_ : (int64_t)block_.count;                               \
            if ((job).carry)                                                                       \
                *(job).carry = block_.carry;                                                       \
        } else {                                                                                   \
            result_ = simdc_run_job(COPY_JOB(job), function, (typeof(arguments)[]){arguments});    \
        }                                                                                          \
        result_;                                                                                   \
    })

/* Returns how many elements a mask selects. */
size_t simdc_count_selected(const simdc_context *ctx, struct mask *mask);
