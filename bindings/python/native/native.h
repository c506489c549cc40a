/* The extension validates the arguments of every call, and runs the library on NumPy arrays and
 * Arrow chunks. The Python layer converts other objects to those. A function that returns a
 * pointer or a bool has set an exception if that is nullptr or false, unless it is a predicate. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL simdcompact_array_api
#define PY_UFUNC_UNIQUE_SYMBOL simdcompact_ufunc_api
#ifndef IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#define NO_IMPORT_UFUNC
#endif
#include <numpy/arrayobject.h>
#include <numpy/ufuncobject.h>

#include <simdcompact.h>

/* Defines a function of the module whose `args` has exactly `arity` items. The suffixes let it
 * share its name with a function of libc, such as select. */
#define FUNCTION(name, arity)                                                                      \
    static PyObject *name##_body([[maybe_unused]] PyObject *const *args);                          \
    static PyObject *name##_checked(PyObject *, PyObject *const *args, Py_ssize_t count) {         \
        return count == (arity) ? name##_body(args)                                                \
                                : PyErr_Format(PyExc_TypeError, "expected %d arguments", arity);   \
    }                                                                                              \
    static PyObject *name##_body([[maybe_unused]] PyObject *const *args)

#define EXPORT(name) {#name, (PyCFunction)(void (*)(void))(name##_checked), METH_FASTCALL, nullptr}

extern PyMethodDef argument_functions[], array_functions[], mask_functions[], index_functions[],
    masked_functions[], select_functions[], indexed_functions[], scan_functions[],
    permute_functions[], result_functions[], stream_functions[];

static inline void release_reference(void *variable) {
    PyObject *object = nullptr;
    memcpy((void *)&object, variable, sizeof(PyObject *));
    Py_XDECREF(object);
}

/* Marks a variable that holds a strong reference or nullptr until the end of its scope. */
#define OWNED [[gnu::cleanup(release_reference)]]

/* The library calls between these two must not touch Python. Long ones run without the GIL. */
struct call {
    const simdc_context *ctx;
    PyObject *context; /* keeps `ctx` alive */
    PyThreadState *thread;
};

struct call begin_call(size_t bytes);
void end_call(struct call call);

/* Raises the exception for a library error, and returns nullptr. */
void *raise_error(int64_t error);

/* Calls a function of simdcompact._numpy_rules, with arguments as in Py_BuildValue. */
extern PyObject *numpy_rules;
#define CALL_NUMPY_RULE(...) ((void *)PyObject_CallMethod(numpy_rules, __VA_ARGS__))
