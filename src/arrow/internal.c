#include "arrow/internal.h"

#include "api/index/common.h"
#include "arrow/runs.h"
#include "dispatch/context.h"

int64_t simdc_arrow_call_with_tuning(const simdc_context *ctx, size_t column_count,
                                     context_function *function, void *argument) {
    simdc_context tuned = *resolve_context(ctx);
    tuned.tuning.table_prefetch_min_bytes /= column_count;
    tuned.tuning.non_temporal_min_bytes /= column_count;
    return function(&tuned, argument);
}

struct index_runs {
    const struct index *index;
    struct selection *runs;
    const size_t *starts;
    size_t source_count;
};

static int64_t append_block_runs(const void *arguments, struct block *block) {
    const struct index_runs *job = arguments;
    struct index_block resolved;
    TRY(resolve_block(job->index, block, &resolved));
    const struct indices indices = resolved.indices;
    for (size_t i = 0; i < block->n; i++)
        append_run(job->runs, !resolved.bits || is_bit_set(resolved.bits, i)
                                  ? locate_row((size_t)load_index(indices.data, i, indices.width),
                                               job->starts, job->source_count)
                                  : (struct run){NULL_SOURCE, 0, 1});
    return 0;
}

/* Inlined, its mask would enlarge every frame of the recursion through nested types. */
NOINLINE int64_t simdc_arrow_append_index_runs(struct selection *runs, const struct column *column,
                                               const size_t *starts) {
    const simdc_context *ctx = column->call->ctx;
    struct index index;
    struct mask mask;
    TRY(lower_index(ctx, &index, &mask, column->selection->row_count, starts[column->source_count],
                    column->selection->index));
    const struct job job = make_index_job(ctx, &index, ACCESS_RESOLVED, JOB_SERIAL);
    TRY(simdc_run_job(&job, append_block_runs,
                      &(struct index_runs){&index, runs, starts, column->source_count}));
    return 0;
}
