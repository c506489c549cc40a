#include "arrow/runs.h"

#include "arrow/internal.h"

int64_t simdc_arrow_allocate_runs(struct selection *selection, const simdc_arrow_memory *memory,
                                  size_t capacity) {
    *selection = (struct selection){.form = BY_RUNS};
    selection->runs = simdc_arrow_allocate(memory, capacity, sizeof(struct run));
    return selection->runs ? 0 : SIMDC_ENOMEM;
}

static int64_t convert_mask(struct selection *runs, const struct column *column) {
    constexpr size_t BLOCK_ROWS = 512;
    size_t length = column->sources->length;
    for (size_t first = 0; first < length; first += BLOCK_ROWS) {
        uint32_t indices[BLOCK_ROWS];
        simdc_mask mask = make_bitmap_mask(column->selection->mask->data, first);
        int64_t count = simdc_indices(column->call->ctx, indices, BLOCK_ROWS, SIMDC_U32, 0,
                                      min_size(length - first, BLOCK_ROWS), &mask);
        TRY(count);
        for (int64_t i = 0; i < count; i++)
            append_run(runs, (struct run){0, first + indices[i], 1});
    }
    return 0;
}

static int64_t convert_index(struct selection *runs, const struct column *column) {
    const simdc_arrow_memory *memory = column->call->memory;
    size_t *starts = simdc_arrow_allocate(memory, column->source_count + 1, sizeof *starts);
    if (!starts)
        return SIMDC_ENOMEM;
    starts[0] = 0;
    for (size_t i = 0; i < column->source_count; i++)
        starts[i + 1] = starts[i] + column->sources[i].length;
    int64_t status = simdc_arrow_append_index_runs(runs, column, starts);
    simdc_arrow_free(memory, starts);
    return status;
}

int64_t simdc_arrow_convert_to_runs(struct selection *runs, const struct column *column) {
    const struct selection *selection = column->selection;
    TRY(simdc_arrow_allocate_runs(runs, column->call->memory,
                                  selection->form == BY_RUNS ? selection->run_count
                                                             : selection->row_count));
    if (selection->form != BY_RUNS)
        return selection->form == BY_MASK ? convert_mask(runs, column)
                                          : convert_index(runs, column);
    struct run *copy = memcpy(runs->runs, selection->runs, selection->run_count * sizeof *copy);
    *runs = *selection;
    runs->runs = copy;
    return 0;
}

struct source_offsets {
    const uint8_t *offsets;
    uint64_t limit;
};

static int64_t list_source_offsets(struct source_offsets *sources, const struct column *column) {
    for (size_t i = 0; i < column->source_count; i++) {
        int64_t limit = simdc_arrow_get_offset_limit(&column->sources[i], column->layout);
        TRY(limit);
        sources[i] = (struct source_offsets){get_values(&column->sources[i], column->layout.size),
                                             (uint64_t)limit};
    }
    return 0;
}

/* `result` can hold as many runs as `selection`, and may be the same object. */
INLINE int64_t copy_offsets(uint8_t *ends, struct selection *result,
                            const struct selection *selection, const struct source_offsets *sources,
                            size_t size) {
    struct selection elements = {.form = BY_RUNS, .runs = result->runs};
    const struct run *runs_end = selection->runs + selection->run_count;
    for (const struct run *next = selection->runs; next < runs_end; next++) {
        struct run run = *next;
        if (runs_end - next > RUN_PREFETCH_DISTANCE) {
            struct run ahead = next[RUN_PREFETCH_DISTANCE];
            if (ahead.source != NULL_SOURCE)
                prefetch(sources[ahead.source].offsets, ahead.first * size);
        }
        if (run.source == NULL_SOURCE) {
            for (size_t row = 0; row < run.length; row++, ends += size)
                store_lane(ends, elements.row_count, size);
            continue;
        }
        const uint8_t *offsets = sources[run.source].offsets + run.first * size;
        uint64_t start = load_lane(offsets, size);
        uint64_t end = start;
        for (size_t row = 1; row <= run.length; row++, ends += size) {
            uint64_t offset = load_lane(offsets + row * size, size);
            if (offset < end)
                return SIMDC_ERANGE;
            end = offset;
            store_lane(ends, elements.row_count + (end - start), size);
        }
        if (end > sources[run.source].limit)
            return SIMDC_ERANGE;
        append_run(&elements, (struct run){run.source, (size_t)start, (size_t)(end - start)});
        if (elements.row_count >= get_sign_bit(size) || elements.row_count > PTRDIFF_MAX)
            return SIMDC_EOVERFLOW;
    }
    *result = elements;
    return 0;
}

int64_t simdc_arrow_select_offsets(struct ArrowArray *dst, const struct column *column,
                                   struct selection *runs) {
    const simdc_arrow_memory *memory = column->call->memory;
    size_t size = column->layout.size;
    bool has_runs = column->selection->form == BY_RUNS;
    TRY(has_runs ? simdc_arrow_allocate_runs(runs, memory, column->selection->run_count)
                 : simdc_arrow_convert_to_runs(runs, column));
    const struct selection *rows = has_runs ? column->selection : runs;
    uint8_t *offsets = simdc_arrow_allocate_buffer(dst, OFFSETS, rows->row_count + 1, size);
    struct source_offsets *sources =
        simdc_arrow_allocate(memory, column->source_count, sizeof *sources);
    int64_t status = offsets && sources ? list_source_offsets(sources, column) : SIMDC_ENOMEM;
    if (status >= 0) {
        store_lane(offsets, 0, size);
        status = size == 4 ? copy_offsets(offsets + 4, runs, rows, sources, 4)
                           : copy_offsets(offsets + 8, runs, rows, sources, 8);
    }
    simdc_arrow_free(memory, sources);
    return status;
}
