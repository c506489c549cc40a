/* Indices as arguments. */
#pragma once

#include "masks.h"

struct indices {
    const char *name;
    PyArrayObject *array; /* owned, C-contiguous and in native byte order */
    size_t count;
    simdc_index descriptor;
};

static inline void release_indices(struct indices *indices) {
    Py_XDECREF(indices->array);
}

#define INDICES [[gnu::cleanup(release_indices)]] struct indices

bool parse_indices(struct indices *indices, PyObject *object, uint32_t bounds, const char *name);

/* As parse_mask, for None or the mask of the indices that are not null. */
bool parse_validity(struct mask *validity, PyObject *object, struct indices *indices);

bool check_bounds(const struct indices *indices, size_t row_count);

/* As raise_error, but names the first index out of bounds if there is one. */
void *raise_index_error(const struct indices *indices, size_t row_count, int64_t status);

/* Checks the indices, and replaces them by a copy of dtype intp with values in 0..row_count-1.
 * With `is_reversed` they then count from the last row. */
bool resolve_indices(struct indices *indices, size_t row_count, bool is_reversed);
