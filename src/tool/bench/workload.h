/* What `simdcompact bench` times: a library call, and the baseline loops that do the same job. */
#pragma once

#include <simdcompact.h>

/* The arguments of one call. `src` and `second_src` hold `n` random elements of `size` bytes. */
struct call {
    size_t n, size;
    size_t side; /* of a square matrix of `n` elements */
    void *restrict dst, *restrict second_dst;
    const void *restrict src, *restrict second_src;
    const uint32_t *restrict indices;
    /* A bitmap, or the values that a predicate reads. Successive calls cycle through `mask_count`
     * masks, `mask_stride` bytes apart, so that the branch predictor cannot learn them. */
    const void *restrict mask;
    size_t mask_count, mask_stride;
};

/* Each output has this many bytes after its `n` elements. A baseline may write past its result, and
 * must then zero those bytes again, so that whole outputs can be compared. */
static constexpr size_t OUTPUT_PADDING = 64;

/* Returns what the library's function does. */
typedef int64_t implementation(const struct call *call);

struct workload {
    const char *name; /* A null name ends a list of workloads. */
    size_t sizes[4];
    implementation *library, *baselines[2];
    /* Adds the other inputs, and may round `n` down. It may be null. */
    void (*prepare)(struct call *call);
};

extern const struct workload mask_workloads[], index_workloads[], permute_workloads[],
    scan_workloads[], string_workloads[];

#define LOOP [[gnu::always_inline]] static inline

/* Defines an implementation from the loop that follows, in which `size` is a constant. */
#define BASELINE(name)                                                                             \
    LOOP int64_t name##_loop(struct call call, size_t size);                                       \
    static int64_t name(const struct call *restrict call) {                                        \
        switch (call->size) {                                                                      \
        case 1: return name##_loop(*call, 1);                                                      \
        case 2: return name##_loop(*call, 2);                                                      \
        case 4: return name##_loop(*call, 4);                                                      \
        default: return name##_loop(*call, 8);                                                     \
        }                                                                                          \
    }                                                                                              \
    LOOP int64_t name##_loop(struct call call, size_t size)

/* Typed accesses, which the compiler can vectorize. */
LOOP int64_t load_integer(const void *array, size_t i, size_t size) {
    switch (size) {
    case 1: return ((const int8_t *)array)[i];
    case 2: return ((const int16_t *)array)[i];
    case 4: return ((const int32_t *)array)[i];
    default: return ((const int64_t *)array)[i];
    }
}

LOOP void store_integer(void *array, size_t i, size_t size, uint64_t value) {
    switch (size) {
    case 1: ((uint8_t *)array)[i] = (uint8_t)value; break;
    case 2: ((uint16_t *)array)[i] = (uint16_t)value; break;
    case 4: ((uint32_t *)array)[i] = (uint32_t)value; break;
    default: ((uint64_t *)array)[i] = value; break;
    }
}

LOOP void copy_element(void *dst, size_t dst_index, const void *src, size_t src_index,
                       size_t size) {
    store_integer(dst, dst_index, size, load_integer(src, src_index, size));
}

static inline uint32_t get_signed_type(size_t size) {
    return size == 1 ? SIMDC_I8 : size == 2 ? SIMDC_I16 : size == 4 ? SIMDC_I32 : SIMDC_I64;
}

/* Sets `mask` to bitmaps that select half of the elements at random. */
void prepare_bitmaps(struct call *call);
#define BITMAP(call) (&(simdc_mask){.data = (call)->mask, .type = SIMDC_BIT})

/* Sets `indices` to random values below `n`. */
void prepare_indices(struct call *call);
#define INDICES(call) (&(simdc_index){.data = (call)->indices, .type = SIMDC_U32})
