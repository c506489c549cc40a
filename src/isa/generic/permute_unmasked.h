/* Parts of vectors, for ISAs without fast masked loads and stores. */
#pragma once

#define HAS_MASKED_STORE 0 /* vec_store_where is one instruction */

/* Reads only bytes `first` to `end` of the vector at an address. The others are zero. */
INLINE vec vec_load_range(uintptr_t src, size_t first, size_t end) {
    uint8_t bytes[VEC_BYTES] = {};
    memcpy(bytes + first, (const void *)(src + first), end - first);
    return vec_load(bytes);
}

/* Writes only the bytes whose bits are set. */
INLINE void vec_store_where(uint8_t *dst, vec value, uint64_t bits) {
    for (; bits; bits &= bits - 1)
        dst[find_lowest_bit(bits)] = value[find_lowest_bit(bits)];
}
