/* Lets a baseline run its transpose on any strided job that is a stack of transposes. */
#pragma once

#include "job.h"

/* The output is dense along the rows and the source along the columns. Strides count elements. */
struct matrix_stack {
    ptrdiff_t count, rows, columns;
    ptrdiff_t dst_plane, src_plane, dst_column, src_row;
    ptrdiff_t dst_start, src_start;
};

/* Returns a `count` of 0 if the job is not a stack of transposes. */
static inline struct matrix_stack get_matrix_stack(const struct job *job) {
    const ptrdiff_t *shape = (const ptrdiff_t *)job->in[1];
    const ptrdiff_t *dst = (const ptrdiff_t *)job->in[2];
    const ptrdiff_t *src = dst + 3;
    ptrdiff_t size = (ptrdiff_t)job->size;
    size_t column_axis = src[1] == size || src[1] == -size;
    size_t stack_axis = 1 - column_axis;
    ptrdiff_t sign = src[column_axis] / size;
    ptrdiff_t last = sign < 0 ? shape[column_axis] - 1 : 0;
    struct matrix_stack stack = {dst[2] == size && sign * sign == 1 ? shape[stack_axis] : 0,
                                 shape[2],
                                 shape[column_axis],
                                 dst[stack_axis] / size,
                                 src[stack_axis] / size,
                                 sign * dst[column_axis] / size,
                                 src[2] / size,
                                 last * dst[column_axis] / size,
                                 -last};
    return stack;
}
