#include "kernels/index/invert.h"

#include "api/index/common.h"

INLINE int64_t invert_block(const void *loop, struct block *block) {
    index_kernel *kernel = GET_KERNELS(block->ctx, invert)->scatter_positions;
    return kernel(loop, block->first, block->first + block->n) ? 0 : SIMDC_ERANGE;
}

/* `dst` starts as all ones, and a repeated value leaves some element so. Position n - 1 may be all
 * ones too, so it is 0 during that test. */
INLINE bool try_invert(const simdc_context *ctx, uint8_t *dst, const uint8_t *src, size_t n,
                       size_t size) {
    struct index_loop loop = {{dst, n, size, size}, {src, size}};
    loop.prefetch_end = choose_prefetch_end(ctx, &loop.table, ORDER_SCATTERED, n);
    const struct job job = {ctx, n, .mode = JOB_SERIAL};
    memset(dst, 0xFF, n * size);
    const int64_t result = RUN_JOB(job, invert_block, loop);
    if (result < 0)
        return false;
    uint8_t *last_element = dst + load_lane(src + (n - 1) * size, size) * size;
    store_lane(last_element, 0, size);
    if (GET_KERNELS(ctx, resolve)
            ->find_outside[find_lowest_bit(size)](dst, n, max_size(n - 1, 1), false) < n)
        return false;
    store_lane(last_element, n - 1, size);
    return true;
}

int64_t simdc_invert_permutation(const simdc_context *ctx, void *dst, const void *src, size_t n,
                                 uint32_t type) {
    ctx = resolve_context(ctx);
    REQUIRE(ctx, is_integer(type), "type", type, "an integer type");
    const size_t size = get_type_size(type);
    struct array input;
    struct array output;
    TRY(check_array(ctx, &input, "src", src, n, size));
    TRY(check_array(ctx, &output, "dst", dst, n, size));
    TRY(check_disjoint(ctx, output, input));
    if (!n)
        return 0;
    if (UNLIKELY(n - 1 > get_unsigned_max(size) >> is_signed(type) ||
                 !try_invert(ctx, dst, src, n, size)))
        return reject(ctx, SIMDC_ERANGE, "src", n, "a permutation of 0 to n - 1");
    return (int64_t)n;
}
