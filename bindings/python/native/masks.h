/* Masks as arguments. One is a boolean array, or a link: (data, test, operand, also, otherwise).
 * A link's data is an array, or a bitmap: (bytes, bit offset, length). */
#pragma once

#include "arrays.h"

struct mask {
    struct shape shape;
    npy_intp length;  /* of all axes together */
    PyObject *copies; /* a list of the arrays that had to be packed, or nullptr */
    size_t link_count;
    simdc_mask links[SIMDC_MAX_LINKS];
    uint64_t scalars[SIMDC_MAX_LINKS];
    uint8_t bitmap[8192];
};

static inline void release_mask(struct mask *mask) {
    Py_CLEAR(mask->copies);
}

/* Call parse_mask on it before anything that can leave its scope. */
#define MASK [[gnu::cleanup(release_mask)]] struct mask

/* `object` must outlive `mask`. */
bool parse_mask(struct mask *mask, PyObject *object);

/* Checks that the mask has an element for each row of the argument `name`. */
bool check_mask_shape(const struct mask *mask, struct shape shape, const char *name);

/* Returns -1 with an exception set on failure. A short mask is replaced by its bitmap, so that the
 * call that follows does not evaluate it again. */
npy_intp count_selected(struct mask *mask);

/* The flat indices of the `selected_count` selected elements. */
PyArrayObject *list_selected(const struct mask *mask, npy_intp selected_count);

/* A boolean array of the mask's shape. */
PyArrayObject *store_booleans(const struct mask *mask);
