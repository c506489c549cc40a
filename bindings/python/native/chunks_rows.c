/* Filter and take. */
#include "arguments.h"
#include "arrow/chunks.h"
#include "arrow_schema.h"
#include "chunks.h"
#include "indices.h"
#include "pool_numpy.h"
#include "results.h"

/* Estimates the bytes that a call moves. */
static size_t estimate_bytes(const struct chunks *chunks, size_t row_count) {
    return row_count * 16 * ((size_t)chunks->schema.n_children + 1);
}

/* Returns a table of pointers to the arrays, for PyMem_Free, or raises. */
static const struct ArrowArray **list_arrays(const struct chunks *chunks) {
    const struct ArrowArray **arrays = PyMem_New(const struct ArrowArray *, chunks->count);
    if (!arrays)
        PyErr_NoMemory();
    for (size_t i = 0; arrays && i < chunks->count; i++)
        arrays[i] = &chunks->arrays[i];
    return arrays;
}

/* Returns Chunks with the schema of `source` that can hold `capacity` arrays, or raises. */
static struct chunks *create_result(const struct chunks *source, size_t capacity) {
    if (source->adoption_error)
        return raise_error(source->adoption_error);
    return update_pool_settings() ? create_chunks(&source->schema, capacity) : nullptr;
}

PyObject *filter_chunks(PyObject *self, PyObject *argument) {
    const struct chunks *chunks = (struct chunks *)self;
    MASK mask;
    if (!parse_mask(&mask, argument))
        return nullptr;
    if ((size_t)mask.length != count_rows(chunks))
        return raise_error(SIMDC_EINVAL);
    const struct ArrowArray **sources = list_arrays(chunks);
    struct chunks *result = sources ? create_result(chunks, chunks->count) : nullptr;
    int64_t status = 0;
    if (result) {
        struct call call = begin_call(estimate_bytes(chunks, (size_t)mask.length));
        status = simdc_arrow_filter_chunks(call.ctx, result->arrays, &chunks->schema, sources,
                                           chunks->count, mask.links, &arrow_memory);
        end_call(call);
        result->count = status < 0 ? 0 : (size_t)status;
    }
    PyMem_Free(sources);
    return check_status(result, status);
}

/* The rows of a table cannot be null, so there a null index gives a null in each column. */
static void apply_null_indices(struct chunks *result) {
    struct ArrowSchema *schema = &result->schema;
    if (strcmp(schema->format, "+s") != 0 || schema->flags & ARROW_FLAG_NULLABLE) {
        allow_null_rows(schema);
        return;
    }
    result->arrays->null_count = 0;
    result->arrays->buffers[0] = nullptr;
    for (int64_t i = 0; i < schema->n_children; i++)
        allow_null_rows(schema->children[i]);
}

/* Chunks that are each valid can be invalid together only by the order of their dictionaries. */
static bool has_conflicting_order(const struct chunks *chunks) {
    for (size_t i = 0; i < chunks->count; i++) {
        const struct ArrowArray *chunk = &chunks->arrays[i];
        struct ArrowArray empty;
        if (simdc_arrow_take_chunks(nullptr, &empty, 0, &chunks->schema, &chunk, 1,
                                    &(simdc_index){.type = SIMDC_U8}, &arrow_memory) < 0)
            return false;
        empty.release(&empty);
    }
    return chunks->count > 1;
}

static PyObject *raise_take_error(const struct chunks *chunks, const struct indices *indices,
                                  int64_t status) {
    if (status == SIMDC_EINVAL && has_conflicting_order(chunks))
        return PyErr_Format(PyExc_ValueError, "its ordered dictionaries contradict each other");
    return status == SIMDC_ERANGE ? raise_index_error(indices, count_rows(chunks), status)
                                  : raise_error(status);
}

PyObject *take_chunks(PyObject *self, PyObject *const *args, Py_ssize_t count) {
    const struct chunks *chunks = (struct chunks *)self;
    uint32_t bounds = count == 3 ? parse_mode(args[1]) : 0;
    INDICES indices = {};
    if (!bounds || !parse_indices(&indices, args[0], bounds, "indices"))
        return count == 3 ? nullptr : raise_error(SIMDC_EINVAL);
    MASK validity;
    if (!parse_validity(&validity, args[2], &indices))
        return nullptr;
    const struct ArrowArray **sources = list_arrays(chunks);
    struct chunks *result = sources ? create_result(chunks, 1) : nullptr;
    int64_t status = 0;
    if (result) {
        result->count = 1;
        struct call call = begin_call(estimate_bytes(chunks, indices.count));
        status =
            simdc_arrow_take_chunks(call.ctx, result->arrays, indices.count, &chunks->schema,
                                    sources, chunks->count, &indices.descriptor, &arrow_memory);
        if (status >= 0 && simdc_count(call.ctx, indices.count, indices.descriptor.mask) < status)
            apply_null_indices(result);
        end_call(call);
    }
    PyMem_Free(sources);
    if (status >= 0)
        return (PyObject *)result;
    Py_DECREF(result);
    return raise_take_error(chunks, &indices, status);
}
