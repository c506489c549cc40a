/* Two table shuffles of eight lanes at once, which share their load. */
#pragma once

#include "isa/generic/shuffle_compress.h"

#define PAIRED_SIZE (VEC_BYTES == 16 ? 1 : 2)

INLINE uint8_t *compress_pair(uint8_t *dst, const uint8_t *src, uint64_t bits, size_t size) {
    const uint64_t low = bits & 0xFF;
    const uint64_t high = bits >> 8 & 0xFF;
    uint8_t *middle = dst + count_mask_bits(low) * size;
    if (size == 1) {
        __m128 rows = _mm_loadh_pi((__m128)load16(get_compress_row(low, 1), 8),
                                   (const void *)get_compress_row(high, 1));
        bytes16 packed =
            shuffle16(load16(src, 16), (bytes16)rows | _mm_set_epi64x(0x0808080808080808, 0));
        store16(dst, packed, 8);
        _mm_storeh_pi((void *)middle, (__m128)packed);
    }
#if VEC_BYTES > 16
    if (size == 2) {
        __m256i rows = _mm256_loadu2_m128i((const void *)get_compress_row(high, 2),
                                           (const void *)get_compress_row(low, 2));
        __m256i packed = _mm256_shuffle_epi8(_mm256_loadu_si256((const void *)src), rows);
        store16(dst, _mm256_castsi256_si128(packed), 16);
        store16(middle, _mm256_extracti128_si256(packed, 1), 16);
    }
#endif
    return middle + count_mask_bits(high) * size;
}
