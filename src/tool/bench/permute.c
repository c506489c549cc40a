/* Permutes. The baselines have the pattern and the plane count as compile-time constants. */
#include "workload.h"

#include <math.h>

static constexpr size_t CHANNEL_COUNT = 4;
static const int32_t rgba_to_bgra[CHANNEL_COUNT] = {2, 1, 0, 3};

static void prepare_pixels(struct call *call) {
    call->n -= call->n % CHANNEL_COUNT;
}

static int64_t call_shuffle(const struct call *call) {
    return simdc_shuffle(nullptr, call->dst, CHANNEL_COUNT, call->src, nullptr, CHANNEL_COUNT,
                         call->n / CHANNEL_COUNT, call->size, rgba_to_bgra, nullptr);
}

BASELINE(shuffle_pixels) {
    for (size_t pixel = 0; pixel < call.n / CHANNEL_COUNT; pixel++)
        for (size_t i = 0; i < CHANNEL_COUNT; i++)
            copy_element(call.dst, pixel * CHANNEL_COUNT + i, call.src,
                         pixel * CHANNEL_COUNT + (size_t)rgba_to_bgra[i], size);
    return (int64_t)call.n;
}

static constexpr size_t PLANE_COUNT = 3;

static void prepare_planes(struct call *call) {
    call->n -= call->n % PLANE_COUNT;
}

static int64_t call_deinterleave(const struct call *call) {
    void *planes[PLANE_COUNT];
    for (size_t i = 0; i < PLANE_COUNT; i++)
        planes[i] = (char *)call->dst + i * (call->n / PLANE_COUNT) * call->size;
    return simdc_deinterleave(nullptr, planes, PLANE_COUNT, call->src, call->n, call->size);
}

/* Copies between rows and planes, in the direction that `is_dst_planar` gives. */
LOOP int64_t copy_planes(struct call call, size_t size, bool is_dst_planar) {
    size_t row_count = call.n / PLANE_COUNT;
    for (size_t row = 0; row < row_count; row++) {
        for (size_t i = 0; i < PLANE_COUNT; i++) {
            size_t planar = i * row_count + row;
            size_t interleaved = row * PLANE_COUNT + i;
            copy_element(call.dst, is_dst_planar ? planar : interleaved, call.src,
                         is_dst_planar ? interleaved : planar, size);
        }
    }
    return (int64_t)call.n;
}

BASELINE(deinterleave_planes) {
    return copy_planes(call, size, true);
}

static int64_t call_interleave(const struct call *call) {
    const void *planes[PLANE_COUNT];
    for (size_t i = 0; i < PLANE_COUNT; i++)
        planes[i] = (const char *)call->src + i * (call->n / PLANE_COUNT) * call->size;
    return simdc_interleave(nullptr, call->dst, call->n, planes, PLANE_COUNT, call->size);
}

BASELINE(interleave_planes) {
    return copy_planes(call, size, false);
}

static int64_t call_reverse(const struct call *call) {
    return simdc_reverse(nullptr, call->dst, call->src, call->n, call->size);
}

BASELINE(reverse_elements) {
    for (size_t i = 0; i < call.n; i++)
        copy_element(call.dst, i, call.src, call.n - 1 - i, size);
    return (int64_t)call.n;
}

static void prepare_square(struct call *call) {
    call->side = (size_t)sqrt((double)call->n);
    call->n = call->side * call->side;
}

static int64_t call_transpose(const struct call *call) {
    ptrdiff_t size = (ptrdiff_t)call->size;
    ptrdiff_t row_bytes = (ptrdiff_t)call->side * size;
    return simdc_copy_strided(nullptr, call->dst, (ptrdiff_t[]){row_bytes, size}, call->src,
                              (ptrdiff_t[]){size, row_bytes}, (size_t[]){call->side, call->side}, 2,
                              call->size);
}

LOOP int64_t transpose_tiles(struct call call, size_t size, size_t tile) {
    size_t side = call.side;
    for (size_t left = 0; left < side; left += tile)
        for (size_t top = 0; top < side; top += tile)
            for (size_t x = left; x < left + tile && x < side; x++)
                for (size_t y = top; y < (top + tile < side ? top + tile : side); y++)
                    copy_element(call.dst, x * side + y, call.src, y * side + x, size);
    return (int64_t)call.n;
}

BASELINE(transpose_16x16) {
    return transpose_tiles(call, size, 16);
}

BASELINE(transpose_64x64) {
    return transpose_tiles(call, size, 64);
}

const struct workload permute_workloads[] = {
    {"shuffle", {1, 4}, call_shuffle, {shuffle_pixels}, prepare_pixels},
    {"deinterleave", {1, 4}, call_deinterleave, {deinterleave_planes}, prepare_planes},
    {"interleave", {1, 4}, call_interleave, {interleave_planes}, prepare_planes},
    {"reverse", {1, 4}, call_reverse, {reverse_elements}},
    {"transpose", {1, 4}, call_transpose, {transpose_16x16, transpose_64x64}, prepare_square},
    {},
};
