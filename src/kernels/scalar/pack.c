#include "kernels/scalar/pack.h"

#include "common/types.h"

INLINE void pack_lanes(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, size_t n, size_t size) {
    constexpr size_t PREFETCH_ELEMENTS = 256;
    size_t i = 0;
    for (; i + 4 <= n; i += 4) {
        const uint8_t *elements = src + (ptrdiff_t)i * stride;
        prefetch(elements, (size_t)stride * PREFETCH_ELEMENTS);
        UNROLLED
        for (size_t j = 0; j < 4; j++)
            store_lane(dst + (i + j) * size, load_lane(elements + (ptrdiff_t)j * stride, size),
                       size);
    }
    for (; i < n; i++)
        store_lane(dst + i * size, load_lane(src + (ptrdiff_t)i * stride, size), size);
}

void simdc_pack_lanes(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, size_t n, size_t size) {
    WITH_LANE_SIZE(size, pack_lanes, dst, src, stride, n);
}
