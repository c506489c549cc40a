/* Checks of lengths, arrays and overlaps. Each returns 0 or an error. */
#pragma once

#include "common/extent.h"
#include "cursor/diagnostic.h"

/* An array argument. The name is a literal, so it costs nothing until a check fails. */
struct array {
    const char *name;
    struct extent extent;
};

struct bit_array {
    const char *name;
    struct bit_extent extent;
};

INLINE struct array make_array(const char *name, const void *data, size_t bytes) {
    return (struct array){name, make_extent(data, bytes)};
}

INLINE size_t count_array_bytes(struct array array) {
    return count_extent_bytes(array.extent);
}

/* A count must fit the result type. */
[[nodiscard]] INLINE int64_t check_length(const simdc_context *ctx, const char *name, size_t n) {
    if (UNLIKELY(SIZE_MAX > INT64_MAX && n > SIZE_MAX / 2))
        return reject(ctx, SIMDC_EOVERFLOW, name, n, "at most INT64_MAX");
    return 0;
}

[[nodiscard]] INLINE int64_t check_flags(const simdc_context *ctx, uint32_t flags,
                                         uint32_t allowed) {
    REQUIRE(ctx, !(flags & ~allowed), "flags", flags, "only flags that this function takes");
    return 0;
}

/* The exact checks, for a NULL or high address, a size of 0, or a large length. */
[[nodiscard, gnu::cold]] int64_t simdc_check_unusual_array(const simdc_context *ctx,
                                                           const char *name, const void *data,
                                                           size_t n, size_t size);
[[nodiscard, gnu::cold]] int64_t simdc_check_unusual_bit_array(const simdc_context *ctx,
                                                               const char *name, const void *data,
                                                               size_t offset, size_t n);

/* Checks `n` elements of `size` bytes at `data`. No object exceeds PTRDIFF_MAX bytes. */
[[nodiscard]] INLINE int64_t check_array(const simdc_context *ctx, struct array *array,
                                         const char *name, const void *data, size_t n,
                                         size_t size) {
    /* Factors below the square root of PTRDIFF_MAX cannot overflow, even with an address in
     * the lower half added. */
    if (UNLIKELY((n | (size - 1)) >> (4 * sizeof n - 1)) || UNLIKELY((intptr_t)data <= 0))
        TRY(simdc_check_unusual_array(ctx, name, data, n, size));
    *array = make_array(name, data, n * size);
    return 0;
}

/* The same for elements that are `stride` bytes apart. The extent includes the gaps. */
[[nodiscard]] INLINE int64_t check_strided_array(const simdc_context *ctx, struct array *array,
                                                 const char *name, const void *data, size_t n,
                                                 size_t size, ptrdiff_t stride) {
    TRY(check_array(ctx, array, name, data, n, size));
    if (LIKELY(stride == (ptrdiff_t)size) || !n)
        return 0;
    size_t distance = 0;
    struct extent *extent = &array->extent;
    if (UNLIKELY(ckd_mul(&distance, n - 1, get_magnitude(stride)) ||
                 distance > PTRDIFF_MAX - size ||
                 ckd_sub(&extent->start, (uintptr_t)data, stride < 0 ? distance : 0) ||
                 ckd_add(&extent->end, extent->start, distance + size)))
        return reject(ctx, SIMDC_EOVERFLOW, name, (uint64_t)stride,
                      "a stride that keeps all elements in the address space");
    return 0;
}

[[nodiscard]] INLINE int64_t check_bit_array(const simdc_context *ctx, struct bit_array *array,
                                             const char *name, const void *data, size_t offset,
                                             size_t n) {
    *array = (struct bit_array){name, make_bit_extent(data, offset, n)};
    if (UNLIKELY((n | offset) > PTRDIFF_MAX) || UNLIKELY((intptr_t)data <= 0))
        TRY(simdc_check_unusual_bit_array(ctx, name, data, offset, n));
    return 0;
}

[[nodiscard]] INLINE int64_t reject_overlap(const simdc_context *ctx, struct array output,
                                            const char *other_name) {
    return reject(ctx, SIMDC_EOVERLAP, output.name, output.extent.start, other_name);
}

[[nodiscard]] INLINE int64_t check_disjoint(const simdc_context *ctx, struct array output,
                                            struct array other) {
    if (UNLIKELY(extents_overlap(output.extent, other.extent)))
        return reject_overlap(ctx, output, other.name);
    return 0;
}

/* For an `output` that may also be the very same array as `input`. */
[[nodiscard]] INLINE int64_t check_disjoint_or_same(const simdc_context *ctx, struct array output,
                                                    struct array input) {
    if (UNLIKELY(extents_overlap(output.extent, input.extent)) &&
        (output.extent.start != input.extent.start || output.extent.end != input.extent.end))
        return reject_overlap(ctx, output, input.name);
    return 0;
}

/* The bytes that hold a bitmap's bits. */
INLINE struct array get_bit_array_bytes(struct bit_array array) {
    return (struct array){array.name, array.extent.bytes};
}

[[nodiscard]] INLINE int64_t check_bits_disjoint(const simdc_context *ctx, struct bit_array output,
                                                 struct bit_array other) {
    if (UNLIKELY(bit_extents_overlap(output.extent, other.extent)))
        return reject_overlap(ctx, get_bit_array_bytes(output), other.name);
    return 0;
}
