/* The pool under NumPy's settings. These need the GIL, and raise when they fail. */
#pragma once

#include "native.h"

[[nodiscard]] bool init_pool(void);

/* Applies NumPy's huge-page setting, which a program may change at any time. */
[[nodiscard]] bool update_pool_settings(void);

/* A new array that owns its memory. That is from the pool if it is large, unless the program has
 * installed a memory handler of its own. */
PyObject *allocate_pooled_array(PyArray_Descr *dtype, int ndim, const npy_intp *shape);
