/* Types with children: structs, lists and maps. */
#include "arrow/runs.h"

#include <stdckdint.h>

static int64_t select_children(struct ArrowArray *dst, const struct column *column,
                               const struct selection *selection) {
    const simdc_arrow_memory *memory = column->call->memory;
    struct slice *sources = simdc_arrow_allocate(memory, column->source_count, sizeof *sources);
    int64_t status = sources ? 0 : SIMDC_ENOMEM;
    for (size_t field = 0; status >= 0 && field < (size_t)dst->n_children; field++) {
        for (size_t i = 0; i < column->source_count; i++)
            sources[i] = get_child_slice(&column->sources[i], column->layout, field);
        struct column child = make_column(column->call, column->schema->children[field], sources,
                                          column->source_count, selection);
        status = simdc_arrow_select_rows(dst->children[field], &child);
    }
    simdc_arrow_free(memory, sources);
    return status;
}

int64_t simdc_arrow_select_fields(struct ArrowArray *dst, const struct column *column) {
    return select_children(dst, column, column->selection);
}

static int64_t scale_runs(struct selection *selection, size_t scale) {
    if (ckd_mul(&selection->row_count, selection->row_count, scale) ||
        selection->row_count > PTRDIFF_MAX)
        return SIMDC_EOVERFLOW;
    if (!scale)
        selection->run_count = 0;
    for (struct run *run = selection->runs; run < selection->runs + selection->run_count; run++)
        *run = (struct run){run->source, run->first * scale, run->length * scale};
    return 0;
}

static int64_t select_elements(struct ArrowArray *dst, const struct column *column,
                               struct selection *runs) {
    if (column->layout.kind == LAYOUT_LIST) {
        TRY(simdc_arrow_select_offsets(dst, column, runs));
    } else {
        TRY(simdc_arrow_convert_to_runs(runs, column));
        TRY(scale_runs(runs, column->layout.size));
    }
    return select_children(dst, column, runs);
}

int64_t simdc_arrow_select_lists(struct ArrowArray *dst, const struct column *column) {
    struct selection runs;
    int64_t status = select_elements(dst, column, &runs);
    simdc_arrow_free(column->call->memory, runs.runs);
    return status;
}
