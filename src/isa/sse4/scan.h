#pragma once

#include "isa/generic/scan128.h"
#include "isa/x86/scan_common.h"

INLINE vec vec_shift_in(vec before, vec lanes, size_t bytes) {
    return vec_shift_in128(before, lanes, bytes);
}

INLINE vec vec_add_pairs(vec a, vec b, size_t size, size_t /* level */) {
    return size == 4 ? (vec)_mm_hadd_ps((__m128)a, (__m128)b)
                     : (vec)_mm_hadd_pd((__m128d)a, (__m128d)b);
}
