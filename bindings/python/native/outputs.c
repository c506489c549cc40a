#include "outputs.h"

#include "results.h"

PyArrayObject *check_out(PyObject *out, PyArray_Descr *dtype, struct shape shape,
                         NPY_CASTING casting) {
    PyArrayObject *array = check_writable(out, "out");
    if (!array)
        return nullptr;
    if (!has_dtype(array, dtype) && !PyArray_CanCastTypeTo(dtype, PyArray_DESCR(array), casting))
        return (void *)PyErr_Format(PyExc_TypeError, "out has dtype %S, expected %S",
                                    PyArray_DESCR(array), dtype);
    if (!is_same_shape(get_shape(array), shape))
        return raise_shape_error(PyExc_ValueError, "%s has shape %R, expected %R", "out",
                                 get_shape(array), shape);
    return array;
}

bool is_directly_writable(PyArrayObject *out, PyArray_Descr *dtype) {
    return PyArray_IS_C_CONTIGUOUS(out) && has_dtype(out, dtype) && !has_padding(dtype);
}

bool init_output(struct output *output, PyObject *out, PyArray_Descr *dtype, struct shape shape,
                 NPY_CASTING casting) {
    if (out != Py_None) {
        output->out = check_out(out, dtype, shape, casting);
        if (!output->out)
            return false;
    }
    output->array = output->out && is_directly_writable(output->out, dtype)
                        ? (PyArrayObject *)Py_NewRef(out)
                        : allocate_array(dtype, shape);
    return output->array;
}

bool stage_after_overlap(struct output *output, int64_t status) {
    if (status != SIMDC_EOVERLAP || output->array != output->out)
        return false;
    Py_SETREF(output->array, allocate_array(PyArray_DESCR(output->out), get_shape(output->out)));
    return output->array;
}

PyObject *finish_output(const struct output *output, int64_t status) {
    if (!output->array)
        return nullptr;
    if (status < 0)
        return raise_error(status);
    if (!output->out)
        return Py_NewRef(output->array);
    if (output->array != output->out && PyArray_CopyInto(output->out, output->array) < 0)
        return nullptr;
    return Py_NewRef(output->out);
}
