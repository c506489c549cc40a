#include "arguments.h"
#include "masks.h"
#include "outputs.h"

static uint32_t get_source_type(PyArrayObject *values) {
    return PyArray_ISBOOL(values) ? SIMDC_U8 : get_number_type(PyArray_DESCR(values));
}

/* NumPy sums and multiplies narrow integers and booleans as wide integers. */
static PyArray_Descr *get_default_dtype(PyArray_Descr *dtype, const struct op *op) {
    bool widens = (op->constant == SIMDC_ADD || op->constant == SIMDC_MUL) &&
                  !PyDataType_ISFLOAT(dtype) &&
                  PyDataType_ELSIZE(dtype) < (npy_intp)sizeof(npy_intp);
    return PyArray_DescrFromType(!widens                        ? dtype->type_num
                                 : PyDataType_ISUNSIGNED(dtype) ? NPY_UINTP
                                                                : NPY_INTP);
}

/* The dtype in which NumPy accumulates. `requested` and `out` may be None. */
static PyArray_Descr *resolve_dtype(PyArrayObject *values, const struct op *op, PyObject *requested,
                                    PyObject *out) {
    if (requested == Py_None && supports_op(op, get_source_type(values))) {
        OWNED PyArray_Descr *dtype = get_default_dtype(PyArray_DESCR(values), op);
        if (out == Py_None || has_dtype((PyArrayObject *)out, dtype))
            return (PyArray_Descr *)Py_NewRef(dtype);
    }
    return CALL_NUMPY_RULE("resolve_scan_dtype", "OOOss", values, requested, out, op->name,
                           op->ufunc_name);
}

/* Returns the values, C-contiguous and in a type that the library scans into `dtype`. */
static PyArrayObject *convert_source(PyArrayObject *values, PyArray_Descr *dtype) {
    if (PyArray_ISBOOL(values)) {
        /* Any byte but 0 is true, and counts as 1. */
        MASK mask;
        OWNED PyArrayObject *ones =
            parse_mask(&mask, (PyObject *)values) ? store_booleans(&mask) : nullptr;
        OWNED PyObject *bytes =
            ones ? PyArray_View(ones, PyArray_DescrFromType(NPY_UINT8), nullptr) : nullptr;
        return bytes ? convert_source((PyArrayObject *)bytes, dtype) : nullptr;
    }
    bool is_supported = has_dtype(values, dtype) ||
                        simdc_scan(nullptr, nullptr, get_number_type(dtype), nullptr,
                                   get_source_type(values), 0, SIMDC_ADD, nullptr, 0) >= 0;
    return is_supported ? pack_array(values) : convert_array((PyObject *)values, dtype, "values");
}

static PyObject *scan_numbers(PyArrayObject *values, const struct op *op, uint32_t flags,
                              struct output *output) {
    uint32_t type = get_number_type(PyArray_DESCR(output->array));
    OWNED PyArrayObject *source = convert_source(values, PyArray_DESCR(output->array));
    if (!source)
        return nullptr;
    size_t length = count_elements(get_shape(source));
    int64_t status = 0;
    do {
        begin_arithmetic(op, type);
        struct call call = begin_call(length * (size_t)PyArray_ITEMSIZE(output->array));
        status = simdc_scan(call.ctx, PyArray_DATA(output->array), type, PyArray_DATA(source),
                            get_source_type(source), length, op->constant, nullptr, flags);
        end_call(call);
    } while (stage_after_overlap(output, status));
    return status < 0 || end_arithmetic(op, type) ? finish_output(output, status) : nullptr;
}

/* (values, op, dtype, exclusive, out) */
FUNCTION(scan, 5) {
    PyObject *out = args[4];
    PyArrayObject *values = check_array(args[0], "values");
    const struct op *op = values ? parse_op(args[1], false) : nullptr;
    int is_exclusive = op ? PyObject_IsTrue(args[3]) : -1;
    if (is_exclusive < 0 || (out != Py_None && !check_writable(out, "out")))
        return nullptr;
    OWNED PyArray_Descr *dtype = resolve_dtype(values, op, args[2], out);
    npy_intp length = (npy_intp)count_elements(get_shape(values));
    /* Without a `dtype`, NumPy casts the finished results to that of `out`. */
    NPY_CASTING casting = args[2] == Py_None ? NPY_UNSAFE_CASTING : NPY_EQUIV_CASTING;
    OUTPUT output = {};
    if (!dtype || !init_output(&output, out, dtype, (struct shape){1, &length}, casting))
        return nullptr;
    if (supports_op(op, get_number_type(dtype)))
        return scan_numbers(values, op, is_exclusive ? SIMDC_EXCLUSIVE : 0, &output);
    OWNED PyObject *none = CALL_NUMPY_RULE("scan", "OOiss", values, output.array, is_exclusive,
                                           op->name, op->ufunc_name);
    return none ? finish_output(&output, 0) : nullptr;
}

PyMethodDef scan_functions[] = {EXPORT(scan), {}};
