/* New NumPy arrays. They own their memory, which comes from the pool if it is large. */
#pragma once

#include "arrays.h"

/* C-contiguous, with uninitialized elements. */
PyArrayObject *allocate_array(PyArray_Descr *dtype, struct shape shape);

static inline PyArrayObject *allocate_typed_array(int type_number, struct shape shape) {
    OWNED PyArray_Descr *dtype = PyArray_DescrFromType(type_number);
    return allocate_array(dtype, shape);
}

/* Returns `result` if the library succeeded. Otherwise releases it, and raises the error. */
static inline void *check_status(void *result, int64_t status) {
    if (status >= 0)
        return result;
    Py_DECREF(result);
    return raise_error(status);
}
