#include "arrow/column.h"

static size_t count_buffers(enum layout_kind kind) {
    switch (kind) {
    case LAYOUT_NULL: return 0;
    case LAYOUT_STRUCT:
    case LAYOUT_FIXED_LIST: return 1;
    case LAYOUT_STRINGS:
    case LAYOUT_VIEWS: return 3;
    default: return 2;
    }
}

int64_t simdc_arrow_select_rows(struct ArrowArray *dst, const struct column *column) {
    const struct ArrowSchema *schema = column->schema;
    TRY(simdc_arrow_create_array(dst, column->call->memory, column->selection->row_count,
                                 count_buffers(column->layout.kind), (size_t)schema->n_children,
                                 schema->dictionary));
    if (column->layout.kind == LAYOUT_NULL) {
        dst->null_count = dst->length;
        return 0;
    }
    TRY(simdc_arrow_select_validity(dst, column));
    switch (column->layout.kind) {
    case LAYOUT_BITS: return simdc_arrow_select_bits(dst, column);
    case LAYOUT_STRINGS: return simdc_arrow_select_strings(dst, column);
    case LAYOUT_STRUCT: return simdc_arrow_select_fields(dst, column);
    case LAYOUT_LIST:
    case LAYOUT_FIXED_LIST: return simdc_arrow_select_lists(dst, column);
    case LAYOUT_VIEWS:
        TRY(simdc_arrow_select_fixed(dst, column));
        return simdc_arrow_attach_view_buffers(dst, column);
    default:
        TRY(simdc_arrow_select_fixed(dst, column));
        return schema->dictionary ? simdc_arrow_attach_dictionary(dst, column) : 0;
    }
}
