#pragma once

#include <primitives.h>

INLINE vec vec_load_partial(const uint8_t *src, size_t bytes) {
    return (vec)_mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, (unsigned)bytes), src);
}

INLINE void vec_store_partial(uint8_t *dst, vec value, size_t bytes) {
    _mm512_mask_storeu_epi8(dst, _bzhi_u64(UINT64_MAX, (unsigned)bytes), (__m512i)value);
}
