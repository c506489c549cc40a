#pragma once

#include "isa/x86/width.h"

#define NATIVE_EXTREME_BYTES (VEC_BYTES == 64 ? 8 : 4)

#define EXTREME(lanes)                                                                             \
    (vec)(is_max ? FULL_WIDTH(max_##lanes)((full_width)a, (full_width)b)                           \
                 : FULL_WIDTH(min_##lanes)((full_width)a, (full_width)b))

INLINE vec vec_native_extreme(vec a, vec b, uint32_t type, bool is_max) {
    switch (type) {
    case SIMDC_U8: return EXTREME(epu8);
    case SIMDC_I8: return EXTREME(epi8);
    case SIMDC_U16: return EXTREME(epu16);
    case SIMDC_I16: return EXTREME(epi16);
    case SIMDC_U32: return EXTREME(epu32);
#if NATIVE_EXTREME_BYTES == 8
    case SIMDC_U64: return EXTREME(epu64);
    case SIMDC_I64: return EXTREME(epi64);
#endif
    default: return EXTREME(epi32);
    }
}

#undef EXTREME
