#include "kernels/memory/non_temporal.h"

#include "common/prefetch.h"

#include <primitives.h>

INLINE void stream_line(uint8_t *dst, const uint8_t *src) {
    UNROLLED
    for (size_t i = 0; i < CACHE_LINE; i += VEC_BYTES)
        vec_stream(dst + i, vec_load(src + i));
}

/* A partial last line gets ordinary stores, which delay all later stores if they miss the cache. */
INLINE void prefetch_last_line(const uint8_t *dst, size_t bytes) {
    if (((uintptr_t)dst + bytes) % CACHE_LINE)
        prefetch(dst, bytes);
}

static uint8_t *stage(uint8_t *dst, output_function *function, void *arguments,
                      const struct output_loop *loop) {
    const size_t multiple = max_size(loop->multiple, 1);
    const size_t chunk_length = STAGING_CHUNK_BYTES / (loop->item_bytes * multiple) * multiple;
    if (!HAS_STREAMING || !chunk_length)
        return function(dst, arguments, 0, loop->n);
    prefetch_last_line(dst, loop->n * loop->item_bytes);
    /* The buffer has the alignment of `dst`, and its bytes from `start` to `end` belong there. */
    alignas(CACHE_LINE) uint8_t buffer[CACHE_LINE + STAGING_CHUNK_BYTES + STAGING_PADDING];
    uint8_t *start = buffer + (uintptr_t)dst % CACHE_LINE;
    uint8_t *end = start;
    for (size_t first = 0; first < loop->n; first += chunk_length) {
        UNROLLED
        for (size_t i = 0; i < 2; i++)
            if (loop->inputs[i].item_bytes)
                prefetch_stream(loop->inputs[i].data + first * loop->inputs[i].item_bytes,
                                chunk_length * loop->inputs[i].item_bytes);
        end = function(end, arguments, first, min_size(first + chunk_length, loop->n));
        const uint8_t *line = buffer;
        if (UNLIKELY(start != buffer)) {
            if (end < buffer + CACHE_LINE)
                continue;
            line += CACHE_LINE;
            memcpy(dst, start, (size_t)(line - start));
            dst += line - start;
            start = buffer;
        }
        for (; line + CACHE_LINE <= end; line += CACHE_LINE, dst += CACHE_LINE)
            stream_line(dst, line);
        UNROLLED
        for (size_t i = 0; i < CACHE_LINE; i += VEC_BYTES)
            vec_store(buffer + i, vec_load(line + i));
        end -= line - buffer;
    }
    /* An empty output may be nullptr. */
    if (end != start)
        memcpy(dst, start, (size_t)(end - start));
    return dst + (end - start);
}

static void copy(uint8_t *dst, const uint8_t *src, size_t bytes) {
    size_t done = HAS_STREAMING ? min_size(-(uintptr_t)dst % CACHE_LINE, bytes) : bytes;
    prefetch_last_line(dst, bytes);
    memcpy(dst, src, done);
    for (; bytes - done >= CACHE_LINE; done += CACHE_LINE) {
        prefetch(src, done + PREFETCH_DISTANCE_STREAMING);
        stream_line(dst + done, src + done);
    }
    memcpy(dst + done, src + done, bytes - done);
}

static void fence(void) {
    stream_fence();
}

DEFINE_KERNELS(non_temporal) = {stage, copy, fence};
