/* Rearrangements by a fixed rule. Each returns new, C-contiguous arrays. */
#include "indices.h"
#include "outputs.h"
#include "results.h"

#include <stdckdint.h>

static PyArrayObject *pack_rows(PyObject *object, const char *name) {
    PyArrayObject *array = check_rows(object, name);
    return array ? pack_array(array) : nullptr;
}

/* (values, out) */
FUNCTION(copy, 2) {
    PyArrayObject *values = check_array(args[0], "values");
    if (!values || args[1] == Py_None)
        return values ? (PyObject *)copy_array(values) : nullptr;
    PyArrayObject *out =
        check_out(args[1], PyArray_DESCR(values), get_shape(values), NPY_EQUIV_CASTING);
    return out && PyArray_CopyInto(out, values) >= 0 ? Py_NewRef(out) : nullptr;
}

/* (values) */
FUNCTION(reverse, 1) {
    PyArrayObject *values = check_rows(args[0], "values");
    if (!values)
        return nullptr;
    npy_intp strides[NPY_MAXDIMS];
    memcpy(strides, PyArray_STRIDES(values), (size_t)PyArray_NDIM(values) * sizeof *strides);
    strides[0] = -strides[0];
    npy_intp last_row = PyArray_SIZE(values) ? PyArray_DIM(values, 0) - 1 : 0;
    return (PyObject *)copy_strided(PyArray_DESCR(values), get_shape(values),
                                    PyArray_GETPTR1(values, last_row), strides);
}

/* (values, shift), where `shift` is an int of any size */
FUNCTION(rotate, 2) {
    OWNED PyArrayObject *values = pack_rows(args[0], "values");
    if (!values)
        return nullptr;
    size_t row_count = (size_t)PyArray_DIM(values, 0);
    size_t row_size = get_row_size(values, 1);
    OWNED PyObject *modulus = PyLong_FromSize_t(row_count ? row_count : 1);
    OWNED PyObject *remainder = modulus ? PyNumber_Remainder(args[1], modulus) : nullptr;
    int64_t shift = remainder ? PyLong_AsLongLong(remainder) : -1;
    PyArrayObject *result =
        shift < 0 ? nullptr : allocate_array(PyArray_DESCR(values), get_shape(values));
    if (!result || !row_size)
        return (PyObject *)result;
    struct call call = begin_call(row_count * row_size);
    int64_t status = simdc_rotate(call.ctx, PyArray_DATA(result), PyArray_DATA(values), row_count,
                                  row_size, shift);
    end_call(call);
    return check_status(result, status);
}

/* (permutation) */
FUNCTION(invert_permutation, 1) {
    INDICES permutation = {};
    if (!parse_indices(&permutation, args[0], SIMDC_CHECK, "permutation"))
        return nullptr;
    PyArrayObject *src = permutation.array;
    if (PyArray_NDIM(src) != 1)
        return PyErr_Format(PyExc_ValueError, "permutation must have one dimension, not %d",
                            PyArray_NDIM(src));
    PyArrayObject *result = allocate_array(PyArray_DESCR(src), get_shape(src));
    if (!result)
        return nullptr;
    struct call call = begin_call((size_t)PyArray_NBYTES(src));
    int64_t status = simdc_invert_permutation(call.ctx, PyArray_DATA(result), PyArray_DATA(src),
                                              permutation.count, permutation.descriptor.type);
    end_call(call);
    if (status != SIMDC_ERANGE)
        return check_status(result, status);
    Py_DECREF(result);
    return CALL_NUMPY_RULE("reject_permutation", "(O)", src);
}

static bool parse_lane(int32_t *lane, PyObject *item, Py_ssize_t position, npy_intp lane_count) {
    *lane = -1;
    if (item == Py_None)
        return true;
    OWNED PyObject *integer = PyNumber_Index(item);
    if (!integer)
        return PyErr_Format(PyExc_TypeError, "pattern[%zd] must be an integer or None, not %s",
                            position, Py_TYPE(item)->tp_name);
    Py_ssize_t index = PyNumber_AsSsize_t(integer, nullptr);
    index += index < 0 ? lane_count : 0;
    if (index < 0 || index >= lane_count || index > INT32_MAX)
        return PyErr_Format(PyExc_IndexError,
                            "pattern[%zd] is %S, which is out of bounds for %zd lanes", position,
                            integer, lane_count);
    *lane = (int32_t)index;
    return true;
}

