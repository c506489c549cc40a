/* What the Arrow functions need of the context and of the index cursor, which no other file in this
 * directory uses. */
#pragma once

#include "arrow/column.h"

typedef int64_t context_function(const simdc_context *ctx, void *argument);

/* Calls `function` with a context that is tuned for `column_count` columns. They evict each other
 * from the cache, so each starts to prefetch and to use non-temporal stores at a smaller size. */
[[nodiscard]] int64_t simdc_arrow_call_with_tuning(const simdc_context *ctx, size_t column_count,
                                                   context_function *function, void *argument);

/* Appends a run of one row for each index of the column's selection. `starts` has the first row of
 * each source, and then the total. */
[[nodiscard]] int64_t simdc_arrow_append_index_runs(struct selection *runs,
                                                    const struct column *column,
                                                    const size_t *starts);
