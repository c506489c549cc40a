/* The parts of chunks, for an adapter that imports them into its host one by one. */
#include "arrow/chunks.h"
#include "chunks.h"

PyObject *list_dictionary_columns(PyObject *self, PyObject *) {
    const struct ArrowSchema *schema = &((struct chunks *)self)->schema;
    OWNED PyObject *columns = PyList_New(0);
    for (int64_t i = 0; columns && i < schema->n_children; i++) {
        if (!schema->children[i]->dictionary)
            continue;
        OWNED PyObject *column = PyLong_FromLongLong(i);
        if (!column || PyList_Append(columns, column) < 0)
            return nullptr;
    }
    return Py_XNewRef(columns);
}

PyObject *split_columns(PyObject *self, PyObject *) {
    const struct chunks *table = (struct chunks *)self;
    if (table->adoption_error)
        return raise_error(table->adoption_error);
    OWNED PyObject *columns = PyList_New((Py_ssize_t)table->schema.n_children);
    for (Py_ssize_t i = 0; columns && i < PyList_GET_SIZE(columns); i++) {
        struct chunks *column = create_chunks(table->schema.children[i], table->count);
        if (!column)
            return nullptr;
        PyList_SET_ITEM(columns, i, column);
        for (; column->count < table->count; column->count++)
            if (simdc_arrow_share(&column->arrays[column->count],
                                  table->arrays[column->count].children[i], &arrow_memory) < 0)
                return PyErr_NoMemory();
    }
    return Py_XNewRef(columns);
}

PyObject *split_dictionaries(PyObject *self, PyObject *) {
    const struct ArrowSchema *schema = ((struct chunks *)self)->schema.dictionary;
    if (!schema)
        return raise_error(SIMDC_EINVAL);
    OWNED struct chunks *indices = (struct chunks *)concatenate_chunks(self, nullptr, 0);
    OWNED struct chunks *dictionaries = indices ? create_chunks(schema, indices->count) : nullptr;
    if (!dictionaries)
        return nullptr;
    for (size_t i = 0; i < indices->count; i++) {
        struct ArrowArray *dictionary = indices->arrays[i].dictionary;
        dictionaries->arrays[dictionaries->count++] = *dictionary;
        dictionary->release = nullptr;
        if (simdc_arrow_take_chunks(nullptr, dictionary, 0, schema, nullptr, 0,
                                    &(simdc_index){.type = SIMDC_U8}, &arrow_memory) < 0)
            return PyErr_NoMemory();
    }
    return PyTuple_Pack(2, indices, dictionaries);
}
