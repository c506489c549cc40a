#include "kernels/permute/reverse.h"

#include <partial.h>
#include <permute.h>

INLINE uint64_t load_reversed_word(const uint8_t *src, size_t size) {
    constexpr uint64_t EVEN_BYTES = UINT64_MAX / 0xFFFF * 0xFF;
    uint64_t word = load_lane(src, WORD_BYTES);
    if (size >= 4)
        return size == 4 ? word << 32 | word >> 32 : word;
    word = __builtin_bswap64(word);
    return size == 1 ? word : (word & EVEN_BYTES) << 8 | (word >> 8 & EVEN_BYTES);
}

/* Where a shuffle cannot reverse the 128-bit lanes, the loads do. */
INLINE vec load_reversed(const uint8_t *src, size_t size) {
    if (!HAS_BYTE_SHUFFLE && size < LANE128_BYTES)
        return (vec)(vec_u64){load_reversed_word(src + WORD_BYTES, size),
                              load_reversed_word(src, size)};
    const size_t width = get_shuffle_width(size >= 4);
    const vec value = width == VEC_BYTES ? vec_load(src)
                                         : vec_load_lanes128(src + VEC_BYTES - LANE128_BYTES,
                                                             -(ptrdiff_t)LANE128_BYTES);
    const vec indices = vec_byte_indices() % (uint8_t)width ^ (uint8_t)(width - size);
    return size < width ? vec_permute(value, indices, size >= 4) : value;
}

/* The first and the last vector overlap the aligned ones. */
INLINE void reverse_vectors(uint8_t *dst, const uint8_t *end, size_t bytes, size_t size) {
    if (bytes < VEC_BYTES) {
        UNROLL(1)
        for (size_t done = 0; done < bytes; done += size)
            memcpy(dst + done, end - done - size, size);
        return;
    }
    vec_store(dst, load_reversed(end - VEC_BYTES, size));
    UNROLL(2)
    for (size_t done = -(uintptr_t)dst % VEC_BYTES & -size; done + VEC_BYTES < bytes;
         done += VEC_BYTES)
        vec_store(dst + done, load_reversed(end - done - VEC_BYTES, size));
    vec_store(dst + bytes - VEC_BYTES, load_reversed(end - bytes, size));
}

static void reverse(uint8_t *dst, const uint8_t *end, size_t bytes, size_t size) {
    WITH_VECTOR_SIZE(size, reverse_vectors, dst, end, bytes);
}

INLINE void swap_vectors(uint8_t *start, uint8_t *end, size_t bytes, size_t size) {
    UNROLL(2)
    for (; bytes >= VEC_BYTES; bytes -= VEC_BYTES, start += VEC_BYTES) {
        end -= VEC_BYTES;
        const vec value = load_reversed(start, size);
        vec_store(start, load_reversed(end, size));
        vec_store(end, value);
    }
    UNROLL(1)
    for (; bytes; bytes -= size, start += size) {
        end -= size;
        uint8_t element[LANE128_BYTES];
        memcpy(element, start, size);
        memcpy(start, end, size);
        memcpy(end, element, size);
    }
}

static void swap_reversed(uint8_t *start, uint8_t *end, size_t bytes, size_t size) {
    WITH_VECTOR_SIZE(size, swap_vectors, start, end, bytes);
}

static void swap_bytes(uint8_t *a, uint8_t *b, size_t bytes) {
    for (; bytes >= VEC_BYTES; bytes -= VEC_BYTES, a += VEC_BYTES, b += VEC_BYTES) {
        const vec value = vec_load(a);
        vec_store(a, vec_load(b));
        vec_store(b, value);
    }
    if (bytes) {
        const vec value = vec_load_partial(a, bytes);
        vec_store_partial(a, vec_load_partial(b, bytes), bytes);
        vec_store_partial(b, value, bytes);
    }
}

DEFINE_KERNELS(reverse) = {reverse, swap_reversed, swap_bytes};
