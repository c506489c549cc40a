/* The loops of interleave.h. The including file defines SUPPORTED_WAYS. */
#pragma once

#include "kernels/permute/interleave.h"

#include "kernels/permute/rounds.h"

/* The multiplicative inverse of 3, modulo any power of two up to 128. */
static constexpr size_t INVERSE_OF_3 = 43;

/* Aligning the stores takes one more iteration, which fewer bytes of a plane do not amortize. */
static constexpr size_t MIN_ALIGNED_BYTES = 8 * VEC_BYTES;

enum direction : uint8_t { INTERLEAVE, DEINTERLEAVE, DEINTERLEAVE_NON_TEMPORAL, EXTRACT };

/* The bytes within which one pass of shuffles interleaves lanes of `size` bytes. */
INLINE size_t get_interleave_width(size_t ways, size_t size) {
    return ways == 3 ? get_shuffle_width(size >= 4) : get_zip_width(ways, size);
}

/* Lane i comes from vectors[(first + i * stride) % 3]. */
INLINE vec blend_three(const vec *vectors, size_t first, size_t stride, size_t size) {
    const vec lane = vec_byte_indices() % (uint8_t)get_interleave_width(3, size) / (uint8_t)size;
    const vec index = (lane * (uint8_t)stride + (uint8_t)first) % 3;
    const vec two =
        vec_blend(vec_equal(index, vec_splat(1, 1), SIMDC_I8), vectors[1], vectors[0], 1);
    return vec_blend(vec_equal(index, vec_splat(2, 1), SIMDC_I8), vectors[2], two, 1);
}

/* Lane i comes from lane first + i * stride, modulo the lane count. */
INLINE vec permute_lanes(vec value, size_t first, size_t stride, size_t size) {
    const vec lane = vec_byte_indices() / (uint8_t)size * (uint8_t)stride + (uint8_t)first;
    const vec indices = lane * (uint8_t)size + vec_byte_indices() % (uint8_t)size;
    return vec_permute(value, indices % (uint8_t)get_interleave_width(3, size), size >= 4);
}

/* The lane count is a power of two, so the elements of one plane lie in different lanes of the
 * three vectors. Blends collect them, and one shuffle sorts them. */
INLINE void interleave_three(vec *vectors, size_t size, bool deinterleaves) {
    const size_t lanes = get_interleave_width(3, size) / size;
    vec inputs[3];
    UNROLLED
    for (size_t i = 0; i < 3; i++)
        inputs[i] = deinterleaves
                        ? vectors[i]
                        : permute_lanes(vectors[i], -i * INVERSE_OF_3, INVERSE_OF_3, size);
    UNROLLED
    for (size_t i = 0; i < 3; i++) {
        const vec blended =
            blend_three(inputs, i * lanes % 3, deinterleaves ? 2 * lanes % 3 : 1, size);
        vectors[i] = deinterleaves ? permute_lanes(blended, i, 3, size) : blended;
    }
}

/* Whether the rows are accessed by 128-bit lanes, which puts those in order without shuffles. */
INLINE bool has_lane128_access(size_t ways, size_t size) {
    return ways == 3 && get_interleave_width(ways, size) < VEC_BYTES;
}

/* Turns one vector of each plane into consecutive rows, or the reverse. */
INLINE void interleave_vectors(vec *vectors, size_t ways, size_t size, bool deinterleaves) {
    const bool moves_lanes128 = ways != 3 && get_interleave_width(ways, size) < VEC_BYTES;
    if (moves_lanes128 && deinterleaves)
        interleave_by_rounds(vectors, ways, LANE128_BYTES, true);
    if (ways != 3)
        interleave_by_rounds(vectors, ways, size, deinterleaves);
    else if (size < get_interleave_width(ways, size))
        interleave_three(vectors, size, deinterleaves);
    if (moves_lanes128 && !deinterleaves)
        interleave_by_rounds(vectors, ways, LANE128_BYTES, false);
}

INLINE void run_iteration(uint8_t *rows, uint8_t *const *planes, size_t offset,
                          enum direction direction, size_t ways, size_t size) {
    const ptrdiff_t lane128_stride = (ptrdiff_t)(ways * LANE128_BYTES);
    vec vectors[MAX_REGISTER_WAYS];
    UNROLLED
    for (size_t i = 0; i < ways; i++)
        vectors[i] = direction == INTERLEAVE ? vec_load_once(planes[i] + offset)
                     : has_lane128_access(ways, size)
                         ? vec_load_lanes128(rows + i * LANE128_BYTES, lane128_stride)
                         : vec_load_once(rows + i * VEC_BYTES);
    interleave_vectors(vectors, ways, size, direction != INTERLEAVE);
    UNROLLED
    for (size_t i = 0; i < (direction == EXTRACT ? 1 : ways); i++) {
        if (direction == DEINTERLEAVE_NON_TEMPORAL)
            vec_stream(planes[i] + offset, vectors[i]);
        else if (direction != INTERLEAVE)
            vec_store(planes[i] + offset, vectors[i]);
        else if (has_lane128_access(ways, size))
            vec_store_lanes128(rows + i * LANE128_BYTES, lane128_stride, vectors[i]);
        else
            vec_store(rows + i * VEC_BYTES, vectors[i]);
    }
}

