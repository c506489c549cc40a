/* Plain C baselines. The element size, the ways, a pixel format or a short stride is a compile-time
 * constant, so that the compiler can vectorise. The inputs are as in cases.py. */
#include "matrix_stack.h"

#include <string.h>

#define ARRAYS uint8_t *restrict dst, const uint8_t *restrict src

/* Runs a loop with the size as a literal, and returns. */
#define DISPATCH_SIZE(loop, ...)                                                                   \
    switch (job->size) {                                                                           \
    case 1: loop(job->out[0], job->in[0], __VA_ARGS__, 1); return 0;                               \
    case 2: loop(job->out[0], job->in[0], __VA_ARGS__, 2); return 0;                               \
    case 3: loop(job->out[0], job->in[0], __VA_ARGS__, 3); return 0;                               \
    case 4: loop(job->out[0], job->in[0], __VA_ARGS__, 4); return 0;                               \
    case 8: loop(job->out[0], job->in[0], __VA_ARGS__, 8); return 0;                               \
    case 12: loop(job->out[0], job->in[0], __VA_ARGS__, 12); return 0;                             \
    case 16: loop(job->out[0], job->in[0], __VA_ARGS__, 16); return 0;                             \
    default: return -1;                                                                            \
    }

/* Typed, since the compiler does not vectorise memcpy. */
ALWAYS_INLINE void copy_element(ARRAYS, ptrdiff_t dst_index, ptrdiff_t src_index, size_t size) {
    switch (size) {
    case 1: dst[dst_index] = src[src_index]; break;
    case 2: ((uint16_t *)dst)[dst_index] = ((const uint16_t *)src)[src_index]; break;
    case 4: ((uint32_t *)dst)[dst_index] = ((const uint32_t *)src)[src_index]; break;
    case 8: ((uint64_t *)dst)[dst_index] = ((const uint64_t *)src)[src_index]; break;
    default: memcpy(dst + dst_index * (ptrdiff_t)size, src + src_index * (ptrdiff_t)size, size);
    }
}

ALWAYS_INLINE void shuffle(ARRAYS, const int32_t *pattern, ptrdiff_t dst_lanes, ptrdiff_t src_lanes,
                           ptrdiff_t groups, size_t size) {
    for (ptrdiff_t group = 0; group < groups; group++) {
        for (ptrdiff_t i = 0; i < dst_lanes; i++) {
            if (size == 1 && pattern[i] < 0)
                dst[group * dst_lanes + i] = 255;
            else
                copy_element(dst, src, group * dst_lanes + i, group * src_lanes + pattern[i], size);
        }
    }
}

IMPLEMENTATION(plain_shuffle){DISPATCH_SIZE(shuffle, job->in[1], (ptrdiff_t)job->arg[0],
                                            (ptrdiff_t)job->arg[1], (ptrdiff_t)job->arg[2])}

IMPLEMENTATION(plain_shuffle_fixed) {
    static const int32_t bgra[] = {2, 1, 0, 3};
    static const int32_t opaque_bgr[] = {2, 1, 0, -1};
    ptrdiff_t groups = (ptrdiff_t)job->arg[2];
    switch (job->arg[3]) {
    case 1: DISPATCH_SIZE(shuffle, opaque_bgr, 4, 3, groups)
    case 2: DISPATCH_SIZE(shuffle, bgra, 4, 4, groups)
    case 3: DISPATCH_SIZE(shuffle, bgra, 3, 4, groups)
    case 4: DISPATCH_SIZE(shuffle, bgra, 3, 3, groups)
    default: return -1;
    }
}

ALWAYS_INLINE void copy_planes(ARRAYS, const struct job *job, bool is_deinterleave, ptrdiff_t ways,
                               size_t size) {
    ptrdiff_t pitch = (ptrdiff_t)(job->arg[1] / size);
    ptrdiff_t rows = (ptrdiff_t)job->n / ways;
    INDEPENDENT_ITERATIONS
    for (ptrdiff_t row = 0; row < rows; row++) {
        for (ptrdiff_t i = 0; i < ways; i++) {
            ptrdiff_t planar_index = i * pitch + row;
            ptrdiff_t interleaved_index = row * ways + i;
            copy_element(dst, src, is_deinterleave ? planar_index : interleaved_index,
                         is_deinterleave ? interleaved_index : planar_index, size);
        }
    }
}

ALWAYS_INLINE int64_t dispatch_ways(const struct job *job, bool is_deinterleave) {
    switch (job->arg[0]) {
    case 2: DISPATCH_SIZE(copy_planes, job, is_deinterleave, 2)
    case 3: DISPATCH_SIZE(copy_planes, job, is_deinterleave, 3)
    case 4: DISPATCH_SIZE(copy_planes, job, is_deinterleave, 4)
    case 6: DISPATCH_SIZE(copy_planes, job, is_deinterleave, 6)
    case 8: DISPATCH_SIZE(copy_planes, job, is_deinterleave, 8)
    default: DISPATCH_SIZE(copy_planes, job, is_deinterleave, (ptrdiff_t)job->arg[0])
    }
}

