#include "kernels/scalar/permute.h"

#include "common/copy.h"

/* The addresses are integers, since they end one stride outside the arrays. */
INLINE void copy_row(uintptr_t dst, uintptr_t src, struct axis axis, struct copy_widths widths) {
    UNROLL(4)
    for (; axis.length; axis.length--, dst += axis.dst, src += axis.src)
        copy_element((uint8_t *)dst, (const uint8_t *)src, widths);
}

/* An element that is one move must not cost two additions as well. */
INLINE void copy_row_by_fours(uint8_t *dst, const uint8_t *src, struct axis axis,
                              struct copy_widths widths) {
    ptrdiff_t dst_offset = 0;
    ptrdiff_t src_offset = 0;
    for (; axis.length >= 4; axis.length -= 4) {
        UNROLLED
        for (size_t i = 0; i < 4; i++)
            copy_element(dst + dst_offset + scale_stride(i, axis.dst),
                         src + src_offset + scale_stride(i, axis.src), widths);
        dst_offset += 4 * axis.dst;
        src_offset += 4 * axis.src;
    }
    for (; axis.length; axis.length--, dst_offset += axis.dst, src_offset += axis.src)
        copy_element(dst + dst_offset, src + src_offset, widths);
}

INLINE void copy_elements(uintptr_t dst, uintptr_t src, struct axis inner, struct axis outer,
                          struct copy_widths widths) {
    for (; outer.length; outer.length--, dst += outer.dst, src += outer.src) {
        if (is_single_copy(widths))
            copy_row_by_fours((uint8_t *)dst, (const uint8_t *)src, inner, widths);
        else
            copy_row(dst, src, inner, widths);
    }
}

void simdc_copy_elements(uint8_t *dst, const uint8_t *src, const struct matrix *matrix) {
    WITH_COPY_WIDTHS(matrix->size, copy_elements, (uintptr_t)dst, (uintptr_t)src, matrix->inner,
                     matrix->outer);
}

INLINE void copy_offsets(uint8_t *dst, const uint8_t *src, const struct offset_pair *pairs,
                         size_t count, struct axis outer, struct copy_widths widths) {
    for (size_t row = 0; row < outer.length; row++) {
        uint8_t *output = dst + scale_stride(row, outer.dst);
        const uint8_t *input = src + scale_stride(row, outer.src);
        for (size_t i = 0; i < count; i++)
            copy_element(output + pairs[i].dst, input + pairs[i].src, widths);
    }
}

void simdc_copy_offsets(uint8_t *dst, const uint8_t *src, const struct offset_pair *pairs,
                        const struct matrix *matrix) {
    WITH_COPY_WIDTHS(matrix->size, copy_offsets, dst, src, pairs, matrix->inner.length,
                     matrix->outer);
}

INLINE void shuffle_elements(uint8_t *dst, const uint8_t *a, const uint8_t *b, size_t group_count,
                             struct group group, struct copy_widths widths) {
    static const uint8_t zero[CACHE_LINE];
    const size_t size = widths.size;
    size_t max_lane = 0;
    for (size_t i = 0; i < group.dst_lanes; i++)
        max_lane = max_size(max_lane, (size_t)group.pattern[i]);
    if (is_single_copy(widths) && max_lane < group.src_lanes) {
        for (; group_count; group_count--, a += group.src_lanes * size) {
            UNROLL(4)
            for (size_t i = 0; i < group.dst_lanes; i++, dst += size)
                copy_element(dst, a + (size_t)group.pattern[i] * size, widths);
        }
    }
    for (size_t first = 0; group_count; group_count--, first += group.src_lanes) {
        for (size_t i = 0; i < group.dst_lanes; i++, dst += size) {
            const size_t lane = (size_t)group.pattern[i];
            if (LIKELY(lane < group.src_lanes))
                copy_element(dst, a + (first + lane) * size, widths);
            else if (group.pattern[i] >= 0)
                copy_element(dst, b + (first + lane - group.src_lanes) * size, widths);
            else if (widths.width || group.fill)
                copy_element(dst, group.fill ? group.fill : zero, widths);
            else
                memset(dst, 0, size);
        }
    }
}

void simdc_shuffle_elements(uint8_t *dst, const uint8_t *a, const uint8_t *b, size_t group_count,
                            const struct group *group) {
    WITH_COPY_WIDTHS(group->size, shuffle_elements, dst, a, b, group_count, *group);
}
