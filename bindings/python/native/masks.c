#include "masks.h"

#include "results.h"

/* The Python layer builds the links, so this takes an array that was reshaped or given another
 * dtype in place. */
static bool reject_link() {
    PyErr_SetString(PyExc_ValueError,
                    "mask compares an array whose shape or dtype has changed since each() read it");
    return false;
}

/* The first link sets the mask's shape, and the others must have it too. */
static bool set_shape(struct mask *mask, struct shape shape) {
    if (mask->link_count > 1)
        return is_same_shape(shape, mask->shape) || reject_link();
    mask->length = (npy_intp)count_elements(shape);
    mask->shape = shape.ndim == 1 ? (struct shape){1, &mask->length} : shape;
    return true;
}

static bool parse_bitmap(struct mask *mask, simdc_mask *link, PyObject *bitmap) {
    PyArrayObject *bytes = nullptr;
    Py_ssize_t offset = 0;
    Py_ssize_t length = 0;
    if (!PyArg_ParseTuple(bitmap, "O!nn", &PyArray_Type, &bytes, &offset, &length))
        return false;
    if (offset < 0 || length < 0 || !PyArray_IS_C_CONTIGUOUS(bytes) ||
        (length && ((size_t)offset + (size_t)length - 1) / 8 >= (size_t)PyArray_NBYTES(bytes)))
        return reject_link();
    link->data = PyArray_DATA(bytes);
    link->type = SIMDC_BIT;
    link->bit_offset = (size_t)offset;
    return set_shape(mask, (struct shape){1, &length});
}

/* Sets `data` to the elements of `array` in C order, which `mask` keeps alive. */
static bool pack_elements(struct mask *mask, const void **data, PyArrayObject *array) {
    *data = PyArray_DATA(array);
    if (PyArray_IS_C_CONTIGUOUS(array))
        return true;
    if (!mask->copies)
        mask->copies = PyList_New(0);
    OWNED PyArrayObject *copy = mask->copies ? copy_array(array) : nullptr;
    if (!copy)
        return false;
    *data = PyArray_DATA(copy);
    return PyList_Append(mask->copies, (PyObject *)copy) >= 0;
}

/* The stride at which the library can read `array`, or 0 if it must be packed. */
static ptrdiff_t get_link_stride(PyArrayObject *array) {
    return PyArray_NDIM(array) == 1 && !PyArray_IS_C_CONTIGUOUS(array) ? PyArray_STRIDE(array, 0)
                                                                       : 0;
}

static bool parse_elements(struct mask *mask, simdc_mask *link, PyArrayObject *array,
                           bool allows_stride) {
    link->data = PyArray_DATA(array);
    link->type = PyArray_ISBOOL(array) ? SIMDC_U8 : get_number_type(PyArray_DESCR(array));
    link->stride = allows_stride ? get_link_stride(array) : 0;
    return (link->type || reject_link()) && set_shape(mask, get_shape(array)) &&
           (link->stride || pack_elements(mask, &link->data, array));
}

static bool parse_scalar_operand(struct mask *mask, simdc_mask *link, PyObject *scalar) {
    if (!PyArray_IsScalar(scalar, Number) || link->test % SIMDC_NOT >= SIMDC_BETWEEN ||
        (link->test & SIMDC_PAIRWISE))
        return reject_link();
    OWNED PyArray_Descr *dtype = PyArray_DescrFromScalar(scalar);
    if (!dtype || get_number_type(dtype) != link->type)
        return reject_link();
    uint64_t *value = &mask->scalars[link - mask->links];
    PyArray_ScalarAsCtype(scalar, value);
    link->operand = value;
    return true;
}

static bool parse_array_operand(struct mask *mask, simdc_mask *link, PyArrayObject *array) {
    size_t count = count_elements(get_shape(array));
    bool is_pairwise = link->test & SIMDC_PAIRWISE;
    bool is_set = link->test % SIMDC_NOT == SIMDC_IN;
    if (get_number_type(PyArray_DESCR(array)) != link->type ||
        (is_pairwise ? !is_same_shape(get_shape(array), mask->shape) : !is_set && count != 2))
        return reject_link();
    link->operand_count = is_set ? count : 0;
    if (is_set && !count)
        return true;
    link->operand = PyArray_DATA(array);
    return (is_pairwise && link->stride) || pack_elements(mask, &link->operand, array);
}

static bool parse_test(struct mask *mask, simdc_mask *link, PyObject *data, PyObject *operand) {
    if (PyTuple_Check(data))
        return parse_bitmap(mask, link, data);
    if (!PyArray_Check(data))
        return reject_link();
    auto array = (PyArrayObject *)data;
    if (!PyArray_Check(operand))
        return parse_elements(mask, link, array, true) &&
               (operand == Py_None || parse_scalar_operand(mask, link, operand));
    /* The two arrays of a pairwise test share one stride. */
    bool allows_stride = !(link->test & SIMDC_PAIRWISE) ||
                         get_link_stride(array) == get_link_stride((PyArrayObject *)operand);
    return parse_elements(mask, link, array, allows_stride) &&
           parse_array_operand(mask, link, (PyArrayObject *)operand);
}

