#include "pool_numpy.h"

#include "pool.h"

#include <stdckdint.h>

static PyObject *pool_handler;
static PyObject *get_madvise_hugepage;

static void *pool_allocate_zeroed(void *, size_t n, size_t size) {
    size_t bytes = 0;
    void *block = ckd_mul(&bytes, n, size) ? nullptr : pool_allocate(nullptr, bytes);
    return block ? memset(block, 0, bytes) : nullptr;
}

static void pool_free_sized(void *, void *block, size_t) {
    pool_free(nullptr, block);
}

bool init_pool(void) {
    static PyDataMem_Handler handler = {
        "simdcompact",
        1,
        {nullptr, pool_allocate, pool_allocate_zeroed, pool_reallocate, pool_free_sized},
    };
    register_pool_fork_handlers();
    PyObject *module = PyImport_ImportModule("numpy._core.multiarray");
    get_madvise_hugepage =
        module ? PyObject_GetAttrString(module, "_get_madvise_hugepage") : nullptr;
    Py_XDECREF(module);
    pool_handler = get_madvise_hugepage ? PyCapsule_New(&handler, "mem_handler", nullptr) : nullptr;
    return pool_handler;
}

bool update_pool_settings(void) {
    PyObject *is_enabled = PyObject_CallNoArgs(get_madvise_hugepage);
    if (!is_enabled)
        return false;
    set_pool_huge_pages(is_enabled == Py_True);
    Py_DECREF(is_enabled);
    return true;
}

static PyObject *allocate_array(PyArray_Descr *dtype, int ndim, const npy_intp *shape) {
    Py_INCREF(dtype);
    return PyArray_NewFromDescr(&PyArray_Type, dtype, ndim, shape, nullptr, nullptr, 0, nullptr);
}

static bool set_handler(PyObject *handler) {
    PyObject *previous = PyDataMem_SetHandler(handler);
    Py_XDECREF(previous);
    return previous;
}

PyObject *allocate_pooled_array(PyArray_Descr *dtype, int ndim, const npy_intp *shape) {
    size_t bytes = (size_t)PyDataType_ELSIZE(dtype);
    for (int i = 0; i < ndim; i++)
        bytes *= (size_t)shape[i];
    if (bytes < MIN_POOLED_BYTES)
        return allocate_array(dtype, ndim, shape);
    PyObject *handler = PyDataMem_GetHandler();
    if (!handler)
        return nullptr;
    bool is_default = handler == PyDataMem_DefaultHandler;
    Py_DECREF(handler);
    if (!is_default)
        return allocate_array(dtype, ndim, shape);
    if (!update_pool_settings() || !set_handler(pool_handler))
        return nullptr;
    PyObject *array = allocate_array(dtype, ndim, shape);
    if (!set_handler(PyDataMem_DefaultHandler))
        Py_CLEAR(array);
    return array;
}
