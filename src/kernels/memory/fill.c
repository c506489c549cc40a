#include "kernels/memory/fill.h"

#include <partial.h>
#include <repeat.h>

static void fill(uint8_t *dst, const uint8_t *element, size_t n, size_t size) {
    const size_t bytes = n * size;
    if (has_equal_lanes(element, size)) {
        const vec repeated = vec_load_repeated(element, get_vector_lane_size(size));
        size_t done = 0;
        UNROLL(4)
        for (; done < bytes - bytes % VEC_BYTES; done += VEC_BYTES)
            vec_store(dst + done, repeated);
        if (done < bytes)
            vec_store_partial(dst + done, repeated, bytes - done);
    } else if (n) {
        /* Each copy doubles the filled prefix, until a longer one would read from beyond L1. */
        constexpr size_t MAX_PREFIX_BYTES = 8192;
        memcpy(dst, element, size);
        for (size_t done = size, chunk = size; done < bytes; done += chunk) {
            chunk = done <= MAX_PREFIX_BYTES ? done : chunk;
            memcpy(dst + done, dst, min_size(chunk, bytes - done));
        }
    }
}

DEFINE_KERNELS(fill) = {fill};
