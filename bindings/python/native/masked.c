/* Compact, partition and expand. Results are counted first, so they have their exact size. */
#include "indexed.h"
#include "outputs.h"
#include "results.h"

static PyArrayObject *check_masked_values(PyObject *object, const struct mask *mask) {
    PyArrayObject *values = check_rows(object, "values");
    return values && check_mask_shape(mask, get_shape(values), "values") ? values : nullptr;
}

/* The shape of `row_count` of the rows that `mask` numbers in `values`. */
static struct shape get_compacted_shape(npy_intp storage[static 2 * NPY_MAXDIMS],
                                        npy_intp row_count, PyArrayObject *values,
                                        const struct mask *mask) {
    return join_shapes(storage, (struct shape){1, &row_count},
                       get_row_shape(values, mask->shape.ndim));
}

static bool parse_selected_indices(struct indices *indices, const struct mask *mask,
                                   npy_intp selected_count) {
    OWNED PyObject *array = (PyObject *)list_selected(mask, selected_count);
    return array && parse_indices(indices, array, SIMDC_FROM_END, "indices");
}

/* `dst` has the dtype of `values`, and both are C-contiguous. */
static int64_t run_compact(PyArrayObject *dst, PyArrayObject *values, const struct mask *mask) {
    size_t length = (size_t)mask->length;
    size_t row_size = get_row_size(values, mask->shape.ndim);
    struct call call = begin_call(length * row_size);
    int64_t status = row_size
                         ? simdc_compact(call.ctx, PyArray_DATA(dst), (size_t)PyArray_DIM(dst, 0),
                                         PyArray_DATA(values), length, row_size, mask->links)
                         : simdc_count(call.ctx, length, mask->links);
    end_call(call);
    /* `dst` holds every selected row, so this is an in-place call with too small a capacity. */
    return status == SIMDC_ECAPACITY ? SIMDC_EOVERLAP : status;
}

/* `out` is None, or has exactly `selected_count` rows. */
static PyObject *compact_counted(PyArrayObject *values, const struct mask *mask,
                                 npy_intp selected_count, PyObject *out) {
    /* Packing strided values is a pass over them all, which a sparse mask does not amortize. */
    if (!PyArray_IS_C_CONTIGUOUS(values) && mask->shape.ndim == 1 &&
        selected_count < mask->length / 4) {
        INDICES indices = {};
        return parse_selected_indices(&indices, mask, selected_count)
                   ? gather_rows(values, &indices, out)
                   : nullptr;
    }
    npy_intp lengths[2 * NPY_MAXDIMS];
    struct shape shape = get_compacted_shape(lengths, selected_count, values, mask);
    OWNED PyArrayObject *packed = pack_array(values);
    OUTPUT output = {};
    if (!packed || !init_output(&output, out, PyArray_DESCR(packed), shape, NPY_EQUIV_CASTING))
        return nullptr;
    int64_t status = 0;
    do
        status = selected_count ? run_compact(output.array, packed, mask) : 0;
    while (stage_after_overlap(&output, status));
    return finish_output(&output, status);
}

/* The rows of `out` past the result stay unchanged. */
static PyObject *compact_into(PyArrayObject *values, struct mask *mask, PyObject *object) {
    PyArrayObject *out = check_rows(object, "out");
    if (!out)
        return nullptr;
    npy_intp lengths[2 * NPY_MAXDIMS];
    npy_intp capacity = PyArray_DIM(out, 0);
    struct shape shape = get_compacted_shape(lengths, capacity, values, mask);
    if (!check_out(object, PyArray_DESCR(values), shape, NPY_EQUIV_CASTING))
        return nullptr;
    if (capacity >= mask->length && PyArray_IS_C_CONTIGUOUS(values) &&
        is_directly_writable(out, PyArray_DESCR(values))) {
        int64_t status = run_compact(out, values, mask);
        if (status != SIMDC_EOVERLAP)
            return status < 0 ? raise_error(status)
                              : PySequence_GetSlice(object, 0, (Py_ssize_t)status);
    }
    npy_intp selected_count = count_selected(mask);
    if (selected_count < 0)
        return nullptr;
    OWNED PyObject *out_shape = make_shape_tuple(shape);
    if (out_shape && selected_count > capacity)
        return PyErr_Format(PyExc_ValueError, "out has shape %R, but mask selects %zd rows",
                            out_shape, selected_count);
    OWNED PyObject *prefix = out_shape ? PySequence_GetSlice(object, 0, selected_count) : nullptr;
    return prefix ? compact_counted(values, mask, selected_count, prefix) : nullptr;
}

/* (values, mask, out) */
FUNCTION(compact, 3) {
    MASK mask;
    PyArrayObject *values =
        parse_mask(&mask, args[1]) ? check_masked_values(args[0], &mask) : nullptr;
    if (!values)
        return nullptr;
    if (args[2] != Py_None)
        return compact_into(values, &mask, args[2]);
    npy_intp selected_count = count_selected(&mask);
    return selected_count < 0 ? nullptr : compact_counted(values, &mask, selected_count, Py_None);
}