static bool parse_link(struct mask *mask, const simdc_mask **result, PyObject *tuple) {
    if (!PyTuple_Check(tuple) || PyTuple_GET_SIZE(tuple) != 5 ||
        mask->link_count == SIMDC_MAX_LINKS)
        return reject_link();
    simdc_mask *link = &mask->links[mask->link_count++];
    *link = (simdc_mask){.test = (uint32_t)PyLong_AsLong(PyTuple_GET_ITEM(tuple, 1))};
    *result = link;
    PyObject *also = PyTuple_GET_ITEM(tuple, 3);
    PyObject *otherwise = PyTuple_GET_ITEM(tuple, 4);
    return link->test != UINT32_MAX &&
           parse_test(mask, link, PyTuple_GET_ITEM(tuple, 0), PyTuple_GET_ITEM(tuple, 2)) &&
           (also == Py_None || parse_link(mask, &link->also, also)) &&
           (otherwise == Py_None || parse_link(mask, &link->otherwise, otherwise));
}

/* An empty array may have any dtype, since that of np.array([]) means nothing. */
static bool check_boolean(PyArrayObject *array, const char *name) {
    if (PyArray_ISBOOL(array) || !PyArray_SIZE(array))
        return true;
    return PyErr_Format(PyExc_TypeError, "%s must be boolean, not %S", name, PyArray_DESCR(array));
}

bool parse_mask(struct mask *mask, PyObject *object) {
    mask->copies = nullptr;
    mask->link_count = 0;
    const simdc_mask *first = nullptr;
    if (!PyArray_CheckExact(object))
        return parse_link(mask, &first, object);
    auto array = (PyArrayObject *)object;
    mask->links[mask->link_count++] = (simdc_mask){.type = SIMDC_U8};
    return PyArray_ISBOOL(array)
               ? parse_elements(mask, mask->links, array, true)
               : check_boolean(array, "mask") && set_shape(mask, get_shape(array));
}

bool check_mask_shape(const struct mask *mask, struct shape shape, const char *name) {
    if (mask->shape.ndim && starts_with_shape(shape, mask->shape))
        return true;
    OWNED PyObject *received = make_shape_tuple(mask->shape);
    OWNED PyObject *expected = make_shape_tuple(shape);
    return received && expected &&
           PyErr_Format(PyExc_IndexError, "mask has shape %R, but %s has shape %R", received, name,
                        expected);
}

/* `dst` is nullptr to count only. Returns the number selected, or -1 with an exception set. */
static npy_intp evaluate_mask(const struct mask *mask, void *dst, size_t offset, uint32_t type) {
    size_t length = (size_t)mask->length;
    struct call call = begin_call(length);
    int64_t count = dst ? simdc_mask_store(call.ctx, dst, offset, type, length, mask->links)
                        : simdc_count(call.ctx, length, mask->links);
    end_call(call);
    if (count >= 0)
        return (npy_intp)count;
    raise_error(count);
    return -1;
}

npy_intp count_selected(struct mask *mask) {
    if ((size_t)mask->length > 8 * sizeof mask->bitmap)
        return evaluate_mask(mask, nullptr, 0, 0);
    npy_intp count = evaluate_mask(mask, mask->bitmap, 0, SIMDC_BIT);
    mask->links[0] = (simdc_mask){.data = mask->bitmap, .type = SIMDC_BIT};
    return count;
}

PyArrayObject *list_selected(const struct mask *mask, npy_intp selected_count) {
    PyArrayObject *result = allocate_typed_array(NPY_INTP, (struct shape){1, &selected_count});
    if (!result || !selected_count)
        return result;
    struct call call = begin_call((size_t)mask->length);
    int64_t status =
        simdc_indices(call.ctx, PyArray_DATA(result), (size_t)selected_count,
                      get_number_type(PyArray_DESCR(result)), 0, (size_t)mask->length, mask->links);
    end_call(call);
    return check_status(result, status);
}

PyArrayObject *store_booleans(const struct mask *mask) {
    PyArrayObject *result = allocate_typed_array(NPY_BOOL, mask->shape);
    if (result && evaluate_mask(mask, PyArray_DATA(result), 0, SIMDC_U8) < 0)
        Py_CLEAR(result);
    return result;
}

/* (mask) */
FUNCTION(count, 1) {
    MASK mask;
    npy_intp count = parse_mask(&mask, args[0]) ? evaluate_mask(&mask, nullptr, 0, 0) : -1;
    return count < 0 ? nullptr : PyLong_FromSsize_t(count);
}

