#include "results.h"

#include "platform/cgroup.h"
#include "pool.h"
#include "pool_numpy.h"

PyArrayObject *allocate_array(PyArray_Descr *dtype, struct shape shape) {
    auto array = (PyArrayObject *)allocate_pooled_array(dtype, shape.ndim, shape.lengths);
    /* NumPy widens strings of size 0 to one character, which no kernel writes. */
    if (array && !PyDataType_ELSIZE(dtype))
        memset(PyArray_DATA(array), 0, (size_t)PyArray_NBYTES(array));
    return array;
}

FUNCTION(set_cache_limit, 1) {
    size_t bytes = PyLong_AsSize_t(args[0]);
    return PyErr_Occurred() ? nullptr : PyLong_FromSize_t(set_pool_limit(bytes));
}

FUNCTION(get_cgroup_memory_limit, 0) {
    return PyLong_FromSize_t(get_cgroup_limit(CGROUP_MEMORY));
}

PyMethodDef result_functions[] = {
    EXPORT(set_cache_limit), EXPORT(get_cgroup_memory_limit), {nullptr}};
