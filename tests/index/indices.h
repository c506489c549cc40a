/* Random indices of every kind, and the oracle that resolves them to table elements. */
#pragma once

#include "support/masks.h"

#define UNUSED_INDEX SIZE_MAX

struct index_fixture {
    simdc_index index;
    const size_t *slots;  /* for each index, its table element or UNUSED_INDEX */
    size_t first_invalid; /* position of the first invalid index, or `n` */
};

/* A length that is biased towards the size limits of in-register tables. */
size_t draw_table_length(size_t size);

uint32_t draw_integer_type(void);

/* Also randomizes the tuning of `ctx`, so that small tables take the paths of large ones and of
 * other CPUs. */
struct index_fixture generate_index(size_t n, size_t length);

/* Sometimes sets `index->table_stride`. Returns the effective stride in bytes. */
size_t draw_table_stride(simdc_index *index, size_t size);

static inline size_t get_table_bytes(size_t length, size_t size, size_t stride) {
    return length ? (length - 1) * stride + size : 0;
}
