#include "api/index/common.h"

#include "cursor/positions.h"

struct search {
    const struct index *index;
    size_t *bad_position;
};

static int64_t search_block(const void *arguments, struct block *block) {
    const struct search *search = arguments;
    struct index_block resolved;
    const int64_t error = resolve_block(search->index, block, &resolved);
    if (error)
        *search->bad_position = resolved.bad_position;
    return error;
}

size_t simdc_find_bad_position(const simdc_context *ctx, const struct index *index) {
    size_t position = 0;
    const struct job job = make_index_job(ctx, index, ACCESS_RESOLVED, JOB_SERIAL);
    const struct search search = {index, &position};
    return simdc_run_job(&job, search_block, &search) < 0 ? position : index->n;
}

int64_t simdc_reject_index(const simdc_context *ctx, const struct index *index) {
    uint64_t value = 0;
    const size_t position = ctx->diagnostic ? simdc_find_bad_position(ctx, index) : index->n;
    if (position < index->n) {
        const uint64_t sign = index->rule.is_signed ? get_sign_bit(index->rule.width) : 0;
        value =
            (load_lane(get_direct_indices(index, position).data, index->rule.width) ^ sign) - sign;
    }
    const int64_t error = reject(ctx, SIMDC_ERANGE, "index.data[]", value, "an index in the table");
    simdc_record_index(ctx, position);
    return error;
}

int64_t simdc_find_bad_index(const simdc_context *ctx, size_t n, size_t length,
                             const simdc_index *index) {
    ctx = resolve_context(ctx);
    struct index lowered;
    struct mask mask;
    TRY(lower_index(ctx, &lowered, &mask, n, length, index));
    return (int64_t)find_bad_position(ctx, &lowered);
}

bool simdc_split_off_runs(const simdc_context *ctx, const struct index_loop *loop, size_t n,
                          index_kernel *kernel, index_kernel *run_kernel, size_t increment) {
    const struct patterns_kernels *patterns = GET_KERNELS(ctx, patterns);
    for (size_t first = 0; first < n;) {
        const struct index_run run = patterns->find_run(loop->indices, first, n, increment);
        if ((first < run.first && !kernel(loop, first, run.first)) ||
            (run.first < run.end && !run_kernel(loop, run.first, run.end)))
            return false;
        first = run.end;
    }
    return true;
}

void simdc_run_on_selected(const simdc_context *ctx, const struct index_loop *loop,
                           index_kernel *kernel, const uint8_t *bits, size_t n, size_t count) {
    uint16_t positions[BLOCK_LENGTH + POSITION_LIST_PADDING];
    if (!count)
        return;
    decode_positions(ctx, positions, bits, n, count);
    struct index_loop selected = *loop;
    selected.positions = positions;
    selected.prefetch_end = choose_prefetch_end(ctx, &loop->table, ORDER_SCATTERED, count);
    kernel(&selected, 0, count);
}
