#include "support/harness.h"

#include <sys/mman.h>

static constexpr size_t MAX_AXES = 12;

struct shape {
    size_t rank, size, count;
    size_t lengths[MAX_AXES];
};

/* Its first element is `start` bytes into the `bytes` that it spans. */
struct view {
    ptrdiff_t strides[MAX_AXES];
    size_t start, bytes;
};

static struct shape generate_shape(size_t rank, size_t max_bytes) {
    static const size_t boundaries[] = {1, 2, 3, 4, 8, 16, 32, 64, 128, 256};
    static const size_t pixel_sizes[] = {1, 1, 3, 6};
    struct shape shape = {rank,
                          draw_one_in(3) ? DRAW_ELEMENT(pixel_sizes)
                                         : draw_element_size(draw_one_in(8) ? 1 : 5000),
                          1};
    size_t first = draw_below(MAX_AXES);
    for (size_t i = 0; i < rank; i++) {
        size_t length =
            draw_one_in(2) ? DRAW_ELEMENT(boundaries) : 1 + draw_below(draw_one_in(3) ? 9 : 1200);
        length = 1 + (length - 1) % (1 + max_bytes / shape.size / shape.count);
        shape.lengths[(first + i) % rank] = length;
        shape.count *= length;
    }
    return shape;
}

static struct view compute_view_bounds(struct view view, const struct shape *shape) {
    view.start = 0;
    view.bytes = shape->size;
    for (size_t i = 0; i < shape->rank; i++) {
        ptrdiff_t extent = (ptrdiff_t)(shape->lengths[i] - 1) * view.strides[i];
        view.start += (size_t)(extent < 0 ? -extent : 0);
        view.bytes += (size_t)(extent < 0 ? -extent : extent);
    }
    return view;
}

/* The axes in any order, some of them padded, subsampled or reversed. */
static struct view generate_view(const struct shape *shape, bool may_broadcast) {
    size_t order[MAX_AXES] = {};
    bool is_shuffled = draw_one_in(2);
    for (size_t i = 0; i < shape->rank; i++) {
        size_t other = is_shuffled ? draw_below(i + 1) : i;
        order[i] = order[other];
        order[other] = shape->rank - 1 - i;
    }
    struct view view = {};
    size_t stride = shape->size;
    for (size_t i = 0, padded_axis_count = 0; i < shape->rank; i++) {
        if (may_broadcast && draw_one_in(10))
            continue;
        if (padded_axis_count < 2 && draw_one_in(5)) {
            stride += draw_one_in(2) ? stride * (1 + draw_below(3)) : 1 + draw_below(3 * stride);
            padded_axis_count++;
        }
        view.strides[order[i]] = draw_one_in(6) ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
        stride *= shape->lengths[order[i]];
    }
    return compute_view_bounds(view, shape);
}

/* Strides at which elements overlap each other. */
static struct view generate_self_overlapping_view(const struct shape *shape) {
    struct view view = {};
    for (size_t i = 0; i < shape->rank; i++)
        view.strides[i] = (ptrdiff_t)(1 + draw_below(3 * shape->size)) * (draw_one_in(3) ? -1 : 1);
    return compute_view_bounds(view, shape);
}

static void copy_strided_reference(uint8_t *dst, const struct view *dst_view, const uint8_t *src,
                                   const struct view *src_view, const struct shape *shape,
                                   size_t axis) {
    if (axis == shape->rank || axis == MAX_AXES) {
        memcpy(dst, src, shape->size);
        return;
    }
    for (ptrdiff_t i = 0; i < (ptrdiff_t)shape->lengths[axis]; i++)
        copy_strided_reference(dst + i * dst_view->strides[axis], dst_view,
                               src + i * src_view->strides[axis], src_view, shape, axis + 1);
}

/* Compares all the bytes that the output spans, so also those between its elements. */
static void assert_copy_matches_reference(uint8_t *dst, const struct view *dst_view,
                                          const uint8_t *src, const struct view *src_view,
                                          const struct shape *shape) {
    uint8_t *expected = memcpy(allocate_zeroed(dst_view->bytes), dst, dst_view->bytes);
    copy_strided_reference(expected + dst_view->start, dst_view, src + src_view->start, src_view,
                           shape, 0);
    assert_int_equal(simdc_copy_strided(ctx, dst + dst_view->start, dst_view->strides,
                                        src + src_view->start, src_view->strides, shape->lengths,
                                        shape->rank, shape->size),
                     shape->count);
    assert_bytes_equal(dst, expected, dst_view->bytes);
}

