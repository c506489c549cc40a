#include "indexed.h"

#include "arguments.h"
#include "outputs.h"

/* A table's rows in order of address. */
struct table_layout {
    char *data;
    size_t row_count, row_size, stride;
    bool is_reversed;
    bool is_supported; /* Each row is contiguous, and the rows are disjoint. */
};

static struct table_layout describe_table(PyArrayObject *table) {
    struct table_layout layout = {.data = PyArray_BYTES(table),
                                  .row_count = (size_t)PyArray_DIM(table, 0),
                                  .row_size = get_row_size(table, 1),
                                  .is_supported = true};
    if (PyArray_IS_C_CONTIGUOUS(table))
        return layout;
    npy_intp size = PyArray_ITEMSIZE(table);
    for (int axis = PyArray_NDIM(table) - 1; axis > 0; size *= PyArray_DIM(table, axis--))
        layout.is_supported &= PyArray_DIM(table, axis) == 1 || PyArray_STRIDE(table, axis) == size;
    npy_intp stride = PyArray_STRIDE(table, 0);
    layout.is_reversed = stride < 0;
    layout.data += layout.is_reversed ? (PyArray_DIM(table, 0) - 1) * stride : 0;
    layout.stride = (size_t)(layout.is_reversed ? -stride : stride);
    layout.is_supported &= layout.stride >= layout.row_size;
    return layout;
}

static struct call begin_indexed_call(const struct table_layout *layout,
                                      const struct indices *indices) {
    return begin_call(indices->count * (layout->row_size + sizeof(npy_intp)));
}

static int64_t run_gather(void *dst, const struct table_layout *layout,
                          const struct indices *indices) {
    if (!layout->row_size)
        return 0;
    simdc_index index = indices->descriptor;
    index.table_stride = layout->stride;
    struct call call = begin_indexed_call(layout, indices);
    int64_t status = simdc_gather(call.ctx, dst, indices->count, layout->data, layout->row_count,
                                  layout->row_size, &index, nullptr);
    end_call(call);
    return status;
}

static PyObject *gather_with_numpy(PyArrayObject *table, struct indices *indices,
                                   const struct output *output) {
    if (!resolve_indices(indices, (size_t)PyArray_DIM(table, 0), false))
        return nullptr;
    OWNED PyObject *none = CALL_NUMPY_RULE("gather", "OOO", table, indices->array, output->array);
    return none ? finish_output(output, 0) : nullptr;
}

PyObject *gather_rows(PyArrayObject *table, struct indices *indices, PyObject *out) {
    struct table_layout layout = describe_table(table);
    /* Packing the table is a pass over it, which only many indices amortize. */
    if ((layout.is_reversed || !layout.is_supported) && indices->count >= layout.row_count / 4) {
        OWNED PyArrayObject *packed = copy_array(table);
        return packed ? gather_rows(packed, indices, out) : nullptr;
    }
    npy_intp lengths[2 * NPY_MAXDIMS];
    struct shape shape = join_shapes(lengths, get_shape(indices->array), get_row_shape(table, 1));
    OUTPUT output = {};
    if (!init_output(&output, out, PyArray_DESCR(table), shape, NPY_EQUIV_CASTING))
        return nullptr;
    if (!layout.is_supported)
        return gather_with_numpy(table, indices, &output);
    if (layout.is_reversed && !resolve_indices(indices, layout.row_count, true))
        return nullptr;
    /* An index out of bounds must leave `out` unchanged. */
    if ((output.array == output.out || !layout.row_size) &&
        !check_bounds(indices, layout.row_count))
        return nullptr;
    int64_t status = 0;
    do
        status = run_gather(PyArray_DATA(output.array), &layout, indices);
    while (stage_after_overlap(&output, status));
    if (status == SIMDC_ERANGE)
        return raise_index_error(indices, layout.row_count, status);
    return finish_output(&output, status);
}

static bool parse_indices_and_mode(struct indices *indices, PyObject *object, PyObject *mode) {
    uint32_t bounds = parse_mode(mode);
    return bounds && parse_indices(indices, object, bounds, "indices");
}

/* (table, indices, mode, out) */
FUNCTION(gather, 4) {
    PyArrayObject *table = check_rows(args[0], "table");
    INDICES indices = {};
    if (!table || !parse_indices_and_mode(&indices, args[1], args[2]))
        return nullptr;
    return gather_rows(table, &indices, args[3]);
}

