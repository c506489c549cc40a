/* NumPy arrays as arguments: checks, conversions and layouts. */
#pragma once

#include "native.h"

struct shape {
    int ndim;
    const npy_intp *lengths;
};

static inline struct shape get_shape(PyArrayObject *array) {
    return (struct shape){PyArray_NDIM(array), PyArray_DIMS(array)};
}

static inline struct shape get_row_shape(PyArrayObject *array, int axis_count) {
    return (struct shape){PyArray_NDIM(array) - axis_count, PyArray_DIMS(array) + axis_count};
}

static inline bool starts_with_shape(struct shape shape, struct shape prefix) {
    bool matches = shape.ndim >= prefix.ndim;
    for (int i = 0; matches && i < prefix.ndim; i++)
        matches = shape.lengths[i] == prefix.lengths[i];
    return matches;
}

static inline bool is_same_shape(struct shape first, struct shape second) {
    return first.ndim == second.ndim && starts_with_shape(first, second);
}

static inline size_t count_elements(struct shape shape) {
    size_t count = 1;
    for (int i = 0; i < shape.ndim; i++)
        count *= (size_t)shape.lengths[i];
    return count;
}

/* Bytes in everything after the first `axis_count` axes. */
static inline size_t get_row_size(PyArrayObject *array, int axis_count) {
    return count_elements(get_row_shape(array, axis_count)) * (size_t)PyArray_ITEMSIZE(array);
}

/* The result points into `storage`. */
static inline struct shape join_shapes(npy_intp storage[static 2 * NPY_MAXDIMS], struct shape outer,
                                       struct shape inner) {
    for (int i = 0; i < outer.ndim + inner.ndim; i++)
        storage[i] = i < outer.ndim ? outer.lengths[i] : inner.lengths[i - outer.ndim];
    return (struct shape){outer.ndim + inner.ndim, storage};
}

static inline PyObject *make_shape_tuple(struct shape shape) {
    return PyArray_IntTupleFromIntp(shape.ndim, shape.lengths);
}

/* `format` has a %s for `name`, and then a %R for each shape. Returns nullptr. */
void *raise_shape_error(PyObject *type, const char *format, const char *name, struct shape first,
                        struct shape second);

/* Each returns `object` itself. The elements must be plain bytes. */
PyArrayObject *check_array(PyObject *object, const char *name);
PyArrayObject *check_rows(PyObject *object, const char *name); /* has a first axis */
PyArrayObject *check_writable(PyObject *object, const char *name);

/* The library's constant for an integer or float in native byte order, or 0. */
uint32_t get_number_type(PyArray_Descr *dtype);

static inline bool has_dtype(PyArrayObject *array, PyArray_Descr *dtype) {
    return PyArray_DESCR(array) == dtype || PyArray_EquivTypes(PyArray_DESCR(array), dtype);
}

/* Whether `object` is a Python number that NumPy converts to `dtype`, a type of the library's. */
static inline bool is_weak_scalar(PyObject *object, PyArray_Descr *dtype) {
    return (PyLong_CheckExact(object) ||
            (PyFloat_CheckExact(object) && PyDataType_ISFLOAT(dtype))) &&
           get_number_type(dtype);
}

/* Whether an element has bytes outside its fields. In a view such as records[["a", "c"]] they
 * belong to other fields, so an existing array must be written field by field. */
bool has_padding(PyArray_Descr *dtype);

/* The remaining functions return a new reference: to a copy, unless the argument already suits. */

/* Converts an array or a Python object as an assignment to an array of `dtype` does. */
PyArrayObject *convert_array(PyObject *object, PyArray_Descr *dtype, const char *name);

/* These two always copy, to a C-contiguous array. */
PyArrayObject *copy_strided(PyArray_Descr *dtype, struct shape shape, const char *data,
                            const npy_intp *strides);

static inline PyArrayObject *copy_array(PyArrayObject *array) {
    return copy_strided(PyArray_DESCR(array), get_shape(array), PyArray_DATA(array),
                        PyArray_STRIDES(array));
}

static inline PyArrayObject *pack_array(PyArrayObject *array) {
    return PyArray_IS_C_CONTIGUOUS(array) ? (PyArrayObject *)Py_NewRef(array) : copy_array(array);
}

/* Converts and broadcasts as an assignment does, to a C-contiguous array. */
PyArrayObject *conform_array(PyObject *object, PyArray_Descr *dtype, struct shape shape,
                             const char *name);

/* The same for the argument `fill`, where None means zeros. */
PyArrayObject *convert_fill(PyObject *fill, PyArray_Descr *dtype, struct shape shape);
