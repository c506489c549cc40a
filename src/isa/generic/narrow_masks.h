/* For ISAs that have defined vec_narrow_masks, which halves the lanes of two vectors to make one.
 */
#pragma once

INLINE vec_mask vec_narrow_four_masks(const vec_mask *vectors) {
    return vec_narrow_masks(vec_narrow_masks(vectors[0], vectors[1]),
                            vec_narrow_masks(vectors[2], vectors[3]));
}

/* Turns `size` lane masks into one with byte lanes. */
INLINE vec_mask vec_narrow_masks_to_bytes(const vec_mask *vectors, size_t size) {
    switch (size) {
    case 1: return vectors[0];
    case 2: return vec_narrow_masks(vectors[0], vectors[1]);
    case 4: return vec_narrow_four_masks(vectors);
    default:
        return vec_narrow_masks(vec_narrow_four_masks(vectors), vec_narrow_four_masks(vectors + 4));
    }
}
