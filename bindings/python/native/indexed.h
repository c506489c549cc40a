/* Gather and scatter on a table with any strides. */
#pragma once

#include "indices.h"

/* `out` may be None. Both may replace the array of `indices`. */
PyObject *gather_rows(PyArrayObject *table, struct indices *indices, PyObject *out);

struct op;

/* `values` is C-contiguous, and holds one row or a row for each index. Without an `op` it has the
 * table's dtype. No other row of the table is written. */
bool scatter_rows(PyArrayObject *table, struct indices *indices, PyArrayObject *values,
                  const struct op *op);
