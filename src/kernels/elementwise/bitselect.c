#include "kernels/elementwise/bitselect.h"

#include <partial.h>

INLINE vec vec_select_bits(vec if_true, vec if_false, vec bits) {
    return ((if_true ^ if_false) & bits) ^ if_false;
}

static void bitselect(uint8_t *dst, const uint8_t *if_true, const uint8_t *if_false,
                      const uint8_t *bits, size_t bytes) {
    size_t i = 0;
    UNROLL(2)
    for (; i < bytes - bytes % VEC_BYTES; i += VEC_BYTES)
        vec_store(dst + i, vec_select_bits(vec_load(if_true + i), vec_load_once(if_false + i),
                                           vec_load(bits + i)));
    if (i < bytes)
        vec_store_partial(dst + i,
                          vec_select_bits(vec_load_partial(if_true + i, bytes - i),
                                          vec_load_partial(if_false + i, bytes - i),
                                          vec_load_partial(bits + i, bytes - i)),
                          bytes - i);
}

DEFINE_KERNELS(bitselect) = {bitselect};
