/* Plain C baselines for file formats, audio and images. Every format is a compile-time constant. */
#include "arguments.h"

#include <string.h>

/* With `is_by_plane`, the outer loop is over the planes instead of the elements. */
ALWAYS_INLINE int64_t copy_byte_planes(const struct job *job, bool is_deinterleave,
                                       bool is_by_plane, size_t ways) {
    const uint8_t *restrict src = job->in[0];
    uint8_t *restrict dst = job->out[0];
    size_t length = job->n / ways, pitch = job->arg[1];
    for (size_t outer = 0; outer < (is_by_plane ? ways : 1); outer++) {
        INDEPENDENT_ITERATIONS
        for (size_t i = 0; i < length; i++) {
            for (size_t inner = 0; inner < (is_by_plane ? 1 : ways); inner++) {
                size_t planar = (outer + inner) * pitch + i, interleaved = i * ways + outer + inner;
                dst[is_deinterleave ? planar : interleaved] =
                    src[is_deinterleave ? interleaved : planar];
            }
        }
    }
    return 0;
}

ALWAYS_INLINE int64_t dispatch_ways(const struct job *job, bool is_deinterleave, bool is_by_plane) {
    switch (job->size == 1 ? job->arg[0] : 0) {
    case 4: return copy_byte_planes(job, is_deinterleave, is_by_plane, 4);
    case 8: return copy_byte_planes(job, is_deinterleave, is_by_plane, 8);
    case 12: return copy_byte_planes(job, is_deinterleave, is_by_plane, 12);
    case 16: return copy_byte_planes(job, is_deinterleave, is_by_plane, 16);
    default: return -1;
    }
}

IMPLEMENTATION(plain_deinterleave_by_element) {
    return dispatch_ways(job, true, false);
}

IMPLEMENTATION(plain_deinterleave_by_plane) {
    return dispatch_ways(job, true, true);
}

IMPLEMENTATION(plain_interleave_by_element) {
    return dispatch_ways(job, false, false);
}

IMPLEMENTATION(plain_interleave_by_plane) {
    return dispatch_ways(job, false, true);
}

/* Writes the output in order, `strip_height` source rows at a time. */
ALWAYS_INLINE int64_t rotate_image(const struct job *job, size_t strip_height, size_t size) {
    const char *restrict src = job->in[0];
    char *restrict dst = job->out[0];
    size_t height = job->arg[0], width = job->arg[1];
    if (height % strip_height)
        return -1;
    for (size_t top = 0; top < height; top += strip_height)
        for (size_t x = 0; x < width; x++)
            for (size_t y = top; y < top + strip_height; y++)
                memcpy(dst + (x * height + y) * size, src + ((height - 1 - y) * width + x) * size,
                       size);
    return 0;
}

IMPLEMENTATION(plain_rotate_image) {
    return job->size == 1 ? rotate_image(job, job->arg[0], 1) : rotate_image(job, job->arg[0], 4);
}

IMPLEMENTATION(plain_rotate_image_strips) {
    return job->size == 1 ? rotate_image(job, 8, 1) : rotate_image(job, 8, 4);
}

ALWAYS_INLINE int64_t copy_sprite(const struct job *job, size_t side) {
    const char *src = job->in[0];
    char *dst = job->out[0];
    for (size_t y = 0; y < side; y++)
        memcpy(dst + y * ATLAS_STRIDE, src + y * ATLAS_STRIDE, side * 4);
    return 0;
}

IMPLEMENTATION(plain_blit) {
    return copy_sprite(job, job->arg[0]);
}

IMPLEMENTATION(plain_blit_constant) {
    switch (job->arg[0]) {
    case 32: return copy_sprite(job, 32);
    case 64: return copy_sprite(job, 64);
    default: return -1;
    }
}

#define REORDER_CHANNELS(type)                                                                     \
    const type *restrict src = job->in[0];                                                         \
    type *restrict dst = job->out[0];                                                              \
    for (size_t first = 0, end = 6 * job->n; first < end; first += 6)                              \
        for (size_t i = 0; i < 6; i++)                                                             \
            dst[first + i] = src[first + (size_t)wave_channel_order[i]];

IMPLEMENTATION(plain_reorder_channels) {
    if (job->size == 2) {
        REORDER_CHANNELS(int16_t)
    } else {
        REORDER_CHANNELS(float)
    }
    return 0;
}

ALWAYS_INLINE int64_t convert_rows(const struct job *job, size_t src_lanes) {
    for (size_t row = 0, width = job->arg[0]; row < IMAGE_ROWS; row++) {
        const uint8_t *restrict src = (const uint8_t *)job->in[0] + row * width * src_lanes;
        uint8_t *restrict dst = (uint8_t *)job->out[0] + row * width * 4;
        INDEPENDENT_ITERATIONS
        for (size_t x = 0; x < width; x++) {
            dst[4 * x] = src[src_lanes * x + 2];
            dst[4 * x + 1] = src[src_lanes * x + 1];
            dst[4 * x + 2] = src[src_lanes * x];
            dst[4 * x + 3] = src_lanes == 4 ? src[4 * x + 3] : 255;
        }
    }
    return 0;
}

IMPLEMENTATION(plain_rgb_to_bgra) {
    return convert_rows(job, 3);
}

IMPLEMENTATION(plain_rgba_to_bgra) {
    return convert_rows(job, 4);
}

/* Lists the source offset of each combination of the output axes first..end, in output order. */
static void list_offsets(uint32_t *offsets, const uint32_t *axes, size_t first, size_t end,
                         size_t rank) {
    offsets[0] = 0;
    for (size_t axis = end, count = 1; axis-- > first; count *= 2)
        for (size_t i = 0; i < count; i++)
            offsets[count + i] = offsets[i] + (UINT32_C(1) << (rank - 1 - axes[axis]));
}

/* Splits the axes in two halves, with a table of source offsets for each. */
IMPLEMENTATION(plain_permute_axes) {
    constexpr size_t MAX_HALF_RANK = 12;
    static uint32_t outer_offsets[1 << MAX_HALF_RANK], inner_offsets[1 << MAX_HALF_RANK];
    size_t rank = job->arg[0], outer_rank = rank / 2;
    if (rank > 2 * MAX_HALF_RANK)
        return -1;
    list_offsets(outer_offsets, job->in[1], 0, outer_rank, rank);
    list_offsets(inner_offsets, job->in[1], outer_rank, rank, rank);
    const uint64_t *restrict src = job->in[0];
    uint64_t *restrict dst = job->out[0];
    for (size_t outer = 0; outer < (size_t)1 << outer_rank; outer++)
        for (size_t inner = 0; inner < (size_t)1 << (rank - outer_rank); inner++)
            *dst++ = src[outer_offsets[outer] + inner_offsets[inner]];
    return 0;
}