static int64_t run_scatter(const struct table_layout *layout, const struct indices *indices,
                           PyArrayObject *values, uint32_t flags, const struct op *op) {
    simdc_index index = indices->descriptor;
    index.table_stride = layout->stride;
    const void *src = PyArray_DATA(values);
    uint32_t type = get_number_type(PyArray_DESCR(values));
    struct call call = begin_indexed_call(layout, indices);
    int64_t status = op ? simdc_scatter_reduce(call.ctx, layout->data, layout->row_count, src,
                                               indices->count, type, op->constant, &index, flags)
                        : simdc_scatter(call.ctx, layout->data, layout->row_count, src,
                                        indices->count, layout->row_size, &index, flags);
    end_call(call);
    return status;
}

static bool supports_scatter(PyArrayObject *table, PyArrayObject *values, const struct op *op) {
    PyArray_Descr *dtype = PyArray_DESCR(table);
    if (!op)
        return !has_padding(dtype);
    return PyArray_NDIM(table) == 1 && has_dtype(values, dtype) &&
           supports_op(op, get_number_type(dtype));
}

bool scatter_rows(PyArrayObject *table, struct indices *indices, PyArrayObject *values,
                  const struct op *op) {
    struct table_layout layout = describe_table(table);
    if (!layout.row_size)
        return check_bounds(indices, layout.row_count);
    if (!layout.is_supported || !supports_scatter(table, values, op)) {
        OWNED PyObject *none = resolve_indices(indices, layout.row_count, false)
                                   ? CALL_NUMPY_RULE("scatter", "OOOz", table, indices->array,
                                                     values, op ? op->ufunc_name : nullptr)
                                   : nullptr;
        return none;
    }
    if (layout.is_reversed && !resolve_indices(indices, layout.row_count, true))
        return false;
    uint32_t type = get_number_type(PyArray_DESCR(table));
    uint32_t flags = PyArray_NDIM(values) < PyArray_NDIM(table) ? SIMDC_SCALAR_SRC : 0;
    begin_arithmetic(op, type);
    int64_t status = run_scatter(&layout, indices, values, flags, op);
    if (status == SIMDC_EOVERLAP) {
        OWNED PyArrayObject *copy = copy_array(values);
        if (!copy || !resolve_indices(indices, layout.row_count, false))
            return false;
        status = run_scatter(&layout, indices, copy, flags, op);
    }
    return status < 0 ? (bool)raise_index_error(indices, layout.row_count, status)
                      : end_arithmetic(op, type);
}

/* Converts `values` to the dtype in which they are stored or combined. */
static PyArrayObject *convert_values(PyObject *values, PyArray_Descr *dtype, const struct op *op) {
    bool keeps_dtype = PyArray_CheckExact(values) ? has_dtype((PyArrayObject *)values, dtype)
                                                  : is_weak_scalar(values, dtype);
    if (!op || (keeps_dtype && supports_op(op, get_number_type(dtype))))
        return convert_array(values, dtype, "values");
    OWNED PyArray_Descr *operand_dtype =
        CALL_NUMPY_RULE("resolve_scatter_dtype", "OOss", dtype, values, op->name, op->ufunc_name);
    return operand_dtype ? convert_array(values, operand_dtype, "values") : nullptr;
}

/* (table, indices, mode, values, op) */
FUNCTION(scatter, 5) {
    PyArrayObject *table =
        check_writable(args[0], "table") ? check_rows(args[0], "table") : nullptr;
    INDICES indices = {};
    if (!table || !parse_indices_and_mode(&indices, args[1], args[2]))
        return nullptr;
    const struct op *op = args[4] == Py_None ? nullptr : parse_op(args[4], true);
    if (!op && args[4] != Py_None)
        return nullptr;
    OWNED PyArrayObject *converted = convert_values(args[3], PyArray_DESCR(table), op);
    if (!converted)
        return nullptr;
    npy_intp lengths[2 * NPY_MAXDIMS];
    struct shape shape = get_row_shape(table, 1);
    if (PyArray_NDIM(converted) > shape.ndim)
        shape = join_shapes(lengths, get_shape(indices.array), shape);
    OWNED PyArrayObject *values =
        conform_array((PyObject *)converted, PyArray_DESCR(converted), shape, "values");
    return values && scatter_rows(table, &indices, values, op) ? Py_NewRef(Py_None) : nullptr;
}

PyMethodDef indexed_functions[] = {EXPORT(gather), EXPORT(scatter), {}};
