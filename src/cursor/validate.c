#include "cursor/validate.h"

int64_t simdc_check_unusual_array(const simdc_context *ctx, const char *name, const void *data,
                                  size_t n, size_t size) {
    size_t bytes = 0;
    if (ckd_mul(&bytes, n, size) || bytes > PTRDIFF_MAX)
        return reject(ctx, SIMDC_EOVERFLOW, name, n, "a length of at most PTRDIFF_MAX bytes");
    if (bytes > UINTPTR_MAX - (uintptr_t)data)
        return reject(ctx, SIMDC_EOVERFLOW, name, n, "a length that ends in the address space");
    REQUIRE(ctx, size, "size", 0, "at least 1");
    REQUIRE(ctx, data || !n, name, 0, "not NULL, since its length is not 0");
    return 0;
}

int64_t simdc_check_unusual_bit_array(const simdc_context *ctx, const char *name, const void *data,
                                      size_t offset, size_t n) {
    TRY(check_length(ctx, name, n));
    if (offset > SIZE_MAX - n || n > SIZE_MAX - 8)
        return reject(ctx, SIMDC_EOVERFLOW, name, offset, "an offset + length that fits size_t");
    if (n && make_bit_extent(data, offset, n).bytes.end < (uintptr_t)data)
        return reject(ctx, SIMDC_EOVERFLOW, name, n, "a length that ends in the address space");
    REQUIRE(ctx, data || !n, name, 0, "not NULL, since its length is not 0");
    return 0;
}