IMPLEMENTATION(plain_deinterleave) {
    return dispatch_ways(job, true);
}

IMPLEMENTATION(plain_interleave) {
    return dispatch_ways(job, false);
}

ALWAYS_INLINE void reverse(ARRAYS, ptrdiff_t n, size_t size) {
    for (ptrdiff_t i = 0; i < n; i++)
        copy_element(dst, src, i, n - 1 - i, size);
}

IMPLEMENTATION(plain_reverse){DISPATCH_SIZE(reverse, (ptrdiff_t)job->n)}

/* In square tiles. */
ALWAYS_INLINE void transpose(ARRAYS, struct matrix_stack p, ptrdiff_t tile, size_t size) {
    for (ptrdiff_t plane = 0; plane < p.count; plane++) {
        ptrdiff_t dst_index = p.dst_start + plane * p.dst_plane;
        ptrdiff_t src_index = p.src_start + plane * p.src_plane;
        for (ptrdiff_t left = 0; left < p.columns; left += tile)
            for (ptrdiff_t top = 0; top < p.rows; top += tile)
                for (ptrdiff_t x = left; x < left + tile && x < p.columns; x++)
                    for (ptrdiff_t y = top; y < (top + tile < p.rows ? top + tile : p.rows); y++)
                        copy_element(dst, src, dst_index + x * p.dst_column + y,
                                     src_index + y * p.src_row + x, size);
    }
}

IMPLEMENTATION(plain_transpose){DISPATCH_SIZE(transpose, get_matrix_stack(job), 64)}

IMPLEMENTATION(plain_transpose_small){DISPATCH_SIZE(transpose, get_matrix_stack(job), 16)}

ALWAYS_INLINE void transpose_4x4(ARRAYS, ptrdiff_t count, size_t size) {
    for (ptrdiff_t first = 0; first < 16 * count; first += 16) {
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < 16; i++)
            copy_element(dst, src, first + i, first + i % 4 * 4 + i / 4, size);
    }
}

IMPLEMENTATION(plain_strided_small) {
    struct matrix_stack p = get_matrix_stack(job);
    if (p.count && p.rows == 4 && p.columns == 4 && p.dst_plane == 16 && p.src_plane == 16)
        DISPATCH_SIZE(transpose_4x4, p.count)
    return p.count ? plain_transpose_small(job) : -1;
}

/* Three loops, the innermost with the given length and strides in elements. */
ALWAYS_INLINE void strided(ARRAYS, const struct job *job, ptrdiff_t n, ptrdiff_t dst_stride,
                           ptrdiff_t src_stride, size_t size) {
    const size_t *shape = job->in[1];
    const ptrdiff_t *strides = job->in[2];
    ptrdiff_t rows = (ptrdiff_t)shape[1];
    ptrdiff_t dst_row = strides[1];
    ptrdiff_t src_row = strides[4];
    ptrdiff_t planes = (ptrdiff_t)shape[0];
    ptrdiff_t dst_plane = strides[0];
    ptrdiff_t src_plane = strides[3];
    for (ptrdiff_t plane = 0; plane < planes; plane++)
        for (ptrdiff_t row = 0; row < rows; row++)
            for (ptrdiff_t i = 0; i < n; i++)
                copy_element(dst + plane * dst_plane + row * dst_row,
                             src + plane * src_plane + row * src_row, i * dst_stride,
                             i * src_stride, size);
}

IMPLEMENTATION(plain_strided) {
    const ptrdiff_t *strides = job->in[2];
    ptrdiff_t n = (ptrdiff_t)((const size_t *)job->in[1])[2];
    ptrdiff_t dst_stride = strides[2] / (ptrdiff_t)job->size;
    ptrdiff_t src_stride = strides[5] / (ptrdiff_t)job->size;
    if (dst_stride == 1 && src_stride == 1 && n == 3)
        DISPATCH_SIZE(strided, job, 3, 1, 1)
    if (dst_stride == 1 && src_stride == 1)
        DISPATCH_SIZE(strided, job, n, 1, 1)
    if (dst_stride == 1 && src_stride == 2)
        DISPATCH_SIZE(strided, job, n, 1, 2)
    if (dst_stride == 2 && src_stride == 1)
        DISPATCH_SIZE(strided, job, n, 2, 1)
    DISPATCH_SIZE(strided, job, n, dst_stride, src_stride)
}
