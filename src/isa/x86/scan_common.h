/* What the scans of the x86 backends have in common. */
#pragma once

#include "isa/x86/width.h"

/* As vec_shift_in, within each 16 bytes. */
INLINE vec vec_shift_in128(vec before, vec lanes, size_t bytes) {
    switch (bytes) {
    case 1: return (vec)FULL_WIDTH(alignr_epi8)((full_width)lanes, (full_width)before, 15);
    case 2: return (vec)FULL_WIDTH(alignr_epi8)((full_width)lanes, (full_width)before, 14);
    case 4: return (vec)FULL_WIDTH(alignr_epi8)((full_width)lanes, (full_width)before, 12);
    default: return (vec)FULL_WIDTH(alignr_epi8)((full_width)lanes, (full_width)before, 8);
    }
}

#if VEC_BYTES == 64
#define LOAD_HALF(from) _mm256_loadu_si256(from)
#define AS_FLOATS(half) _mm256_castsi256_ps(half)
#else
#define LOAD_HALF(from) load16(from, VEC_BYTES / 2)
#define AS_FLOATS(half) _mm_castsi128_ps(half)
#endif

#define EXTEND(bits, to, narrow)                                                                   \
    (vec)(is_signed(type) ? FULL_WIDTH(cvtepi##bits##_epi##to)(narrow)                             \
                          : FULL_WIDTH(cvtepu##bits##_epi##to)(narrow))

INLINE vec vec_load_converted(const void *from, uint32_t type, size_t size) {
    if (type == SIMDC_F32)
        return (vec)FULL_WIDTH(cvtps_pd)(AS_FLOATS(LOAD_HALF(from)));
    if (get_type_size(type) == 4)
        return EXTEND(32, 64, LOAD_HALF(from));
    if (get_type_size(type) == 2)
        return size == 4 ? EXTEND(16, 32, LOAD_HALF(from))
                         : EXTEND(16, 64, load16(from, VEC_BYTES / 4));
    return size == 2   ? EXTEND(8, 16, LOAD_HALF(from))
           : size == 4 ? EXTEND(8, 32, load16(from, VEC_BYTES / 4))
                       : EXTEND(8, 64, load16(from, VEC_BYTES / 8));
}

#undef EXTEND
#undef AS_FLOATS
#undef LOAD_HALF

INLINE vec vec_prevent_reassociation(vec value) {
    return vec_force_register(value);
}