/* Returns the library's pattern, as an array of int32. */
static PyArrayObject *parse_pattern(PyObject *object, npy_intp lane_count) {
    OWNED PyObject *items = PySequence_Tuple(object);
    if (!items)
        return nullptr;
    npy_intp length = PyTuple_GET_SIZE(items);
    OWNED PyArrayObject *pattern = allocate_typed_array(NPY_INT32, (struct shape){1, &length});
    for (npy_intp i = 0; pattern && i < length; i++)
        if (!parse_lane(PyArray_GETPTR1(pattern, i), PyTuple_GET_ITEM(items, i), i, lane_count))
            return nullptr;
    return (PyArrayObject *)Py_XNewRef(pattern);
}

/* `other` may be nullptr. All arrays but `pattern` have the dtype of `values`. */
static PyObject *shuffle_lanes(PyArrayObject *values, PyArrayObject *other, PyArrayObject *pattern,
                               PyArrayObject *fill) {
    struct shape groups = {PyArray_NDIM(values) - 1, PyArray_DIMS(values)};
    npy_intp lengths[2 * NPY_MAXDIMS];
    PyArrayObject *result =
        allocate_array(PyArray_DESCR(values), join_shapes(lengths, groups, get_shape(pattern)));
    if (!result || !PyArray_ITEMSIZE(values) || !PyArray_SIZE(result))
        return (PyObject *)result;
    struct call call = begin_call((size_t)PyArray_NBYTES(result));
    int64_t status =
        simdc_shuffle(call.ctx, PyArray_DATA(result), (size_t)PyArray_DIM(pattern, 0),
                      PyArray_DATA(values), other ? PyArray_DATA(other) : nullptr,
                      (size_t)PyArray_DIM(values, groups.ndim), count_elements(groups),
                      (size_t)PyArray_ITEMSIZE(values), PyArray_DATA(pattern), PyArray_DATA(fill));
    end_call(call);
    return check_status(result, status);
}

/* (values, pattern, other, fill) */
FUNCTION(shuffle, 4) {
    bool has_other = args[2] != Py_None;
    PyArrayObject *first = check_rows(args[0], "values");
    PyArrayObject *second = first && has_other ? check_array(args[2], "other") : first;
    if (!second)
        return nullptr;
    struct shape shape = get_shape(first);
    if (!is_same_shape(get_shape(second), shape))
        return raise_shape_error(PyExc_ValueError, "%s has shape %R, but values has shape %R",
                                 "other", get_shape(second), shape);
    OWNED PyArray_Descr *dtype =
        has_other ? CALL_NUMPY_RULE("promote", "({sOsO})", "values", first, "other", second)
                  : Py_NewRef(PyArray_DESCR(first));
    OWNED PyArrayObject *values = dtype ? conform_array(args[0], dtype, shape, "values") : nullptr;
    if (!values)
        return nullptr;
    OWNED PyArrayObject *other =
        has_other ? conform_array(args[2], PyArray_DESCR(values), shape, "other") : nullptr;
    if (has_other && !other)
        return nullptr;
    OWNED PyArrayObject *pattern =
        parse_pattern(args[1], shape.lengths[shape.ndim - 1] * (1 + has_other));
    OWNED PyArrayObject *fill =
        pattern ? convert_fill(args[3], PyArray_DESCR(values), (struct shape){}) : nullptr;
    return fill ? shuffle_lanes(values, other, pattern, fill) : nullptr;
}

/* The shape of interleaved[plane::plane_count]. */
static struct shape get_plane_shape(npy_intp storage[static 2 * NPY_MAXDIMS],
                                    PyArrayObject *interleaved, npy_intp plane,
                                    npy_intp plane_count) {
    npy_intp total = PyArray_DIM(interleaved, 0);
    npy_intp row_count = total / plane_count + (plane < total % plane_count);
    return join_shapes(storage, (struct shape){1, &row_count}, get_row_shape(interleaved, 1));
}

enum direction { INTERLEAVE, DEINTERLEAVE };

/* `planes` is a tuple of C-contiguous arrays. */
static bool copy_planes(PyArrayObject *interleaved, PyObject *planes, enum direction direction) {
    size_t plane_count = (size_t)PyTuple_GET_SIZE(planes);
    size_t row_count = (size_t)PyArray_DIM(interleaved, 0);
    size_t row_size = get_row_size(interleaved, 1);
    if (!row_size)
        return true;
    void **pointers = PyMem_New(void *, plane_count);
    if (!pointers)
        return PyErr_NoMemory();
    for (size_t i = 0; i < plane_count; i++)
        pointers[i] = PyArray_DATA((PyArrayObject *)PyTuple_GET_ITEM(planes, i));
    void *data = PyArray_DATA(interleaved);
    struct call call = begin_call(row_count * row_size);
    int64_t status =
        direction == INTERLEAVE
            ? simdc_interleave(call.ctx, data, row_count, (const void *const *)pointers,
                               plane_count, row_size)
            : simdc_deinterleave(call.ctx, pointers, plane_count, data, row_count, row_size);
    end_call(call);
    PyMem_Free((void *)pointers);
    return status >= 0 || raise_error(status);
}