PROPERTY(strided_copy_matches_reference, 6000) {
    struct shape shape = generate_shape(draw_below(draw_one_in(4) ? 7 : 4), 20000);
    struct view dst_view =
        draw_one_in(20) ? generate_self_overlapping_view(&shape) : generate_view(&shape, false);
    struct view src_view =
        draw_one_in(20) ? generate_self_overlapping_view(&shape) : generate_view(&shape, true);
    assert_copy_matches_reference(allocate_guarded(dst_view.bytes), &dst_view,
                                  allocate_guarded(src_view.bytes), &src_view, &shape);
}

PROPERTY(strided_copy_permutes_many_short_axes, 300) {
    struct shape shape = {5 + draw_below(MAX_AXES - 4), draw_element_size(5000), 1};
    for (size_t i = 0; i < shape.rank; i++) {
        shape.lengths[i] = shape.count * shape.size < 4000 ? 2 + draw_below(2) : 1;
        shape.count *= shape.lengths[i];
    }
    struct view dst_view = generate_view(&shape, false);
    struct view src_view = generate_view(&shape, true);
    assert_copy_matches_reference(allocate_guarded(dst_view.bytes), &dst_view,
                                  allocate_guarded(src_view.bytes), &src_view, &shape);
}

PROPERTY(strided_transpose_matches_reference, 500) {
    struct shape shape = generate_shape(2, draw_one_in(4) ? 400000 : 50000);
    ptrdiff_t size = (ptrdiff_t)shape.size;
    ptrdiff_t dst_row = (ptrdiff_t)shape.lengths[1] * size;
    ptrdiff_t src_row = (ptrdiff_t)shape.lengths[0] * size;
    dst_row += draw_one_in(3) ? -dst_row & 63 : 0;
    src_row += draw_one_in(3) ? -src_row & 1023 : 0;
    struct view dst_view =
        compute_view_bounds((struct view){{draw_one_in(6) ? -dst_row : dst_row, size}}, &shape);
    struct view src_view =
        compute_view_bounds((struct view){{size, draw_one_in(6) ? -src_row : src_row}}, &shape);
    assert_copy_matches_reference(allocate_guarded(dst_view.bytes), &dst_view,
                                  allocate_guarded(src_view.bytes), &src_view, &shape);
}

PROPERTY(strided_copy_has_memmove_semantics, 600) {
    struct shape shape = generate_shape(draw_below(4), 5000);
    struct view dst_view =
        draw_one_in(8) ? generate_self_overlapping_view(&shape) : generate_view(&shape, false);
    struct view src_view = draw_one_in(3) ? dst_view : generate_view(&shape, true);
    uint8_t *src =
        (uint8_t *)allocate_guarded(2 * dst_view.bytes + src_view.bytes) + dst_view.bytes;
    uint8_t *dst =
        draw_one_in(3) ? src : src - dst_view.bytes + draw_below(dst_view.bytes + src_view.bytes);
    assert_copy_matches_reference(dst, &dst_view, src, &src_view, &shape);
}

/* The rectangles are disjoint, share some rows, or overlap within each row. */
PROPERTY(strided_copy_blits_inside_one_image, 600) {
    struct shape shape = {2, 1 + draw_below(4), 0, {1 + draw_below(20), 1 + draw_below(400)}};
    shape.count = shape.lengths[0] * shape.lengths[1];
    size_t pitch = shape.lengths[1] * shape.size + draw_below(2000);
    struct view view =
        compute_view_bounds((struct view){{(ptrdiff_t)pitch, (ptrdiff_t)shape.size}}, &shape);
    size_t distance = draw_below(3) * pitch + draw_below(draw_one_in(2) ? 100 : pitch);
    uint8_t *image = allocate_guarded(view.bytes + distance);
    bool moves_forward = draw_one_in(2);
    assert_copy_matches_reference(image + (moves_forward ? distance : 0), &view,
                                  image + (moves_forward ? 0 : distance), &view, &shape);
}

