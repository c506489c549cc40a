/* Where a call writes: a new array, the caller's `out`, or a staging array that is then copied to
 * an `out` that the library cannot write directly.
 *
 *     OUTPUT output = {};
 *     if (!init_output(&output, ...))
 *         return nullptr;
 *     do
 *         status = simdc_...(..., PyArray_DATA(output.array), ...);
 *     while (stage_after_overlap(&output, status));
 *     return finish_output(&output, status);
 */
#pragma once

#include "arrays.h"

struct output {
    PyArrayObject *array; /* owned, and C-contiguous */
    PyArrayObject *out;   /* borrowed, or nullptr */
};

static inline void release_output(struct output *output) {
    Py_XDECREF(output->array);
}

#define OUTPUT [[gnu::cleanup(release_output)]] struct output

/* Checks that `out` can take a result of this dtype and shape. */
PyArrayObject *check_out(PyObject *out, PyArray_Descr *dtype, struct shape shape,
                         NPY_CASTING casting);

/* Whether the library can write elements of `dtype` to `out`. */
bool is_directly_writable(PyArrayObject *out, PyArray_Descr *dtype);

/* `out` may be None. */
bool init_output(struct output *output, PyObject *out, PyArray_Descr *dtype, struct shape shape,
                 NPY_CASTING casting);

/* Returns whether the call has to be repeated, because `out` overlaps an input. */
bool stage_after_overlap(struct output *output, int64_t status);

/* Returns a new reference to the result. */
PyObject *finish_output(const struct output *output, int64_t status);
