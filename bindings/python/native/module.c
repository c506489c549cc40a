#define IMPORTS_NUMPY
#include "chunks.h"
#include "pool_numpy.h"
#include "results.h"

/* Getting the GIL back can take far longer than a call on fewer bytes. */
static constexpr size_t GIL_RELEASE_THRESHOLD_BYTES = 32 << 10;

PyObject *numpy_rules;

/* A capsule, or nullptr for one thread. */
static PyObject *context;

static simdc_context *unwrap_context(PyObject *capsule) {
    return capsule ? PyCapsule_GetPointer(capsule, nullptr) : nullptr;
}

struct call begin_call(size_t bytes) {
    if (bytes < GIL_RELEASE_THRESHOLD_BYTES)
        return (struct call){};
    struct call call = {unwrap_context(context), Py_XNewRef(context), nullptr};
    call.thread = PyEval_SaveThread();
    return call;
}

void end_call(struct call call) {
    if (call.thread)
        PyEval_RestoreThread(call.thread);
    Py_XDECREF(call.context);
}

void *raise_error(int64_t error) {
    PyObject *type = error == SIMDC_ENOMEM         ? PyExc_MemoryError
                     : error == SIMDC_EOVERFLOW    ? PyExc_OverflowError
                     : error == SIMDC_EUNSUPPORTED ? PyExc_TypeError
                                                   : PyExc_ValueError;
    PyErr_SetString(type, simdc_strerror(error));
    return nullptr;
}

static void free_context(PyObject *capsule) {
    simdc_context_free(unwrap_context(capsule));
}

FUNCTION(set_threads, 1) {
    size_t threads = PyLong_AsSize_t(args[0]);
    if (PyErr_Occurred())
        return nullptr;
    simdc_context *ctx = nullptr;
    int64_t status = threads == 1 ? 0 : simdc_context_new(&ctx, nullptr, threads);
    if (status < 0)
        return raise_error(status);
    PyObject *capsule = ctx ? PyCapsule_New(ctx, nullptr, free_context) : nullptr;
    if (ctx && !capsule) {
        simdc_context_free(ctx);
        return nullptr;
    }
    Py_XSETREF(context, capsule);
    Py_RETURN_NONE;
}

FUNCTION(threads, 0) {
    return PyLong_FromLongLong(simdc_threads(unwrap_context(context)));
}

static PyMethodDef functions[] = {EXPORT(set_threads), EXPORT(threads), {}};

static bool add_constants(PyObject *module) {
#define CONSTANT(name)                                                                             \
    {                                                                                              \
        #name, SIMDC_##name                                                                        \
    }
    static const struct {
        const char *name;
        long value;
    } constants[] = {
        CONSTANT(NE),      CONSTANT(EQ),  CONSTANT(LT),       CONSTANT(LE),
        CONSTANT(GT),      CONSTANT(GE),  CONSTANT(BETWEEN),  CONSTANT(IN),
        CONSTANT(CHANGED), CONSTANT(NOT), CONSTANT(PAIRWISE), CONSTANT(MAX_LINKS),
    };
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value))
            return false;
    return !PyModule_AddStringConstant(module, "BACKEND", simdc_backend(nullptr)) &&
           !PyModule_AddStringConstant(module, "VERSION", simdc_version());
}

static bool fill_module(PyObject *module) {
    PyMethodDef *families[] = {argument_functions, array_functions,  mask_functions,
                               index_functions,    masked_functions, select_functions,
                               indexed_functions,  scan_functions,   permute_functions,
                               result_functions,   stream_functions};
    for (size_t i = 0; i < sizeof families / sizeof(PyMethodDef *); i++)
        if (PyModule_AddFunctions(module, families[i]))
            return false;
    return add_constants(module) && !PyModule_AddType(module, &chunks_type);
}

// NOLINTNEXTLINE(misc-use-internal-linkage): Python looks it up by name.
PyMODINIT_FUNC PyInit__native();

PyMODINIT_FUNC PyInit__native() {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "simdcompact._native", .m_size = -1,
                                     .m_methods = functions};
    if (PyArray_ImportNumPyAPI() < 0 || PyUFunc_ImportUFuncAPI() < 0 || !init_pool())
        return nullptr;
    numpy_rules = PyImport_ImportModule("simdcompact._numpy_rules");
    if (!numpy_rules)
        return nullptr;
    PyObject *module = PyModule_Create(&definition);
    if (module && !fill_module(module))
        Py_CLEAR(module);
    return module;
}