EXAMPLE(strided_copy_accepts_the_maximum_rank) {
    size_t shape[SIMDC_MAX_RANK + 1];
    ptrdiff_t ascending[SIMDC_MAX_RANK + 1];
    ptrdiff_t descending[SIMDC_MAX_RANK + 1];
    for (size_t i = 0; i <= SIMDC_MAX_RANK; i++) {
        shape[i] = i % 8 == 7 ? 2 : 1;
        ascending[i] = shape[i] == 2 ? 1 << i / 8 : PTRDIFF_MIN;
        descending[i] = shape[i] == 2 ? 128 >> i / 8 : 0;
    }
    uint8_t *src = allocate_guarded(256);
    uint8_t *dst = allocate_guarded(256);
    assert_int_equal(
        simdc_copy_strided(ctx, dst, descending, src, ascending, shape, SIMDC_MAX_RANK, 1), 256);
    for (size_t i = 0; i < 256; i++) {
        size_t bit_reversed = 0;
        for (size_t bit = 0; bit < 8; bit++)
            bit_reversed |= (i >> bit & 1) << (7 - bit);
        assert_int_equal(dst[bit_reversed], src[i]);
    }
    assert_int_equal(
        simdc_copy_strided(ctx, dst, descending, src, ascending, shape, SIMDC_MAX_RANK + 1, 1),
        SIMDC_EINVAL);
}

#if SIZE_MAX > UINT32_MAX
SLOW_EXAMPLE(strided_transpose_spans_more_than_4_gib) {
    constexpr ptrdiff_t SIDE = 100;
    constexpr ptrdiff_t PITCH = 1 << 26;
    size_t bytes = (size_t)SIDE * PITCH;
    uint8_t *sparse = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(sparse, MAP_FAILED);
    uint32_t *src = allocate_at_page_end(SIDE * SIDE * 4);
    uint32_t *round_trip = allocate_at_page_end(SIDE * SIDE * 4);
    size_t shape[] = {SIDE, SIDE};
    ptrdiff_t row_major[] = {SIDE * 4, 4};
    ptrdiff_t column_major[] = {4, PITCH};
    assert_int_equal(simdc_copy_strided(ctx, sparse, column_major, src, row_major, shape, 2, 4),
                     SIDE * SIDE);
    assert_bytes_equal(sparse + bytes - PITCH + 4, &src[2 * SIDE - 1], 4);
    assert_int_equal(
        simdc_copy_strided(ctx, round_trip, row_major, sparse, column_major, shape, 2, 4),
        SIDE * SIDE);
    assert_bytes_equal(round_trip, src, SIDE * SIDE * 4);
    munmap(sparse, bytes);
}
#endif

TEST_ONCE(strided_copy_rejects_invalid_arguments) {
    uint8_t dst[6] = {};
    const char *src = "abcdef";
    ptrdiff_t dense[] = {3, 1};
    ptrdiff_t zeros[] = {0, 0};
    ptrdiff_t overflowing_strides[] = {PTRDIFF_MIN, 1};
    size_t shape[] = {2, 3};
    size_t overflowing_shape[] = {SIZE_MAX / 4, 8};
    size_t empty[] = {SIZE_MAX / 4, 0};
    assert_int_equal(simdc_copy_strided(nullptr, nullptr, zeros, nullptr, zeros, empty, 2, 8), 0);
    assert_int_equal(simdc_copy_strided(nullptr, nullptr, dense, src, dense, shape, 2, 1),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_copy_strided(nullptr, dst, nullptr, src, dense, shape, 2, 1),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_copy_strided(nullptr, dst, dense, nullptr, dense, shape, 2, 1),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_copy_strided(nullptr, dst, dense, src, nullptr, shape, 2, 1),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_copy_strided(nullptr, dst, dense, src, dense, nullptr, 2, 1),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_copy_strided(nullptr, dst, dense, src, dense, shape, 2, 0),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_copy_strided(nullptr, dst, zeros, src, dense, shape, 2, 1),
                     SIMDC_EINVAL);
    assert_int_equal(simdc_copy_strided(nullptr, dst, dense, src, zeros, overflowing_shape, 2, 1),
                     SIMDC_EOVERFLOW);
    assert_int_equal(simdc_copy_strided(nullptr, dst, overflowing_strides, src, dense, shape, 2, 1),
                     SIMDC_EOVERFLOW);
    assert_int_equal(simdc_copy_strided(nullptr, dst, dense, src, overflowing_strides, shape, 2, 1),
                     SIMDC_EOVERFLOW);
    assert_bytes_equal(dst, (uint8_t[6]){}, 6);
    assert_int_equal(simdc_copy_strided(nullptr, dst, nullptr, src, nullptr, nullptr, 0, 6), 1);
    assert_bytes_equal(dst, src, 6);
}
