#pragma once

#include <primitives.h>

#define NATIVE_EXTREME_BYTES 4

#define EXTREME(suffix, lanes)                                                                     \
    (vec)(is_max ? vmaxq_##suffix((lanes)a, (lanes)b) : vminq_##suffix((lanes)a, (lanes)b))

INLINE vec vec_native_extreme(vec a, vec b, uint32_t type, bool is_max) {
    switch (type) {
    case SIMDC_U8: return EXTREME(u8, uint8x16_t);
    case SIMDC_I8: return EXTREME(s8, int8x16_t);
    case SIMDC_U16: return EXTREME(u16, uint16x8_t);
    case SIMDC_I16: return EXTREME(s16, int16x8_t);
    case SIMDC_U32: return EXTREME(u32, uint32x4_t);
    default: return EXTREME(s32, int32x4_t);
    }
}

#undef EXTREME
