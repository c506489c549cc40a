/* Chunks: any Arrow data, as a schema and a list of arrays. It does not change once it is built. */
#pragma once

#include "native.h"

#include <simdcompact_arrow.h>

struct chunks {
    PyObject ob_base;
    struct ArrowSchema schema;
    size_t count;
    struct ArrowArray *arrays;
    /* 0, or why an array could not be adopted. Such an array must not be shared. */
    int64_t adoption_error;
};

extern PyTypeObject chunks_type;

/* The pool, and permission to borrow from adopted arrays. */
extern const simdc_arrow_memory arrow_memory;

/* Returns Chunks with no arrays yet, which can hold `capacity`, or raises. Its schema is a copy of
 * `schema`, or released if that is nullptr. */
struct chunks *create_chunks(const struct ArrowSchema *schema, size_t capacity);

size_t count_rows(const struct chunks *chunks);

/* Chunks.copy_buffers(format, length, validity bitmap or None, data): one chunk of numbers or
 * booleans, copied from NumPy arrays */
PyObject *copy_buffers(PyObject *unused, PyObject *args);

/* view_buffers(dtype): for each chunk of numbers or booleans, its data, and its validity or None */
PyObject *view_buffers(PyObject *self, PyObject *dtype);

/* describe_type(): (format, name of a struct's field, whether it is ordered, metadata, the same for
 * each child and then for the dictionary) */
PyObject *describe_type(PyObject *self, PyObject *unused);

/* concatenate(*others), which have the same type. A field is nullable if it is in any of them. */
PyObject *concatenate_chunks(PyObject *self, PyObject *const *others, Py_ssize_t count);

/* list_dictionary_columns(): the indices of the children that have a dictionary */
PyObject *list_dictionary_columns(PyObject *self, PyObject *);

/* split_columns(): Chunks for each column of a result of record batches */
PyObject *split_columns(PyObject *self, PyObject *);

/* split_dictionaries(): Chunks whose dictionaries are empty, so that their indices are invalid
 * until those are attached again, and Chunks of the dictionaries */
PyObject *split_dictionaries(PyObject *self, PyObject *);

/* filter(mask) */
PyObject *filter_chunks(PyObject *self, PyObject *argument);

/* take(indices, mode, their validity mask or None) */
PyObject *take_chunks(PyObject *self, PyObject *const *args, Py_ssize_t count);

/* Chunks(schema capsule, list of array capsules). It consumes the capsules. */
struct chunks *import_arrays(PyObject *schema_capsule, PyObject *array_capsules);

/* Each returns a capsule, or for arrays a list of them. */
PyObject *export_schema(PyObject *self, PyObject *);
PyObject *export_arrays(PyObject *self, PyObject *);
PyObject *export_stream(PyObject *self, PyObject *);
