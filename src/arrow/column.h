/* Filter and take are one operation: it builds an array from selected rows of one or more sources.
 * That array borrows every dictionary and view buffer that it needs. borrowing.h then decides which
 * of them to copy. */
#pragma once

#include "arrow/array.h"

/* Consecutive rows of one source, or null rows if `source` is NULL_SOURCE. */
struct run {
    size_t source, first, length;
};

static constexpr size_t NULL_SOURCE = SIZE_MAX;

/* A mask or an index drives the vector kernels, and needs a single source. Runs can describe any
 * selection: rows of several chunks, or the elements of selected lists. */
struct selection {
    enum { BY_MASK, BY_INDEX, BY_RUNS } form;
    size_t row_count; /* of the result */
    bool has_nulls;
    const simdc_mask *mask;   /* a bitmap with no offset */
    const simdc_index *index; /* validated; its mask is such a bitmap too */
    struct run *runs;         /* none is empty */
    size_t run_count;
};

/* The sources of one result array, and the rows to select from them. */
struct column {
    const struct call *call;
    const struct ArrowSchema *schema;
    struct layout layout;
    const struct slice *sources;
    size_t source_count;
    const struct selection *selection;
};

INLINE struct column make_column(const struct call *call, const struct ArrowSchema *schema,
                                 const struct slice *sources, size_t source_count,
                                 const struct selection *selection) {
    return (struct column){call,    schema,       simdc_arrow_parse_format(schema->format),
                           sources, source_count, selection};
}

/* Creates `dst`. After an error the caller still releases it. */
[[nodiscard]] int64_t simdc_arrow_select_rows(struct ArrowArray *dst, const struct column *column);

/* Each fills in one part of an array that has been created. */
[[nodiscard]] int64_t simdc_arrow_select_validity(struct ArrowArray *dst,
                                                  const struct column *column);
[[nodiscard]] int64_t simdc_arrow_select_bits(struct ArrowArray *dst, const struct column *column);
[[nodiscard]] int64_t simdc_arrow_select_fixed(struct ArrowArray *dst, const struct column *column);
[[nodiscard]] int64_t simdc_arrow_select_strings(struct ArrowArray *dst,
                                                 const struct column *column);
[[nodiscard]] int64_t simdc_arrow_select_fields(struct ArrowArray *dst,
                                                const struct column *column);
[[nodiscard]] int64_t simdc_arrow_select_lists(struct ArrowArray *dst, const struct column *column);

/* These follow simdc_arrow_select_fixed, and may rewrite the values that it stored. */
[[nodiscard]] int64_t simdc_arrow_attach_view_buffers(struct ArrowArray *dst,
                                                      const struct column *column);
[[nodiscard]] int64_t simdc_arrow_attach_dictionary(struct ArrowArray *dst,
                                                    const struct column *column);
