#include "indices.h"

#include "arguments.h"
#include "results.h"

/* Takes over the reference to `array`, which may be nullptr. */
static bool set_array(struct indices *indices, PyArrayObject *array) {
    Py_XSETREF(indices->array, array);
    if (!array)
        return false;
    indices->count = count_elements(get_shape(array));
    indices->descriptor.data = PyArray_DATA(array);
    indices->descriptor.type = get_number_type(PyArray_DESCR(array));
    return true;
}

bool parse_indices(struct indices *indices, PyObject *object, uint32_t bounds, const char *name) {
    *indices = (struct indices){.name = name, .descriptor.bounds = bounds};
    if (!PyArray_CheckExact(object))
        return check_array(object, name);
    auto array = (PyArrayObject *)object;
    if (!PyArray_ISINTEGER(array)) {
        if (PyArray_SIZE(array))
            return PyErr_Format(PyExc_IndexError, "%s must be integers, not %S", name,
                                PyArray_DESCR(array));
        return set_array(indices, allocate_typed_array(NPY_INTP, get_shape(array)));
    }
    if (PyArray_ISNOTSWAPPED(array))
        return set_array(indices, pack_array(array));
    OWNED PyArray_Descr *native = PyArray_DescrFromType(PyArray_TYPE(array));
    return set_array(indices, convert_array(object, native, name));
}

bool parse_validity(struct mask *validity, PyObject *object, struct indices *indices) {
    validity->copies = nullptr;
    if (object == Py_None)
        return true;
    indices->descriptor.mask = validity->links;
    return parse_mask(validity, object) &&
           ((size_t)validity->length == indices->count || raise_error(SIMDC_EINVAL));
}

bool check_bounds(const struct indices *indices, size_t row_count) {
    struct call call = begin_call(indices->count * sizeof(npy_intp));
    int64_t position =
        simdc_find_bad_index(call.ctx, indices->count, row_count, &indices->descriptor);
    end_call(call);
    if (position < 0)
        return raise_error(position);
    if ((size_t)position == indices->count)
        return true;
    PyArrayObject *array = indices->array;
    OWNED PyObject *value =
        PyArray_GETITEM(array, PyArray_BYTES(array) + position * PyArray_ITEMSIZE(array));
    return value &&
           PyErr_Format(PyExc_IndexError,
                        "%s%s[%zu] is %S, which is out of bounds for a table of length %zu",
                        indices->name, PyArray_NDIM(array) == 1 ? "" : ".flat", (size_t)position,
                        value, row_count);
}

void *raise_index_error(const struct indices *indices, size_t row_count, int64_t status) {
    return status != SIMDC_ERANGE || check_bounds(indices, row_count) ? raise_error(status)
                                                                      : nullptr;
}

static int64_t resolve_index(int64_t index, bool is_signed, uint32_t bounds, int64_t row_count) {
    bool is_negative = is_signed && index < 0;
    if (bounds == SIMDC_FROM_END)
        return index + (is_negative ? row_count : 0);
    if ((uint64_t)index < (uint64_t)row_count)
        return index;
    if (bounds == SIMDC_CLAMP)
        return is_negative ? 0 : row_count - 1;
    return is_negative ? row_count - 1 - ~index % row_count
                       : (int64_t)((uint64_t)index % (uint64_t)row_count);
}

bool resolve_indices(struct indices *indices, size_t row_count, bool is_reversed) {
    if (!check_bounds(indices, row_count))
        return false;
    bool is_signed = PyArray_ISSIGNED(indices->array);
    OWNED PyArrayObject *wide = (PyArrayObject *)PyArray_FROM_OTF(
        (PyObject *)indices->array, is_signed ? NPY_INT64 : NPY_UINT64, NPY_ARRAY_CARRAY_RO);
    PyArrayObject *result = wide ? allocate_typed_array(NPY_INTP, get_shape(wide)) : nullptr;
    if (!result)
        return false;
    const int64_t *src = PyArray_DATA(wide);
    npy_intp *dst = PyArray_DATA(result);
    uint32_t bounds = indices->descriptor.bounds;
    /* An empty table passed the check, so every index is null. */
    uint64_t last = row_count ? row_count - 1 : 0;
    for (size_t i = 0, count = indices->count; i < count; i++) {
        auto index = (uint64_t)resolve_index(src[i], is_signed, bounds, (int64_t)last + 1);
        dst[i] = (npy_intp)(is_reversed ? last - index : index);
    }
    indices->descriptor.bounds = SIMDC_CHECK;
    return set_array(indices, result);
}

/* (indices, validity mask or None, mode, row count, name). A null index has an unspecified result.
 */
FUNCTION(resolve_indices, 5) {
    uint32_t bounds = parse_mode(args[2]);
    const char *name = bounds ? PyUnicode_AsUTF8(args[4]) : nullptr;
    size_t row_count = name ? PyLong_AsSize_t(args[3]) : 0;
    INDICES indices = {};
    if (PyErr_Occurred() || !parse_indices(&indices, args[0], bounds, name))
        return nullptr;
    MASK validity;
    if (!parse_validity(&validity, args[1], &indices) ||
        !resolve_indices(&indices, row_count, false))
        return nullptr;
    return Py_NewRef(indices.array);
}

/* (indices, name) */
FUNCTION(convert_indices, 2) {
    const char *name = PyUnicode_AsUTF8(args[1]);
    INDICES indices = {};
    return name && parse_indices(&indices, args[0], SIMDC_CHECK, name) ? Py_NewRef(indices.array)
                                                                       : nullptr;
}

PyMethodDef index_functions[] = {EXPORT(resolve_indices), EXPORT(convert_indices), {}};
