#include "chunks.h"

#include "arrow/chunks.h"
#include "arrow_schema.h"
#include "pool.h"
#include "results.h"

/* Adopted arrays count their own references. */
static void ignore_owner(void *) {}

const simdc_arrow_memory arrow_memory = {.allocate = pool_allocate,
                                         .deallocate = pool_free,
                                         .retain = ignore_owner,
                                         .release = ignore_owner};

static void free_chunks(PyObject *self) {
    struct chunks *chunks = (struct chunks *)self;
    if (chunks->schema.release)
        chunks->schema.release(&chunks->schema);
    for (size_t i = 0; i < chunks->count; i++)
        if (chunks->arrays[i].release)
            chunks->arrays[i].release(&chunks->arrays[i]);
    PyMem_Free(chunks->arrays);
    PyObject_Free(self);
}

struct chunks *create_chunks(const struct ArrowSchema *schema, size_t capacity) {
    struct chunks *chunks = (struct chunks *)PyType_GenericAlloc(&chunks_type, 0);
    if (!chunks)
        return nullptr;
    chunks->arrays = PyMem_Calloc(capacity, sizeof *chunks->arrays);
    if (chunks->arrays && (!schema || copy_schema(&chunks->schema, schema)))
        return chunks;
    Py_DECREF(chunks);
    return (struct chunks *)PyErr_NoMemory();
}

static PyObject *import_chunks(PyTypeObject *, PyObject *args, PyObject *) {
    PyObject *capsule = nullptr;
    PyObject *arrays = nullptr;
    if (!PyArg_ParseTuple(args, "OO!", &capsule, &PyList_Type, &arrays))
        return nullptr;
    struct chunks *chunks = import_arrays(capsule, arrays);
    /* The call that uses an invalid array reports it, with the name of its argument. */
    for (size_t i = 0; chunks && !chunks->adoption_error && i < chunks->count; i++)
        chunks->adoption_error =
            simdc_arrow_adopt(&chunks->arrays[i], &chunks->schema, &arrow_memory);
    if (!chunks || chunks->adoption_error != SIMDC_ENOMEM)
        return (PyObject *)chunks;
    Py_DECREF(chunks);
    return PyErr_NoMemory();
}

size_t count_rows(const struct chunks *chunks) {
    size_t row_count = 0;
    for (size_t i = 0; i < chunks->count; i++)
        row_count += (size_t)chunks->arrays[i].length;
    return row_count;
}

static Py_ssize_t get_length(PyObject *self) {
    return (Py_ssize_t)count_rows((struct chunks *)self);
}

static int64_t append_chunks(struct chunks *dst, const struct chunks *src) {
    int64_t status = src->adoption_error;
    for (size_t i = 0; status >= 0 && i < src->count; i++)
        status = simdc_arrow_share(&dst->arrays[dst->count++], &src->arrays[i], &arrow_memory);
    merge_nullability(&dst->schema, &src->schema);
    return status;
}

PyObject *concatenate_chunks(PyObject *self, PyObject *const *others, Py_ssize_t count) {
    const struct chunks *first = (struct chunks *)self;
    size_t capacity = first->count;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!Py_IS_TYPE(others[i], &chunks_type))
            return PyErr_Format(PyExc_TypeError, "others[%zd] must be Chunks", i);
        capacity += ((struct chunks *)others[i])->count;
    }
    struct chunks *result = create_chunks(&first->schema, capacity);
    if (!result)
        return nullptr;
    int64_t status = append_chunks(result, first);
    for (Py_ssize_t i = 0; status >= 0 && i < count; i++)
        status = append_chunks(result, (struct chunks *)others[i]);
    return check_status(result, status);
}

static PyObject *count_chunks(PyObject *self, PyObject *) {
    return PyLong_FromSize_t(((struct chunks *)self)->count);
}

static PyMethodDef methods[] = {
    {"copy_buffers", copy_buffers, METH_VARARGS | METH_STATIC, nullptr},
    {"view_buffers", view_buffers, METH_O, nullptr},
    {"describe_type", describe_type, METH_NOARGS, nullptr},
    {"count_chunks", count_chunks, METH_NOARGS, nullptr},
    {"concatenate", (PyCFunction)(void (*)(void))concatenate_chunks, METH_FASTCALL, nullptr},
    {"filter", filter_chunks, METH_O, nullptr},
    {"take", (PyCFunction)(void (*)(void))take_chunks, METH_FASTCALL, nullptr},
    {"list_dictionary_columns", list_dictionary_columns, METH_NOARGS, nullptr},
    {"split_columns", split_columns, METH_NOARGS, nullptr},
    {"split_dictionaries", split_dictionaries, METH_NOARGS, nullptr},
    {"export_schema", export_schema, METH_NOARGS, nullptr},
    {"export_arrays", export_arrays, METH_NOARGS, nullptr},
    {"export_stream", export_stream, METH_NOARGS, nullptr},
    {nullptr},
};

static PySequenceMethods sequence = {.sq_length = get_length};

PyTypeObject chunks_type = {
    .ob_base = {PyObject_HEAD_INIT(nullptr) 0},
    .tp_name = "simdcompact._native.Chunks",
    .tp_basicsize = sizeof(struct chunks),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = import_chunks,
    .tp_dealloc = free_chunks,
    .tp_as_sequence = &sequence,
    .tp_methods = methods,
};
