/* Arguments that are not arrays. */
#pragma once

#include "native.h"

/* As operator.index. */
PyObject *parse_integer(PyObject *object, const char *name);

/* Returns the library's bounds constant for the argument `mode`, or 0 with an exception set. */
uint32_t parse_mode(PyObject *object);

struct op {
    const char *name;
    uint32_t constant;
    const char *ufunc_name;
};

const struct op *parse_op(PyObject *object, bool allows_sub);

/* Whether the library computes `op` in `type`, which may be 0. */
bool supports_op(const struct op *op, uint32_t type);

/* Arithmetic between these two reports floating-point exceptions as np.errstate says. */
void begin_arithmetic(const struct op *op, uint32_t type);
bool end_arithmetic(const struct op *op, uint32_t type);
