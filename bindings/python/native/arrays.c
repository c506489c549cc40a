#include "arrays.h"

#include "results.h"

void *raise_shape_error(PyObject *type, const char *format, const char *name, struct shape first,
                        struct shape second) {
    OWNED PyObject *first_tuple = make_shape_tuple(first);
    OWNED PyObject *second_tuple = make_shape_tuple(second);
    if (first_tuple && second_tuple)
        PyErr_Format(type, format, name, first_tuple, second_tuple);
    return nullptr;
}

PyArrayObject *check_array(PyObject *object, const char *name) {
    if (!PyArray_CheckExact(object))
        return (void *)PyErr_Format(PyExc_TypeError, "%s must be a NumPy array, not %s", name,
                                    Py_TYPE(object)->tp_name);
    PyArray_Descr *dtype = PyArray_DESCR((PyArrayObject *)object);
    if (!PyDataType_ISLEGACY(dtype) || PyDataType_REFCHK(dtype))
        return (void *)PyErr_Format(PyExc_TypeError, "%s must have a dtype of fixed size, not %S",
                                    name, dtype);
    return (PyArrayObject *)object;
}

PyArrayObject *check_rows(PyObject *object, const char *name) {
    PyArrayObject *array = check_array(object, name);
    if (array && !PyArray_NDIM(array))
        return (void *)PyErr_Format(PyExc_ValueError,
                                    "%s must have at least one dimension, not shape ()", name);
    return array;
}

PyArrayObject *check_writable(PyObject *object, const char *name) {
    PyArrayObject *array = check_array(object, name);
    return array && PyArray_FailUnlessWriteable(array, name) >= 0 ? array : nullptr;
}

uint32_t get_number_type(PyArray_Descr *dtype) {
    int number = dtype->type_num;
    if (!PyArray_ISNBO(dtype->byteorder))
        return 0;
    if (PyTypeNum_ISINTEGER(number))
        return SIMDC_U8 + 2 * (uint32_t)__builtin_ctzll((uint64_t)PyDataType_ELSIZE(dtype)) +
               PyTypeNum_ISSIGNED(number);
    return number == NPY_FLOAT32 ? SIMDC_F32 : number == NPY_FLOAT64 ? SIMDC_F64 : 0;
}

bool has_padding(PyArray_Descr *dtype) {
    if (dtype->type_num != NPY_VOID)
        return false;
    if (PyDataType_HASSUBARRAY(dtype))
        return has_padding(PyDataType_SUBARRAY(dtype)->base);
    if (!PyDataType_HASFIELDS(dtype))
        return false;
    PyObject *names = PyDataType_NAMES(dtype);
    npy_intp end = 0;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(names); i++) {
        PyObject *field = PyDict_GetItem(PyDataType_FIELDS(dtype), PyTuple_GET_ITEM(names, i));
        auto field_dtype = (PyArray_Descr *)PyTuple_GET_ITEM(field, 0);
        if (PyLong_AsSsize_t(PyTuple_GET_ITEM(field, 1)) != end || has_padding(field_dtype))
            return true;
        end += PyDataType_ELSIZE(field_dtype);
    }
    return end != PyDataType_ELSIZE(dtype);
}

/* Adds `name` and `dtype` to NumPy's message. Returns nullptr. */
static void *raise_conversion_error(PyArray_Descr *dtype, const char *name) {
    PyObject *types[] = {PyExc_TypeError, PyExc_OverflowError, PyExc_ValueError};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(types); i++) {
        if (!PyErr_ExceptionMatches(types[i]))
            continue;
        OWNED PyObject *type = nullptr;
        OWNED PyObject *cause = nullptr;
        OWNED PyObject *traceback = nullptr;
        PyErr_Fetch(&type, &cause, &traceback);
        return PyErr_Format(types[i], "%s cannot be converted to %S: %S", name, dtype, cause);
    }
    return nullptr;
}

PyArrayObject *convert_array(PyObject *object, PyArray_Descr *dtype, const char *name) {
    auto array = (PyArrayObject *)object;
    PyArrayObject *result = nullptr;
    if (!PyArray_CheckExact(object)) {
        Py_INCREF(dtype);
        result = (PyArrayObject *)PyArray_FromAny(
            object, dtype, 0, 0, NPY_ARRAY_FORCECAST | NPY_ARRAY_ENSUREARRAY, nullptr);
    } else if (has_dtype(array, dtype)) {
        result = (PyArrayObject *)Py_NewRef(object);
    } else {
        result = allocate_array(dtype, get_shape(array));
        if (result && PyArray_CopyInto(result, array) < 0)
            Py_CLEAR(result);
    }
    return result ? result : raise_conversion_error(dtype, name);
}

PyArrayObject *copy_strided(PyArray_Descr *dtype, struct shape shape, const char *data,
                            const npy_intp *strides) {
    PyArrayObject *result = allocate_array(dtype, shape);
    size_t element_size = (size_t)PyDataType_ELSIZE(dtype);
    if (!result || !element_size)
        return result;
    struct call call = begin_call(count_elements(shape) * element_size);
    int64_t status = simdc_copy_strided(call.ctx, PyArray_DATA(result),
                                        (const ptrdiff_t *)PyArray_STRIDES(result), data,
                                        (const ptrdiff_t *)strides, (const size_t *)shape.lengths,
                                        (size_t)shape.ndim, element_size);
    end_call(call);
    return check_status(result, status);
}

static PyArrayObject *broadcast_array(PyArrayObject *array, struct shape shape, const char *name) {
    if (is_same_shape(get_shape(array), shape))
        return pack_array(array);
    npy_intp strides[2 * NPY_MAXDIMS] = {};
    for (int axis = 0; axis < PyArray_NDIM(array); axis++) {
        int target_axis = axis + shape.ndim - PyArray_NDIM(array);
        if (PyArray_DIM(array, axis) == 1)
            continue;
        if (target_axis < 0 || PyArray_DIM(array, axis) != shape.lengths[target_axis])
            return raise_shape_error(PyExc_ValueError,
                                     "%s has shape %R, which does not broadcast to %R", name,
                                     get_shape(array), shape);
        strides[target_axis] = PyArray_STRIDE(array, axis);
    }
    return copy_strided(PyArray_DESCR(array), shape, PyArray_DATA(array), strides);
}

PyArrayObject *conform_array(PyObject *object, PyArray_Descr *dtype, struct shape shape,
                             const char *name) {
    OWNED PyArrayObject *converted = convert_array(object, dtype, name);
    return converted ? broadcast_array(converted, shape, name) : nullptr;
}

PyArrayObject *convert_fill(PyObject *fill, PyArray_Descr *dtype, struct shape shape) {
    if (fill != Py_None)
        return conform_array(fill, dtype, shape, "fill");
    Py_INCREF(dtype);
    return (PyArrayObject *)PyArray_Zeros(shape.ndim, shape.lengths, dtype, 0);
}

/* (array, name) */
FUNCTION(check_array, 2) {
    const char *name = PyUnicode_AsUTF8(args[1]);
    return name && check_array(args[0], name) ? Py_NewRef(Py_None) : nullptr;
}

/* (array, name) */
FUNCTION(check_writable, 2) {
    const char *name = PyUnicode_AsUTF8(args[1]);
    return name && check_writable(args[0], name) ? Py_NewRef(Py_None) : nullptr;
}

PyMethodDef array_functions[] = {EXPORT(check_array), EXPORT(check_writable), {}};
