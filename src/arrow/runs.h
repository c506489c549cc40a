/* Builds selections of the form BY_RUNS. The caller frees their `runs`, after an error too. */
#pragma once

#include "arrow/column.h"

/* In runs. */
static constexpr ptrdiff_t RUN_PREFETCH_DISTANCE = 64;

/* Creates an empty selection that can hold `capacity` runs. */
[[nodiscard]] int64_t simdc_arrow_allocate_runs(struct selection *selection,
                                                const simdc_arrow_memory *memory, size_t capacity);

INLINE void append_run(struct selection *selection, struct run run) {
    selection->row_count = add_saturating(selection->row_count, run.length);
    selection->has_nulls |= run.source == NULL_SOURCE;
    selection->runs[selection->run_count] = run;
    selection->run_count += run.length != 0;
}

/* A branchless binary search of `starts`, which has the first row of each source. */
INLINE struct run locate_row(size_t row, const size_t *starts, size_t source_count) {
    size_t source = 0;
    for (size_t count = source_count; count > 1; count -= count / 2)
        source += -(size_t)(starts[source + count / 2] <= row) & count / 2;
    return (struct run){source, row - starts[source], 1};
}

/* Converts the column's selection. Here an index may span several sources. Adjacent runs are not
 * merged, since the loops over them would mispredict more than they save. */
[[nodiscard]] int64_t simdc_arrow_convert_to_runs(struct selection *runs,
                                                  const struct column *column);

/* Writes the offsets of the selected strings or lists. `runs` receives their bytes or elements. */
[[nodiscard]] int64_t simdc_arrow_select_offsets(struct ArrowArray *dst,
                                                 const struct column *column,
                                                 struct selection *runs);
