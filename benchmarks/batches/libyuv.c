/* libyuv baselines. It names a format by a little-endian word, so its ARGB is BGRA in memory. */
#include "arguments.h"

#include <libyuv/convert_argb.h>
#include <libyuv/convert_from_argb.h>
#include <libyuv/planar_functions.h>
#include <libyuv/rotate.h>
#include <libyuv/rotate_argb.h>

static bool has_planes(const struct job *job, size_t ways, size_t size) {
    return job->arg[0] == ways && job->size == size;
}

IMPLEMENTATION(libyuv_deinterleave) {
    uint8_t *dst = job->out[0];
    size_t pitch = job->arg[1];
    int length = (int)(job->n / job->arg[0]);
    if (has_planes(job, 2, 2))
        SplitUVPlane_16(job->in[0], 0, job->out[0], 0, (uint16_t *)(dst + pitch), 0, length, 1, 16);
    else if (has_planes(job, 4, 1))
        SplitARGBPlane(job->in[0], 0, dst + 2 * pitch, 0, dst + pitch, 0, dst, 0, dst + 3 * pitch,
                       0, length, 1);
    else
        return -1;
    return 0;
}

IMPLEMENTATION(libyuv_interleave) {
    const uint8_t *src = job->in[0];
    size_t pitch = job->arg[1];
    int length = (int)(job->n / job->arg[0]);
    if (has_planes(job, 2, 2))
        MergeUVPlane_16(job->in[0], 0, (const uint16_t *)(src + pitch), 0, job->out[0], 0, length,
                        1, 16);
    else if (has_planes(job, 4, 1))
        MergeARGBPlane(src + 2 * pitch, 0, src + pitch, 0, src, 0, src + 3 * pitch, 0, job->out[0],
                       0, length, 1);
    else
        return -1;
    return 0;
}

IMPLEMENTATION(libyuv_rotate_image) {
    int height = (int)job->arg[0], width = (int)job->arg[1];
    if (job->size == 1)
        return RotatePlane(job->in[0], width, job->out[0], height, width, height, kRotate90);
    return ARGBRotate(job->in[0], 4 * width, job->out[0], 4 * height, width, height, kRotate90);
}

IMPLEMENTATION(libyuv_blit) {
    int side = (int)job->arg[0];
    return ARGBCopy(job->in[0], ATLAS_STRIDE, job->out[0], ATLAS_STRIDE, side, side);
}

typedef int conversion(const uint8_t *src, int src_stride, uint8_t *dst, int dst_stride, int width,
                       int height);

static int64_t convert_rows(const struct job *job, size_t src_lanes, conversion *convert) {
    for (size_t row = 0, width = job->arg[0]; row < IMAGE_ROWS; row++)
        convert((const uint8_t *)job->in[0] + row * width * src_lanes, 0,
                (uint8_t *)job->out[0] + row * width * 4, 0, (int)width, 1);
    return 0;
}

IMPLEMENTATION(libyuv_rgb_to_bgra) {
    return convert_rows(job, 3, RAWToARGB);
}

IMPLEMENTATION(libyuv_rgba_to_bgra) {
    return convert_rows(job, 4, ARGBToABGR);
}