/* (mask) */
FUNCTION(indices, 1) {
    MASK mask;
    npy_intp count = parse_mask(&mask, args[0]) ? count_selected(&mask) : -1;
    return count < 0 ? nullptr : (PyObject *)list_selected(&mask, count);
}

/* (mask) */
FUNCTION(store_booleans, 1) {
    MASK mask;
    return parse_mask(&mask, args[0]) ? (PyObject *)store_booleans(&mask) : nullptr;
}

/* (mask, bytes, bit offset) */
FUNCTION(store_bits, 3) {
    MASK mask;
    PyArrayObject *bytes = parse_mask(&mask, args[0]) ? check_writable(args[1], "bytes") : nullptr;
    Py_ssize_t offset = bytes ? PyLong_AsSsize_t(args[2]) : -1;
    if (PyErr_Occurred())
        return nullptr;
    if (offset < 0 || !PyArray_IS_C_CONTIGUOUS(bytes) ||
        ((size_t)offset + (size_t)mask.length + 7) / 8 > (size_t)PyArray_NBYTES(bytes))
        return raise_error(SIMDC_ECAPACITY);
    if (evaluate_mask(&mask, PyArray_DATA(bytes), (size_t)offset, SIMDC_BIT) < 0)
        return nullptr;
    Py_RETURN_NONE;
}

/* (array, name) */
FUNCTION(check_boolean, 2) {
    const char *name = PyUnicode_AsUTF8(args[1]);
    PyArrayObject *array = name ? check_array(args[0], name) : nullptr;
    return array && check_boolean(array, name) ? Py_NewRef(Py_None) : nullptr;
}

/* (mask, row count, name) */
FUNCTION(check_mask_length, 3) {
    MASK mask;
    const char *name = parse_mask(&mask, args[0]) ? PyUnicode_AsUTF8(args[2]) : nullptr;
    npy_intp row_count = name ? PyLong_AsSsize_t(args[1]) : -1;
    if (PyErr_Occurred() || !check_mask_shape(&mask, (struct shape){1, &row_count}, name))
        return nullptr;
    Py_RETURN_NONE;
}

/* The addresses of an array's first byte, and of the byte after its last. */
struct extent {
    intptr_t start, end;
};

static struct extent get_extent(PyArrayObject *array) {
    struct extent extent = {(intptr_t)PyArray_DATA(array), (intptr_t)PyArray_DATA(array)};
    for (int axis = 0; axis < PyArray_NDIM(array); axis++) {
        intptr_t bytes = PyArray_STRIDE(array, axis) * (PyArray_DIM(array, axis) - 1);
        *(bytes < 0 ? &extent.start : &extent.end) += bytes;
    }
    extent.end += PyArray_ITEMSIZE(array);
    return extent;
}

/* `object` is a link or one of its items. */
static bool intersects_extent(PyObject *object, struct extent extent) {
    if (PyArray_Check(object)) {
        struct extent own = get_extent((PyArrayObject *)object);
        return own.start < extent.end && extent.start < own.end;
    }
    for (Py_ssize_t i = 0; PyTuple_Check(object) && i < PyTuple_GET_SIZE(object); i++)
        if (intersects_extent(PyTuple_GET_ITEM(object, i), extent))
            return true;
    return false;
}

/* (link, out): whether the extent of an array in the link intersects that of `out` */
FUNCTION(may_read, 2) {
    PyArrayObject *out = check_array(args[1], "out");
    return out ? PyBool_FromLong(intersects_extent(args[0], get_extent(out))) : nullptr;
}

static bool is_compared_in(PyObject *number, PyArray_Descr *dtype) {
    if (!PyArray_IsScalar(number, Number))
        return is_weak_scalar(number, dtype);
    OWNED PyArray_Descr *own_dtype = PyArray_DescrFromScalar(number);
    return own_dtype && get_number_type(dtype) && PyArray_CanCastTo(own_dtype, dtype);
}

/* (values, number): the number as a scalar of their dtype, if NumPy would compare in that dtype and
 * the library can. Otherwise None. */
FUNCTION(convert_operand, 2) {
    PyArray_Descr *dtype =
        PyArray_CheckExact(args[0]) ? PyArray_DESCR((PyArrayObject *)args[0]) : nullptr;
    uint64_t value = 0;
    if (dtype && is_compared_in(args[1], dtype) && PyArray_Pack(dtype, &value, args[1]) >= 0)
        return PyArray_Scalar(&value, dtype, nullptr);
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_OverflowError))
        return nullptr;
    PyErr_Clear();
    Py_RETURN_NONE;
}

PyMethodDef mask_functions[] = {
    EXPORT(count),           EXPORT(indices),       EXPORT(store_booleans),
    EXPORT(store_bits),      EXPORT(check_boolean), EXPORT(check_mask_length),
    EXPORT(convert_operand), EXPORT(may_read),      {},
};
