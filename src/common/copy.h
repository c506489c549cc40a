/* Copying one element of any size without a call. */
#pragma once

#include "common/types.h"
#include "common/vec128.h"

/* How an element is copied: a copy of `width` bytes from its start, and one of `tail` bytes up to
 * its end, which may overlap the first. A width of 0 stands for memmove. */
struct copy_widths {
    size_t size, width, tail;
};

/* For a size from `width` to twice that. */
INLINE struct copy_widths make_copy_widths(size_t size, size_t width) {
    return (struct copy_widths){size, width, width};
}

/* For three times a lane size. */
INLINE struct copy_widths make_triple_widths(size_t lane) {
    return (struct copy_widths){3 * lane, 2 * lane, lane};
}

INLINE bool is_single_copy(struct copy_widths widths) {
    return __builtin_constant_p(widths.size) && widths.size == widths.width;
}

/* Calls an INLINE function with copy_widths as its last argument. The widths are literals, and so
 * is the size where it is a common one. */
#define WITH_COPY_WIDTHS(size, function, ...)                                                      \
    ((size) == 4    ? function(__VA_ARGS__, make_copy_widths(4, 4))                                \
     : (size) == 8  ? function(__VA_ARGS__, make_copy_widths(8, 8))                                \
     : (size) == 1  ? function(__VA_ARGS__, make_copy_widths(1, 1))                                \
     : (size) == 2  ? function(__VA_ARGS__, make_copy_widths(2, 2))                                \
     : (size) == 16 ? function(__VA_ARGS__, make_copy_widths(16, 16))                              \
     : (size) == 12 ? function(__VA_ARGS__, make_triple_widths(4))                                 \
     : (size) == 3  ? function(__VA_ARGS__, make_triple_widths(1))                                 \
     : (size) < 8   ? function(__VA_ARGS__, make_copy_widths(size, 4))                             \
     : (size) < 16  ? function(__VA_ARGS__, make_copy_widths(size, 8))                             \
     : (size) <= 32 ? function(__VA_ARGS__, make_copy_widths(size, 16))                            \
     : (size) <= 64 ? function(__VA_ARGS__, make_copy_widths(size, 32))                            \
                    : function(__VA_ARGS__, make_copy_widths(size, 0)))

/* As memmove: everything is loaded before anything is stored. */
INLINE void copy_element(uint8_t *dst, const uint8_t *src, struct copy_widths widths) {
    size_t last = widths.size - widths.tail;
    if (widths.width == 0) {
        memmove(dst, src, widths.size);
    } else if (widths.width <= 8) {
        uint64_t head = load_lane(src, widths.width);
        uint64_t tail = load_lane(src + last, widths.tail);
        store_lane(dst, head, widths.width);
        /* CPUs join stores at rising addresses, so the compiler must not swap these. */
        if (widths.tail < widths.width)
            __asm__("" ::: "memory");
        store_lane(dst + last, tail, widths.tail);
#ifdef __AVX__
    } else if (widths.width == 32) {
        typedef uint8_t vec256 __attribute__((vector_size(32), aligned(1), may_alias));
        const vec256 head = *(const vec256 *)src;
        const vec256 tail = *(const vec256 *)(src + last);
        *(vec256 *)dst = head;
        *(vec256 *)(dst + last) = tail;
#endif
    } else {
        size_t second = widths.width - 16;
        vec128 head[] = {*(const vec128 *)src, *(const vec128 *)(src + second)};
        vec128 tail[] = {*(const vec128 *)(src + last), *(const vec128 *)(src + last + second)};
        *(vec128 *)dst = head[0];
        *(vec128 *)(dst + second) = head[1];
        *(vec128 *)(dst + last) = tail[0];
        *(vec128 *)(dst + last + second) = tail[1];
    }
}

/* memmove for 1 to 64 bytes. Its branches suit a length that is predictable. */
INLINE void copy_few_bytes(uint8_t *dst, const uint8_t *src, size_t bytes) {
    if (bytes > 32)
        copy_element(dst, src, make_copy_widths(bytes, 32));
    else if (bytes >= 16)
        copy_element(dst, src, make_copy_widths(bytes, 16));
    else if (bytes >= 8)
        copy_element(dst, src, make_copy_widths(bytes, 8));
    else if (bytes >= 4)
        copy_element(dst, src, make_copy_widths(bytes, 4));
    else if (bytes >= 2)
        copy_element(dst, src, make_copy_widths(bytes, 2));
    else
        *dst = *src;
}