/* How many bytes of each plane precede the first aligned store. */
INLINE size_t count_head_bytes(const uint8_t *dst, size_t ways, size_t size) {
    const size_t shift = find_lowest_bit(ways);
    const size_t distance = -(uintptr_t)dst % VEC_BYTES >> shift;
    return distance * (ways % 3 ? 1 : INVERSE_OF_3) % (VEC_BYTES >> shift) & -size;
}

/* The inner loop runs up to three times: for one vector, from the first aligned store on, and for
 * the last vector. Those ranges overlap. */
INLINE void run_loop(uint8_t *rows, void *const *plane_list, size_t offset, size_t bytes,
                     enum direction direction, size_t ways, size_t size) {
    if (!(SUPPORTED_WAYS >> ways & 1) || (direction > DEINTERLEAVE && !is_lane_size(size)) ||
        (direction == EXTRACT && ways > MAX_EXTRACT_WAYS))
        return;
    uint8_t *planes[MAX_REGISTER_WAYS];
    UNROLLED
    for (size_t i = 0; i < (direction == EXTRACT ? 1 : ways); i++)
        planes[i] = plane_list[i];
    if (direction == DEINTERLEAVE_NON_TEMPORAL) {
        for (size_t done = 0; done < bytes; done += VEC_BYTES)
            run_iteration(rows + done * ways, planes, offset + done, direction, ways, size);
        return;
    }
    const size_t head = bytes < MIN_ALIGNED_BYTES ? 0
                        : direction == INTERLEAVE ? count_head_bytes(rows, ways, size)
                                                  : count_head_bytes(planes[0] + offset, 1, size);
    const size_t last = offset + bytes - VEC_BYTES;
    size_t first = offset;
    for (size_t limit = head ? offset : last;; limit = last) {
        /* Otherwise the compiler copies the inner loop for each range. */
        __asm__("" : "+r"(first), "+r"(limit));
        uint8_t *row = rows + (first - offset) * ways;
        do {
            run_iteration(row, planes, first, direction, ways, size);
            row += ways * VEC_BYTES;
            first += VEC_BYTES;
        } while (first <= limit);
        if (first == last + VEC_BYTES)
            return;
        first = limit == last ? last : offset + head;
    }
}

INLINE void dispatch_loop(uint8_t *rows, void *const *planes, size_t offset, size_t bytes,
                          size_t ways, size_t size, enum direction direction) {
    switch (ways) {
    case 2: WITH_VECTOR_SIZE(size, run_loop, rows, planes, offset, bytes, direction, 2); break;
    case 3: WITH_VECTOR_SIZE(size, run_loop, rows, planes, offset, bytes, direction, 3); break;
    case 4: WITH_VECTOR_SIZE(size, run_loop, rows, planes, offset, bytes, direction, 4); break;
    case 6: WITH_VECTOR_SIZE(size, run_loop, rows, planes, offset, bytes, direction, 6); break;
    default: WITH_VECTOR_SIZE(size, run_loop, rows, planes, offset, bytes, direction, 8); break;
    }
}

static void interleave(uint8_t *rows, void *const *planes, size_t offset, size_t bytes, size_t ways,
                       size_t size) {
    dispatch_loop(rows, planes, offset, bytes, ways, size, INTERLEAVE);
}

static void deinterleave(uint8_t *rows, void *const *planes, size_t offset, size_t bytes,
                         size_t ways, size_t size) {
    dispatch_loop(rows, planes, offset, bytes, ways, size, DEINTERLEAVE);
}

static void deinterleave_non_temporal(uint8_t *rows, void *const *planes, size_t offset,
                                      size_t bytes, size_t ways, size_t size) {
    dispatch_loop(rows, planes, offset, bytes, ways, size, DEINTERLEAVE_NON_TEMPORAL);
}

static void extract(uint8_t *rows, void *const *planes, size_t offset, size_t bytes, size_t ways,
                    size_t size) {
    dispatch_loop(rows, planes, offset, bytes, ways, size, EXTRACT);
}

#define INTERLEAVE_KERNELS                                                                         \
    {VEC_BYTES,                                                                                    \
     SUPPORTED_WAYS,                                                                               \
     interleave,                                                                                   \
     deinterleave,                                                                                 \
     HAS_STREAMING ? deinterleave_non_temporal : nullptr,                                          \
     extract}
