/* Select, with NumPy's promotion and broadcasting. Each operand is an array or a number. */
#include "masks.h"
#include "outputs.h"

static bool check_operand(PyObject *operand, const char *name) {
    return PyLong_CheckExact(operand) || PyFloat_CheckExact(operand) ||
           PyComplex_CheckExact(operand) || PyArray_IsScalar(operand, Number) ||
           check_array(operand, name);
}

/* Returns nullptr for a Python number. */
static PyArray_Descr *get_own_dtype(PyObject *operand) {
    if (PyArray_CheckExact(operand))
        return (PyArray_Descr *)Py_NewRef(PyArray_DESCR((PyArrayObject *)operand));
    return PyArray_IsScalar(operand, Number) ? PyArray_DescrFromScalar(operand) : nullptr;
}

static PyArray_Descr *promote_operands(PyObject *if_true, PyObject *if_false) {
    OWNED PyArray_Descr *true_dtype = get_own_dtype(if_true);
    OWNED PyArray_Descr *false_dtype = get_own_dtype(if_false);
    if (true_dtype && false_dtype) {
        PyArray_Descr *dtype = PyArray_PromoteTypes(true_dtype, false_dtype);
        if (dtype)
            return dtype;
        PyErr_Clear();
    } else if (true_dtype && is_weak_scalar(if_false, true_dtype)) {
        return (PyArray_Descr *)Py_NewRef(true_dtype);
    } else if (false_dtype && is_weak_scalar(if_true, false_dtype)) {
        return (PyArray_Descr *)Py_NewRef(false_dtype);
    }
    return CALL_NUMPY_RULE("promote", "({sOsO})", "if_true", if_true, "if_false", if_false);
}

/* Sets `result`, which points into `storage`, to the broadcast of three shapes. */
static bool broadcast_shapes(struct shape *result, npy_intp storage[static NPY_MAXDIMS],
                             const struct shape shapes[static 3]) {
    int ndim = Py_MAX(shapes[0].ndim, Py_MAX(shapes[1].ndim, shapes[2].ndim));
    bool is_compatible = true;
    for (int axis = 0; axis < ndim; axis++) {
        storage[axis] = 1;
        for (int i = 0; i < 3; i++) {
            int own_axis = axis + shapes[i].ndim - ndim;
            npy_intp length = own_axis < 0 ? 1 : shapes[i].lengths[own_axis];
            is_compatible &= length == 1 || storage[axis] == 1 || length == storage[axis];
            storage[axis] = length == 1 ? storage[axis] : length;
        }
    }
    *result = (struct shape){ndim, storage};
    if (is_compatible)
        return true;
    OWNED PyObject *mask = make_shape_tuple(shapes[0]);
    OWNED PyObject *if_true = make_shape_tuple(shapes[1]);
    OWNED PyObject *if_false = make_shape_tuple(shapes[2]);
    return mask && if_true && if_false &&
           PyErr_Format(PyExc_ValueError,
                        "mask, if_true and if_false have shapes %R, %R and %R, which do not "
                        "broadcast together",
                        mask, if_true, if_false);
}

static bool is_one_element(PyArrayObject *array) {
    return count_elements(get_shape(array)) == 1;
}

static PyArrayObject *broadcast_operand(PyArrayObject *operand, struct shape shape) {
    return is_one_element(operand)
               ? (PyArrayObject *)Py_NewRef(operand)
               : conform_array((PyObject *)operand, PyArray_DESCR(operand), shape, "operand");
}

/* The operands have `dtype`, and broadcast to the shape of `mask`. */
static PyObject *select_elements(const struct mask *mask, PyArrayObject *true_operand,
                                 PyArrayObject *false_operand, PyArray_Descr *dtype,
                                 PyObject *out) {
    OWNED PyArrayObject *if_true = broadcast_operand(true_operand, mask->shape);
    OWNED PyArrayObject *if_false =
        if_true ? broadcast_operand(false_operand, mask->shape) : nullptr;
    OUTPUT output = {};
    if (!if_false || !init_output(&output, out, dtype, mask->shape, NPY_EQUIV_CASTING))
        return nullptr;
    size_t length = (size_t)mask->length;
    size_t element_size = (size_t)PyDataType_ELSIZE(dtype);
    if (!element_size)
        return finish_output(&output, 0);
    uint32_t flags = (is_one_element(if_true) ? SIMDC_SCALAR_TRUE : 0) |
                     (is_one_element(if_false) ? SIMDC_SCALAR_FALSE : 0);
    int64_t status = 0;
    do {
        struct call call = begin_call(length * element_size);
        status = simdc_select(call.ctx, PyArray_DATA(output.array), PyArray_DATA(if_true),
                              PyArray_DATA(if_false), length, element_size, mask->links, flags);
        end_call(call);
    } while (stage_after_overlap(&output, status));
    return finish_output(&output, status);
}

/* (mask, if_true, if_false, out) */
FUNCTION(select, 4) {
    MASK mask;
    if (!parse_mask(&mask, args[0]) || !check_operand(args[1], "if_true") ||
        !check_operand(args[2], "if_false"))
        return nullptr;
    OWNED PyArray_Descr *dtype = promote_operands(args[1], args[2]);
    OWNED PyArrayObject *if_true = dtype ? convert_array(args[1], dtype, "if_true") : nullptr;
    OWNED PyArrayObject *if_false = if_true ? convert_array(args[2], dtype, "if_false") : nullptr;
    npy_intp lengths[NPY_MAXDIMS];
    struct shape shape;
    if (!if_false ||
        !broadcast_shapes(&shape, lengths,
                          (struct shape[]){mask.shape, get_shape(if_true), get_shape(if_false)}))
        return nullptr;
    if (is_same_shape(shape, mask.shape))
        return select_elements(&mask, if_true, if_false, dtype, args[3]);
    OWNED PyArrayObject *booleans = store_booleans(&mask);
    OWNED PyArrayObject *broadcast =
        booleans ? conform_array((PyObject *)booleans, PyArray_DESCR(booleans), shape, "mask")
                 : nullptr;
    release_mask(&mask);
    if (!broadcast || !parse_mask(&mask, (PyObject *)broadcast))
        return nullptr;
    return select_elements(&mask, if_true, if_false, dtype, args[3]);
}

PyMethodDef select_functions[] = {EXPORT(select), {}};