/* (values, mask) */
FUNCTION(partition, 2) {
    MASK mask;
    if (!parse_mask(&mask, args[1]) || !check_masked_values(args[0], &mask))
        return nullptr;
    OWNED PyArrayObject *values = pack_array((PyArrayObject *)args[0]);
    npy_intp kept_count = values ? count_selected(&mask) : -1;
    if (kept_count < 0)
        return nullptr;
    npy_intp rest_count = mask.length - kept_count;
    npy_intp lengths[2 * NPY_MAXDIMS];
    PyArray_Descr *dtype = PyArray_DESCR(values);
    OWNED PyArrayObject *kept =
        allocate_array(dtype, get_compacted_shape(lengths, kept_count, values, &mask));
    OWNED PyArrayObject *rest =
        kept ? allocate_array(dtype, get_compacted_shape(lengths, rest_count, values, &mask))
             : nullptr;
    if (!rest)
        return nullptr;
    size_t row_size = get_row_size(values, mask.shape.ndim);
    struct call call = begin_call((size_t)mask.length * row_size);
    int64_t status =
        row_size ? simdc_partition(call.ctx, PyArray_DATA(kept), (size_t)kept_count,
                                   PyArray_DATA(rest), (size_t)rest_count, PyArray_DATA(values),
                                   (size_t)mask.length, row_size, mask.links)
                 : 0;
    end_call(call);
    return status < 0 ? raise_error(status) : PyTuple_Pack(2, kept, rest);
}

/* A `fill` of nullptr leaves the other rows unwritten. */
static int64_t run_expand(PyArrayObject *dst, PyArrayObject *values, const struct mask *mask,
                          PyArrayObject *fill) {
    size_t row_size = get_row_size(values, 1);
    if (!row_size)
        return 0;
    struct call call = begin_call((size_t)mask->length * row_size);
    int64_t status = simdc_expand(call.ctx, PyArray_DATA(dst), (size_t)mask->length,
                                  PyArray_DATA(values), (size_t)PyArray_DIM(values, 0), row_size,
                                  mask->links, fill ? PyArray_DATA(fill) : nullptr);
    end_call(call);
    return status;
}

/* Writes only the selected rows of `out`, since another thread may be writing the others. */
static bool update_selected(PyArrayObject *out, PyArrayObject *values, const struct mask *mask) {
    if (is_directly_writable(out, PyArray_DESCR(values))) {
        int64_t status = run_expand(out, values, mask, nullptr);
        if (status != SIMDC_EOVERLAP)
            return status >= 0 || raise_error(status);
    }
    if (mask->shape.ndim != 1) {
        OWNED PyArrayObject *booleans = store_booleans(mask);
        OWNED PyObject *none =
            booleans ? CALL_NUMPY_RULE("scatter", "OOOO", out, booleans, values, Py_None) : nullptr;
        return none;
    }
    OWNED PyArrayObject *converted =
        convert_array((PyObject *)values, PyArray_DESCR(out), "values");
    INDICES indices = {};
    return converted && parse_selected_indices(&indices, mask, PyArray_DIM(values, 0)) &&
           scatter_rows(out, &indices, converted, nullptr);
}

/* (values, mask, fill, out) */
FUNCTION(expand, 4) {
    MASK mask;
    if (!parse_mask(&mask, args[1]) || !check_rows(args[0], "values"))
        return nullptr;
    OWNED PyArrayObject *values = pack_array((PyArrayObject *)args[0]);
    npy_intp selected_count = values ? count_selected(&mask) : -1;
    if (selected_count < 0)
        return nullptr;
    if (selected_count != PyArray_DIM(values, 0))
        return PyErr_Format(PyExc_ValueError, "values has %zd rows, but mask selects %zd",
                            PyArray_DIM(values, 0), selected_count);
    PyArray_Descr *dtype = PyArray_DESCR(values);
    npy_intp lengths[2 * NPY_MAXDIMS];
    struct shape shape = join_shapes(lengths, mask.shape, get_row_shape(values, 1));
    if (args[2] == Py_None && args[3] != Py_None) {
        PyArrayObject *out = check_out(args[3], dtype, shape, NPY_EQUIV_CASTING);
        return out && update_selected(out, values, &mask) ? Py_NewRef(out) : nullptr;
    }
    OWNED PyArrayObject *fill = convert_fill(args[2], dtype, get_row_shape(values, 1));
    OUTPUT output = {};
    if (!fill || !init_output(&output, args[3], dtype, shape, NPY_EQUIV_CASTING))
        return nullptr;
    int64_t status = 0;
    do
        status = run_expand(output.array, values, &mask, fill);
    while (stage_after_overlap(&output, status));
    return finish_output(&output, status);
}

PyMethodDef masked_functions[] = {EXPORT(compact), EXPORT(partition), EXPORT(expand), {}};
