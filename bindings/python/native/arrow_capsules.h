/* Capsules of Arrow's PyCapsule interface. */
#pragma once

#include "native.h"

#include <simdcompact_arrow.h>

/* Arrow's specification fixes this definition. */
struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};

/* Each moves the struct into a new capsule, or releases it on failure. */
PyObject *wrap_arrow_schema(struct ArrowSchema *schema);
PyObject *wrap_arrow_array(struct ArrowArray *array);
