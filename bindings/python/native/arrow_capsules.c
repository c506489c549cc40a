/* Arrow's PyCapsule interface, in both directions. Consumers release on any thread, maybe while
 * another waits for them with the GIL, so no callback touches Python. */
#include "arrow_capsules.h"

#include "arrow/chunks.h"
#include "arrow_schema.h"
#include "chunks.h"

#include <errno.h>

static const char schema_name[] = "arrow_schema";
static const char array_name[] = "arrow_array";
static const char stream_name[] = "arrow_array_stream";

static bool check_unconsumed(bool has_release) {
    if (!has_release)
        PyErr_SetString(PyExc_ValueError, "the Arrow data has already been consumed");
    return has_release;
}

struct chunks *import_arrays(PyObject *schema_capsule, PyObject *array_capsules) {
    struct ArrowSchema *schema = PyCapsule_GetPointer(schema_capsule, schema_name);
    Py_ssize_t count = PyList_GET_SIZE(array_capsules);
    struct chunks *chunks = schema && check_unconsumed(schema->release)
                                ? create_chunks(nullptr, (size_t)count)
                                : nullptr;
    if (!chunks)
        return nullptr;
    chunks->schema = *schema;
    schema->release = nullptr;
    for (Py_ssize_t i = 0; i < count; i++) {
        struct ArrowArray *array =
            PyCapsule_GetPointer(PyList_GET_ITEM(array_capsules, i), array_name);
        if (!array || !check_unconsumed(array->release)) {
            Py_DECREF(chunks);
            return nullptr;
        }
        chunks->arrays[chunks->count++] = *array;
        array->release = nullptr;
    }
    return chunks;
}

static void destroy_capsule(PyObject *capsule) {
    const char *name = PyCapsule_GetName(capsule);
    void *pointer = PyCapsule_GetPointer(capsule, name);
    struct ArrowSchema *schema = pointer;
    struct ArrowArray *array = pointer;
    struct ArrowArrayStream *stream = pointer;
    if (name == schema_name && schema->release)
        schema->release(schema);
    else if (name == array_name && array->release)
        array->release(array);
    else if (name == stream_name && stream->release)
        stream->release(stream);
    free(pointer);
}

/* Creates a capsule around a struct of zeros, which counts as released, and returns the struct. */
static void *create_capsule(PyObject **capsule, const char *name, size_t bytes) {
    void *pointer = calloc(1, bytes);
    *capsule = pointer ? PyCapsule_New(pointer, name, destroy_capsule) : PyErr_NoMemory();
    if (*capsule)
        return pointer;
    free(pointer);
    return nullptr;
}

PyObject *wrap_arrow_schema(struct ArrowSchema *schema) {
    PyObject *capsule = nullptr;
    struct ArrowSchema *moved = create_capsule(&capsule, schema_name, sizeof *moved);
    if (moved)
        *moved = *schema;
    else
        schema->release(schema);
    return capsule;
}

PyObject *wrap_arrow_array(struct ArrowArray *array) {
    PyObject *capsule = nullptr;
    struct ArrowArray *moved = create_capsule(&capsule, array_name, sizeof *moved);
    if (moved)
        *moved = *array;
    else
        array->release(array);
    return capsule;
}

PyObject *export_schema(PyObject *self, PyObject *) {
    struct ArrowSchema schema;
    return copy_schema(&schema, &((struct chunks *)self)->schema) ? wrap_arrow_schema(&schema)
                                                                  : PyErr_NoMemory();
}

/* The arrays to hand to a consumer, and the schema if that reads them as a stream. */
struct exported_data {
    struct ArrowSchema schema;
    size_t next, count;
    struct ArrowArray arrays[];
};

static void free_export(struct exported_data *data) {
    if (data->schema.release)
        data->schema.release(&data->schema);
    for (size_t i = data->next; i < data->count; i++)
        if (data->arrays[i].release)
            data->arrays[i].release(&data->arrays[i]);
    free(data);
}

/* A host's dictionary may keep an earlier result alive, so a loop that passed it on would keep them
 * all. Nothing in a dictionary can record that, as empty buffers do for views, so it is copied. */
static struct exported_data *create_export(const struct chunks *chunks) {
    struct exported_data *data = calloc(1, sizeof *data + chunks->count * sizeof *data->arrays);
    if (!data)
        return (struct exported_data *)PyErr_NoMemory();
    int64_t status = chunks->adoption_error;
    for (; status >= 0 && data->count < chunks->count; data->count++)
        status = simdc_arrow_share(&data->arrays[data->count], &chunks->arrays[data->count],
                                   &arrow_memory);
    if (status >= 0 && data->count)
        status = simdc_arrow_copy_external_dictionaries(data->arrays, data->count, &chunks->schema,
                                                        &arrow_memory);
    if (status >= 0)
        return data;
    free_export(data);
    return raise_error(status);
}

PyObject *export_arrays(PyObject *self, PyObject *) {
    struct exported_data *data = create_export((struct chunks *)self);
    if (!data)
        return nullptr;
    PyObject *list = PyList_New((Py_ssize_t)data->count);
    for (Py_ssize_t i = 0; list && i < PyList_GET_SIZE(list); i++) {
        PyObject *capsule = wrap_arrow_array(&data->arrays[data->next++]);
        PyList_SET_ITEM(list, i, capsule);
        if (!capsule)
            Py_CLEAR(list);
    }
    free_export(data);
    return list;
}

static int get_stream_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    return copy_schema(out, &((struct exported_data *)stream->private_data)->schema) ? 0 : ENOMEM;
}

static int get_next_array(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    struct exported_data *data = stream->private_data;
    *out = data->next < data->count ? data->arrays[data->next++] : (struct ArrowArray){};
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *) {
    return "out of memory";
}

static void release_stream(struct ArrowArrayStream *stream) {
    free_export(stream->private_data);
    stream->release = nullptr;
}

PyObject *export_stream(PyObject *self, PyObject *) {
    const struct chunks *chunks = (struct chunks *)self;
    PyObject *capsule = nullptr;
    struct ArrowArrayStream *stream = create_capsule(&capsule, stream_name, sizeof *stream);
    struct exported_data *data = stream ? create_export(chunks) : nullptr;
    if (data) {
        *stream = (struct ArrowArrayStream){get_stream_schema, get_next_array, get_last_error,
                                            release_stream, data};
        if (copy_schema(&data->schema, &chunks->schema))
            return capsule;
        PyErr_NoMemory();
    }
    Py_XDECREF(capsule);
    return nullptr;
}
