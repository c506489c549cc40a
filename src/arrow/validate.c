/* Checks schemas and arrays against the C Data Interface. */
#include "arrow/layout.h"

static int64_t validate_schema(const struct ArrowSchema *schema, size_t depth) {
    if (!schema || !schema->release || !schema->format)
        return SIMDC_EINVAL;
    struct layout layout = simdc_arrow_parse_format(schema->format);
    if (layout.kind == LAYOUT_UNSUPPORTED || depth > SIMDC_MAX_NESTING)
        return SIMDC_EUNSUPPORTED;
    int64_t child_count = layout.kind == LAYOUT_LIST || layout.kind == LAYOUT_FIXED_LIST;
    if (layout.kind == LAYOUT_STRUCT ? schema->n_children < 0 : schema->n_children != child_count)
        return SIMDC_EINVAL;
    for (int64_t i = 0; i < schema->n_children; i++)
        TRY(schema->children ? validate_schema(schema->children[i], depth + 1) : SIMDC_EINVAL);
    if (!schema->dictionary)
        return 0;
    return layout.kind == LAYOUT_FIXED && layout.type
               ? validate_schema(schema->dictionary, depth + 1)
               : SIMDC_EINVAL;
}

int64_t simdc_arrow_validate_schema(const struct ArrowSchema *schema) {
    return validate_schema(schema, 0);
}

/* A buffer may be NULL if its size is 0, and the validity bitmap if there are no nulls. */
static bool has_required_buffers(struct layout layout, const struct ArrowArray *array) {
    int64_t count = array->n_buffers;
    if (count && !array->buffers)
        return false;
    if (layout.kind == LAYOUT_NULL) /* Some producers give it an unused validity buffer. */
        return count == 0 || count == 1;
    if (count < 1 || (array->null_count > 0 && !array->buffers[VALIDITY]))
        return false;
    if (layout.kind == LAYOUT_STRUCT || layout.kind == LAYOUT_FIXED_LIST)
        return count == 1;
    if (layout.kind == LAYOUT_VIEWS ? count < 3 || (count > 3 && !array->buffers[count - 1])
                                    : count != (layout.kind == LAYOUT_STRINGS ? 3 : 2))
        return false;
    return array->buffers[VALUES] || !array->length ||
           (layout.kind == LAYOUT_FIXED && !layout.size);
}

int64_t simdc_arrow_validate_array(const struct ArrowSchema *schema,
                                   const struct ArrowArray *array) {
    struct layout layout = simdc_arrow_parse_format(schema->format);
    if (!array || !array->release || array->length < 0 || array->offset < 0 ||
        array->null_count < -1 || !has_required_buffers(layout, array) ||
        array->n_children != schema->n_children || (array->n_children && !array->children) ||
        !array->dictionary != !schema->dictionary)
        return SIMDC_EINVAL;
    uint64_t end = (uint64_t)array->offset + (uint64_t)array->length;
    if (end >= PTRDIFF_MAX / max_size(layout.size, 1))
        return SIMDC_EOVERFLOW;
    uint64_t min_child_length = layout.kind == LAYOUT_STRUCT       ? end
                                : layout.kind == LAYOUT_FIXED_LIST ? end * layout.size
                                                                   : 0;
    for (int64_t i = 0; i < array->n_children; i++) {
        TRY(simdc_arrow_validate_array(schema->children[i], array->children[i]));
        if ((uint64_t)array->children[i]->length < min_child_length)
            return SIMDC_EINVAL;
    }
    return schema->dictionary ? simdc_arrow_validate_array(schema->dictionary, array->dictionary)
                              : 0;
}
