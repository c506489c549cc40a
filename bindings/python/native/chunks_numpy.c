/* Chunks of numbers and booleans, to and from NumPy arrays. */
#include "chunks.h"
#include "results.h"

/* A read-only array over a buffer, which keeps `owner` alive. */
static PyObject *view_elements(PyObject *owner, const void *buffer, int64_t first, int64_t count,
                               int type_number) {
    static const uint64_t no_elements;
    PyArray_Descr *dtype = PyArray_DescrFromType(type_number);
    const char *data =
        count ? (const char *)buffer + first * PyDataType_ELSIZE(dtype) : (char *)&no_elements;
    PyObject *array = PyArray_NewFromDescr(&PyArray_Type, dtype, 1, &(npy_intp){(npy_intp)count},
                                           nullptr, (void *)data, 0, nullptr);
    if (array && PyArray_SetBaseObject((PyArrayObject *)array, Py_NewRef(owner)))
        Py_CLEAR(array);
    return array;
}

/* Returns (bytes, bit offset, length). */
static PyObject *view_bitmap(PyObject *owner, const struct ArrowArray *array, size_t buffer) {
    int64_t byte_count = array->length ? (array->offset + array->length + 7) / 8 : 0;
    return Py_BuildValue("NLL",
                         view_elements(owner, array->buffers[buffer], 0, byte_count, NPY_UINT8),
                         (long long)array->offset, (long long)array->length);
}

static PyObject *view_chunk(PyObject *owner, const struct ArrowArray *array, int type_number) {
    if (array->n_buffers != 2 || array->offset < 0 || (array->length && !array->buffers[1]))
        return raise_error(SIMDC_EINVAL);
    OWNED PyObject *data =
        type_number == NPY_BOOL
            ? view_bitmap(owner, array, 1)
            : view_elements(owner, array->buffers[1], array->offset, array->length, type_number);
    if (!data)
        return nullptr;
    bool has_validity = array->null_count && array->buffers[0];
    return Py_BuildValue("ON", data,
                         has_validity ? view_bitmap(owner, array, 0) : Py_NewRef(Py_None));
}

PyObject *view_buffers(PyObject *self, PyObject *dtype) {
    if (!PyArray_DescrCheck(dtype))
        return raise_error(SIMDC_EINVAL);
    const struct chunks *chunks = (struct chunks *)self;
    OWNED PyObject *views = PyList_New((Py_ssize_t)chunks->count);
    for (size_t i = 0; views && i < chunks->count; i++) {
        PyObject *view = view_chunk(self, &chunks->arrays[i], ((PyArray_Descr *)dtype)->type_num);
        if (!view)
            return nullptr;
        PyList_SET_ITEM(views, (Py_ssize_t)i, view);
    }
    return Py_XNewRef(views);
}

static void mark_schema_released(struct ArrowSchema *schema) {
    schema->release = nullptr;
}

static void mark_array_released(struct ArrowArray *array) {
    array->release = nullptr;
}

/* Returns the format as a static string, or nullptr if it is not of numbers or booleans. */
static const char *find_format(int letter) {
    static const char formats[][2] = {"b", "c", "C", "s", "S", "i", "I", "l", "L", "e", "f", "g"};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(formats); i++)
        if (formats[i][0] == letter)
            return formats[i];
    return nullptr;
}

PyObject *copy_buffers(PyObject *, PyObject *args) {
    int letter = 0;
    Py_ssize_t length = 0;
    PyObject *validity = nullptr;
    PyArrayObject *data = nullptr;
    if (!PyArg_ParseTuple(args, "CnOO!", &letter, &length, &validity, &PyArray_Type, &data))
        return nullptr;
    const char *format = find_format(letter);
    if (!format || (validity != Py_None && !PyArray_Check(validity)))
        return raise_error(SIMDC_EINVAL);
    struct chunks *result = create_chunks(nullptr, 1);
    if (!result)
        return nullptr;
    result->schema = (struct ArrowSchema){format, "", .flags = ARROW_FLAG_NULLABLE,
                                          .release = mark_schema_released};
    const void *buffers[] = {
        validity == Py_None ? nullptr : PyArray_DATA((PyArrayObject *)validity),
        PyArray_DATA(data),
    };
    struct ArrowArray array = {length, .null_count = buffers[0] ? -1 : 0, .n_buffers = 2,
                               .buffers = buffers, .release = mark_array_released};
    result->count = 1;
    return check_status(result, simdc_arrow_filter_by(nullptr, result->arrays, &result->schema,
                                                      &array, nullptr, &arrow_memory));
}
