/* For ISAs that gain nothing by narrowing lane masks first, and have defined vec_mask_to_bits. */
#pragma once

/* One bit for each lane of `size` lane masks, which makes VEC_BYTES bits. */
INLINE uint64_t vec_masks_to_bits(const vec_mask *vectors, size_t size) {
    uint64_t bits = 0;
    UNROLLED
    for (size_t i = 0; i < size; i++)
        bits |= vec_mask_to_bits(vectors[i], size) << i * (VEC_BYTES / size);
    return bits;
}
