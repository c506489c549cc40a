/* Reversing and rotating: copies between two arrays, and exchanges in place. */
#include "kernels/permute/reverse.h"

#include "api/permute/copy_plan.h"
#include "common/prefetch.h"
#include "cursor/validate.h"
#include "driver/output.h"

static constexpr size_t BUFFER_BYTES = 8192;

/* Element i of `start` pairs with element -1 - i of `end`. */
struct reversal {
    uint8_t *start, *end;
    size_t size;
};

struct reversed_input {
    const struct reverse_kernels *kernels;
    const uint8_t *end;
    size_t size;
    bool prefetches;
};

INLINE uint8_t *write_reversed(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct reversed_input *input = arguments;
    const size_t bytes = (end - first) * input->size;
    for (size_t done = 0; input->prefetches && done < bytes; done += CACHE_LINE)
        prefetch(input->end, -(first * input->size + done + PREFETCH_DISTANCE_STREAMING));
    input->kernels->reverse(dst, input->end - first * input->size, bytes, input->size);
    return dst + bytes;
}

void simdc_reverse_run(const struct block *block, uint8_t *dst, const uint8_t *end, size_t n,
                       size_t size) {
    struct reversed_input input = {GET_KERNELS(block->ctx, reverse), end, size,
                                   block->non_temporal};
    WRITE_OUTPUT(block, dst, write_reversed, &input, n, size);
}

INLINE int64_t reverse_block(const void *arguments, struct block *block) {
    const struct reversal *reversal = arguments;
    const size_t offset = block->first * reversal->size;
    simdc_reverse_run(block, reversal->start + offset, reversal->end - offset, block->n,
                      reversal->size);
    return 0;
}

/* As a strided copy, for any size. */
NOINLINE static void copy_reversed(const simdc_context *ctx, uint8_t *dst, const uint8_t *end,
                                   size_t n, size_t size, bool is_nested) {
    struct layout layout;
    init_layout(&layout, dst, end - size, size);
    add_axis(&layout, (struct axis){n, (ptrdiff_t)size, -(ptrdiff_t)size});
    layout.is_normalized = true;
    simdc_copy_layout(ctx, &layout, n * size, is_nested);
}

NOINLINE static void swap_through_buffer(const simdc_context *ctx, uint8_t *start, uint8_t *end,
                                         size_t n, size_t size) {
    alignas(CACHE_LINE) uint8_t buffer[BUFFER_BYTES];
    for (size_t count = 0; n; n -= count, start += count * size, end -= count * size) {
        count = min_size(sizeof buffer / size, n);
        copy_reversed(ctx, buffer, start + count * size, count, size, true);
        copy_reversed(ctx, start, end, count, size, true);
        memcpy(end - count * size, buffer, count * size);
    }
}

static int64_t swap_reversed_block(const void *arguments, struct block *block) {
    const struct reversal *reversal = arguments;
    const struct reverse_kernels *kernels = GET_KERNELS(block->ctx, reverse);
    const size_t size = reversal->size;
    uint8_t *start = reversal->start + block->first * size;
    uint8_t *end = reversal->end - block->first * size;
    if (is_vector_size(size))
        kernels->swap_reversed(start, end, block->n * size, size);
    else if (size < CACHE_LINE)
        swap_through_buffer(block->ctx, start, end, block->n, size);
    else
        for (size_t i = 0; i < block->n; i++)
            kernels->swap_bytes(start + i * size, end - (i + 1) * size, size);
    return 0;
}

[[nodiscard]] INLINE int64_t check_arrays(const simdc_context *ctx, void *dst, const void *src,
                                          size_t n, size_t size) {
    struct array output, input;
    TRY(check_array(ctx, &output, "dst", dst, n, size));
    TRY(check_array(ctx, &input, "src", src, n, size));
    return check_disjoint_or_same(ctx, output, input);
}

int64_t simdc_reverse(const simdc_context *ctx, void *dst, const void *src, size_t n, size_t size) {
    ctx = resolve_context(ctx);
    TRY(check_arrays(ctx, dst, src, n, size));
    if (!n)
        return 0;
    const struct reversal reversal = {dst, (uint8_t *)src + n * size, size};
    if (dst == src) {
        const struct job job = {ctx, n / 2, 2 * n * size};
        TRY(RUN_JOB(job, swap_reversed_block, reversal));
    } else if (is_vector_size(size)) {
        const struct job job = {ctx, n, 2 * n * size, .allows_non_temporal = true};
        TRY(RUN_JOB(job, reverse_block, reversal));
    } else {
        copy_reversed(ctx, dst, reversal.end, n, size, false);
    }
    return (int64_t)n;
}

/* The bytes `left ++ right` of `src` become `right ++ left` in `dst`. */
struct rotation {
    uint8_t *dst;
    const uint8_t *src;
    size_t left, right;
};

/* An item is a byte of the output. */
INLINE int64_t rotate_block(const void *arguments, struct block *block) {
    const struct rotation *rotation = arguments;
    const size_t first = block->first;
    const size_t end = first + block->n;
    const size_t middle = max_size(first, min_size(rotation->right, end));
    if (first < middle)
        copy_output(block, rotation->dst + first, rotation->src + rotation->left + first,
                    middle - first);
    if (middle < end)
        copy_output(block, rotation->dst + middle, rotation->src + (middle - rotation->right),
                    end - middle);
    return 0;
}

/* Exchanges the bytes of two equally long parts. */
static int64_t swap_parts_block(const void *arguments, struct block *block) {
    const struct rotation *parts = arguments;
    uint8_t *start = parts->dst + block->first;
    GET_KERNELS(block->ctx, reverse)->swap_bytes(start, start + parts->left, block->n);
    return 0;
}

/* Exchanging the shorter part with its neighbor puts that many bytes in their final position. That
 * repeats until the shorter part fits a buffer. */
NOINLINE static void rotate_in_place(const simdc_context *ctx, uint8_t *data, size_t left,
                                     size_t right) {
    uint8_t buffer[BUFFER_BYTES];
    for (size_t shorter; (shorter = min_size(left, right)) > sizeof buffer;) {
        const struct rotation parts = {data + left - shorter, .left = shorter};
        const struct job job = {ctx, shorter, add_saturating(2 * shorter, 2 * shorter)};
        (void)RUN_JOB(job, swap_parts_block, parts);
        if (left <= right) {
            data += shorter;
            right -= shorter;
        } else {
            left -= shorter;
        }
    }
    if (left && left <= right) {
        memcpy(buffer, data, left);
        memmove(data, data + left, right);
        memcpy(data + right, buffer, left);
    } else if (right && right < left) {
        memcpy(buffer, data + left, right);
        memmove(data + right, data, left);
        memcpy(data, buffer, right);
    }
}

int64_t simdc_rotate(const simdc_context *ctx, void *dst, const void *src, size_t n, size_t size,
                     int64_t shift) {
    ctx = resolve_context(ctx);
    TRY(check_arrays(ctx, dst, src, n, size));
    if (!n)
        return 0;
    shift %= (int64_t)n;
    const size_t bytes = n * size;
    const size_t right = (size_t)(shift < 0 ? shift + (int64_t)n : shift) * size;
    const struct rotation rotation = {dst, src, bytes - right, right};
    const struct job job = {ctx, bytes, 2 * bytes, .allows_non_temporal = true};
    if (dst == src)
        rotate_in_place(ctx, dst, rotation.left, right);
    else
        TRY(RUN_JOB(job, rotate_block, rotation));
    return (int64_t)n;
}
