/* Random Arrow types and arrays, and the oracle that reads them. */
#pragma once

#include "support/harness.h"

#include <simdcompact_arrow.h>

enum shape { NULLS, BOOLEANS, FIXED, STRINGS, VIEWS, LISTS, FIXED_LISTS, FIELDS };

static constexpr size_t MAX_FIELDS = 3;

/* A schema, and what the oracle knows about it without reading its format. */
struct type {
    struct ArrowSchema schema;
    enum shape shape;
    size_t size;
    struct ArrowSchema *children[MAX_FIELDS];
};

static inline const struct type *get_type(const struct ArrowSchema *schema) {
    return (const struct type *)schema;
}

struct type *create_type(const char *format, enum shape shape, size_t size);
struct type *draw_arrow_type(void);

/* It has any offset, and unspecified values wherever the format allows that. */
struct ArrowArray *draw_array(const struct type *type, size_t length);

/* Its buffers are NULL. */
struct ArrowArray *create_array(size_t length, size_t buffers, size_t children);

/* The release callback of samples, which fails the test. */
void reject_array_release(struct ArrowArray *array);

/* Overwrites every sample's buffers, as their release might. */
void clobber_samples(void);

/* Frees the samples of the previous round. */
void free_samples(void);

/* A hash of a row's value, which does not depend on how it is stored. */
uint64_t hash_value(const struct type *type, const struct ArrowArray *array, size_t row);
static constexpr uint64_t NULL_HASH = 0;

/* Checks that a result keeps the rules of the format, and the header's promises. */
void assert_well_formed(const struct type *type, const struct ArrowArray *array);
