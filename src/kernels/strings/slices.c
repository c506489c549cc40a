#include "kernels/strings/slices.h"

#include "common/copy.h"
#include "kernels/scan/sklansky.h"

#include <partial.h>

INLINE uint64_t or_lanes(vec lanes, size_t size) {
    uint64_t all = 0;
    UNROLLED
    for (size_t i = 0; i < VEC_BYTES / WORD_BYTES; i++)
        all |= ((vec_u64)lanes)[i];
    return size == 4 ? (uint32_t)(all | all >> 32) : all;
}

INLINE bool measure(struct slices *slices, size_t size) {
    const struct typed_op subtract = TYPED_OP(get_signed_type(size), SIMDC_SUB);
    const struct scan_form sum = {TYPED_OP(subtract.type, SIMDC_ADD)};
    const uint64_t max_offset = get_sign_bit(size) - 1;
    const size_t bytes = slices->count * size;
    const vec limit = vec_splat(slices->limit < max_offset ? slices->limit : max_offset, size);
    uint8_t *starts = slices->starts;
    uint8_t *ends = slices->ends;
    uint8_t *offsets = slices->offsets;
    vec_store(starts + bytes, (vec){});
    vec_store(ends + bytes, (vec){});
    struct partial total = {vec_splat(slices->total, size)};
    vec signs = {};
    vec length_bits = {};
    for (size_t i = 0; i < bytes; i += VEC_BYTES) {
        const vec start = vec_load(starts + i);
        const vec end = vec_load(ends + i);
        struct partial lengths = {vec_combine(end, start, subtract)};
        signs |= start | end | vec_combine(limit, end, subtract);
        length_bits |= lengths.value;
        scan_group(&lengths, 1, &total, sum);
        if (offsets && LIKELY(i + VEC_BYTES <= bytes))
            vec_store(offsets + size + i, lengths.value);
        else if (offsets)
            vec_store_partial(offsets + size + i, lengths.value, bytes - i);
    }
    /* An offset that is negative or past the limit counts as too long, as a negative length does.
     */
    const uint64_t max_length =
        or_lanes(length_bits | (signs & vec_splat(~max_offset, size)), size);
    if (max_length > max_offset / MAX_SLICE_COUNT)
        return false;
    slices->max_length = max_length;
    slices->total += (vec_lane(total.value, 0, size) - slices->total) & get_unsigned_max(size);
    return true;
}

static bool measure_32(struct slices *slices) {
    return measure(slices, 4);
}

static bool measure_64(struct slices *slices) {
    return measure(slices, 8);
}

INLINE void copy_chunk(uint8_t *dst, const uint8_t *src, size_t bytes) {
    typedef uint8_t chunk32 __attribute__((vector_size(32), aligned(1), may_alias));
    if (bytes >= VEC_BYTES) {
        UNROLLED
        for (size_t i = 0; i < bytes; i += VEC_BYTES)
            vec_store(dst + i, vec_load(src + i));
    } else if (bytes == sizeof(chunk32)) {
        *(chunk32 *)dst = *(const chunk32 *)src;
    } else {
        memcpy(dst, src, bytes);
    }
}

static void copy_exactly(uint8_t *dst, const uint8_t *src, size_t length) {
    if (length - 1 < 3) {
        dst[0] = src[0];
        dst[length / 2] = src[length / 2];
        dst[length - 1] = src[length - 1];
    } else if (length > 32) {
        memcpy(dst, src, length);
    } else if (length) {
        copy_few_bytes(dst, src, length);
    }
}

/* No branch depends on the length of a slice that fits the chunks. No chunk but the first extends
 * past its slice, so none touches a cache line needlessly. */
INLINE void copy_slices(struct slice_copy copy, size_t first, size_t end, size_t chunk,
                        size_t chunk_count, size_t size) {
    const size_t overread_limit = copy.readable_bytes - min_size(copy.readable_bytes, chunk - 1);
    /* The last slices have no later ones to overwrite their excess. */
    size_t chunked_end = end;
    while (chunked_end > first &&
           copy.writable_bytes - load_offset(copy.offsets, chunked_end - 1, size) < chunk)
        chunked_end--;
    for (size_t i = first; i < end; i++) {
        size_t offset = load_offset(copy.offsets, i, size);
        for (; i < chunked_end; i++) {
            const size_t start = load_offset(copy.starts, i, size);
            const size_t next = load_offset(copy.offsets, i + 1, size);
            if (UNLIKELY(start >= overread_limit))
                break;
            if (UNLIKELY(next - offset > chunk * chunk_count))
                break;
            const size_t last = max_size(next - offset, chunk) - chunk;
            UNROLLED
            for (size_t j = 0; j < chunk_count; j++) {
                const size_t part = !j                     ? 0
                                    : j + 1 == chunk_count ? last
                                                           : min_size(j * chunk, last);
                copy_chunk(copy.dst + offset + part, copy.src + start + part, chunk);
            }
            offset = next;
        }
        if (i < end)
            copy_exactly(copy.dst + offset, copy.src + load_offset(copy.starts, i, size),
                         load_offset(copy.offsets, i + 1, size) - offset);
    }
}

#define FOR_EACH_CHUNKING(X) X(8, 1) X(16, 1) X(32, 1) X(32, 2) X(64, 1) X(64, 4)

#define DEFINE_COPY(chunk, count, size)                                                            \
    static void copy_##count##x##chunk##_##size(const struct slice_copy *copy, size_t first,       \
                                                size_t end) {                                      \
        copy_slices(*copy, first, end, chunk, count, size);                                        \
    }
#define DEFINE_COPIES(chunk, count) DEFINE_COPY(chunk, count, 4) DEFINE_COPY(chunk, count, 8)
#define LIST_COPIES(chunk, count) {copy_##count##x##chunk##_4, copy_##count##x##chunk##_8},

FOR_EACH_CHUNKING(DEFINE_COPIES)

DEFINE_KERNELS(slices) = {{measure_32, measure_64}, {FOR_EACH_CHUNKING(LIST_COPIES)}};
