/* The Arrow type of chunks, as Python objects. */
#include "chunks.h"

static int32_t read_int32(const char **cursor) {
    int32_t value = 0;
    memcpy(&value, *cursor, sizeof value);
    *cursor += sizeof value;
    return value;
}

static PyObject *read_bytes(const char **cursor) {
    int32_t size = read_int32(cursor);
    if (size < 0)
        return PyErr_Format(PyExc_ValueError, "Arrow metadata has a string of size %d", size);
    *cursor += size;
    return PyBytes_FromStringAndSize(*cursor - size, size);
}

/* `metadata` is a count of pairs, and then a size and bytes for each key and value. */
static PyObject *parse_metadata(const char *metadata) {
    OWNED PyObject *pairs = PyDict_New();
    for (int32_t count = pairs && metadata ? read_int32(&metadata) : 0; count > 0; count--) {
        OWNED PyObject *key = read_bytes(&metadata);
        OWNED PyObject *value = key ? read_bytes(&metadata) : nullptr;
        if (!value || PyDict_SetItem(pairs, key, value) < 0)
            return nullptr;
    }
    return Py_XNewRef(pairs);
}

/* The names of a list's child and of a map's entries mean nothing, so they are left out. */
static PyObject *describe_schema(const struct ArrowSchema *schema, const char *name,
                                 bool is_map_entry) {
    if (Py_EnterRecursiveCall(" in an Arrow type"))
        return nullptr;
    bool has_fields = !is_map_entry && !strcmp(schema->format, "+s");
    bool is_map = !strcmp(schema->format, "+m");
    Py_ssize_t child_count = (Py_ssize_t)schema->n_children;
    PyObject *children = PyTuple_New(child_count + (schema->dictionary != nullptr));
    for (Py_ssize_t i = 0; children && i < PyTuple_GET_SIZE(children); i++) {
        const struct ArrowSchema *child =
            i < child_count ? schema->children[i] : schema->dictionary;
        PyObject *description = describe_schema(child, has_fields ? child->name : nullptr, is_map);
        PyTuple_SET_ITEM(children, i, description);
        if (!description)
            Py_CLEAR(children);
    }
    Py_LeaveRecursiveCall();
    if (!children)
        return nullptr;
    int64_t order_flag = is_map               ? ARROW_FLAG_MAP_KEYS_SORTED
                         : schema->dictionary ? ARROW_FLAG_DICTIONARY_ORDERED
                                              : 0;
    return Py_BuildValue("szONN", schema->format, name,
                         schema->flags & order_flag ? Py_True : Py_False,
                         parse_metadata(schema->metadata), children);
}

PyObject *describe_type(PyObject *self, PyObject *) {
    return describe_schema(&((struct chunks *)self)->schema, nullptr, false);
}
