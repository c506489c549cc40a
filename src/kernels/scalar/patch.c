#include "kernels/scalar/patch.h"

#include "common/copy.h"

INLINE void patch_from_packed(uint8_t *dst, const uint8_t *src, const uint16_t *positions,
                              size_t count, struct copy_widths widths) {
    UNROLL(4)
    for (size_t i = 0; i < count; i++, src += widths.size)
        copy_element(dst + positions[i] * widths.size, src, widths);
}

void simdc_patch_from_packed(uint8_t *dst, const uint8_t *src, const uint16_t *positions,
                             size_t count, size_t size) {
    WITH_COPY_WIDTHS(size, patch_from_packed, dst, src, positions, count);
}

INLINE void patch_from_operand(uint8_t *dst, struct operand src, const uint16_t *positions,
                               size_t count, struct copy_widths widths) {
    UNROLL(2)
    for (size_t i = 0; i < count; i++)
        copy_element(dst + positions[i] * widths.size, advance_operand(src, positions[i]).data,
                     widths);
}

void simdc_patch_from_operand(uint8_t *dst, struct operand src, const uint16_t *positions,
                              size_t count, size_t size) {
    WITH_COPY_WIDTHS(size, patch_from_operand, dst, src, positions, count);
}