/* (values, ways), where `ways` is positive */
FUNCTION(deinterleave, 2) {
    OWNED PyArrayObject *values = pack_rows(args[0], "values");
    Py_ssize_t plane_count = values ? PyLong_AsSsize_t(args[1]) : -1;
    OWNED PyObject *planes = PyErr_Occurred() ? nullptr : PyTuple_New(plane_count);
    for (Py_ssize_t i = 0; planes && i < plane_count; i++) {
        npy_intp lengths[2 * NPY_MAXDIMS];
        PyArrayObject *plane =
            allocate_array(PyArray_DESCR(values), get_plane_shape(lengths, values, i, plane_count));
        if (!plane)
            return nullptr;
        PyTuple_SET_ITEM(planes, i, (PyObject *)plane);
    }
    return planes && copy_planes(values, planes, DEINTERLEAVE) ? Py_NewRef(planes) : nullptr;
}

/* Allocates the result for `arrays`, a dict from each one's name to it. */
static PyArrayObject *allocate_interleaved(PyObject *arrays) {
    PyArrayObject *first = nullptr;
    npy_intp row_count = 0;
    bool has_one_dtype = true;
    PyObject *name = nullptr;
    PyObject *object = nullptr;
    for (Py_ssize_t position = 0; PyDict_Next(arrays, &position, &name, &object);) {
        const char *text = PyUnicode_AsUTF8(name);
        PyArrayObject *array = text ? check_rows(object, text) : nullptr;
        if (!array)
            return nullptr;
        first = first ? first : array;
        has_one_dtype &= has_dtype(array, PyArray_DESCR(first));
        if (ckd_add(&row_count, row_count, PyArray_DIM(array, 0)))
            return raise_error(SIMDC_EOVERFLOW);
    }
    if (!first)
        return (void *)PyErr_Format(PyExc_ValueError, "arrays must not be empty");
    OWNED PyArray_Descr *dtype =
        has_one_dtype ? Py_NewRef(PyArray_DESCR(first)) : CALL_NUMPY_RULE("promote", "(O)", arrays);
    npy_intp lengths[2 * NPY_MAXDIMS];
    struct shape shape =
        join_shapes(lengths, (struct shape){1, &row_count}, get_row_shape(first, 1));
    return dtype ? allocate_array(dtype, shape) : nullptr;
}

/* (a dict from each array's name to it) */
FUNCTION(interleave, 1) {
    OWNED PyArrayObject *result =
        PyDict_Check(args[0]) ? allocate_interleaved(args[0]) : raise_error(SIMDC_EINVAL);
    OWNED PyObject *planes = result ? PyTuple_New(PyDict_GET_SIZE(args[0])) : nullptr;
    if (!planes)
        return nullptr;
    PyObject *name = nullptr;
    PyObject *array = nullptr;
    for (Py_ssize_t i = 0, position = 0; PyDict_Next(args[0], &position, &name, &array); i++) {
        npy_intp lengths[2 * NPY_MAXDIMS];
        struct shape expected = get_plane_shape(lengths, result, i, PyTuple_GET_SIZE(planes));
        struct shape received = get_shape((PyArrayObject *)array);
        if (!is_same_shape(received, expected))
            return raise_shape_error(PyExc_ValueError,
                                     "%s has shape %R, expected %R to interleave the arrays",
                                     PyUnicode_AsUTF8(name), received, expected);
        PyArrayObject *plane =
            conform_array(array, PyArray_DESCR(result), expected, PyUnicode_AsUTF8(name));
        if (!plane)
            return nullptr;
        PyTuple_SET_ITEM(planes, i, (PyObject *)plane);
    }
    return copy_planes(result, planes, INTERLEAVE) ? Py_NewRef(result) : nullptr;
}

PyMethodDef permute_functions[] = {
    EXPORT(copy),    EXPORT(reverse),      EXPORT(rotate),     EXPORT(invert_permutation),
    EXPORT(shuffle), EXPORT(deinterleave), EXPORT(interleave), {},
};
