#include "arrays.h"

#include "tool.h"

#include <stdlib.h>
#include <string.h>

/* Each allocation starts with a pointer to the previous one, padded to a cache line. */
static constexpr size_t CACHE_LINE_BYTES = 64;
static void *last_block;

void *allocate_zeroed(size_t bytes) {
    void *block;
    if (posix_memalign(&block, CACHE_LINE_BYTES, CACHE_LINE_BYTES + bytes))
        exit_with_error(CANNOT_RUN, "out of memory: cannot allocate %zu bytes", bytes);
    *(void **)block = last_block;
    last_block = block;
    return memset((char *)block + CACHE_LINE_BYTES, 0, bytes);
}

void *allocate_random(size_t bytes) {
    static unsigned short state[3];
    uint32_t *words = allocate_zeroed(bytes + sizeof *words);
    for (size_t i = 0; i <= bytes / sizeof *words; i++)
        words[i] = (uint32_t)jrand48(state);
    return words;
}

void free_all_arrays(void) {
    while (last_block) {
        void *block = last_block;
        last_block = *(void **)block;
        free(block);
    }
}

/* The byte offset of the low `size` bytes in a 64-bit integer. */
static size_t get_low_bytes_offset(size_t size) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(uint64_t) - size : 0;
}

uint64_t load_element(const void *array, size_t i, size_t size) {
    uint64_t value = 0;
    memcpy((char *)&value + get_low_bytes_offset(size), (const char *)array + i * size, size);
    return value;
}

void store_element(void *array, size_t i, size_t size, uint64_t value) {
    memcpy((char *)array + i * size, (char *)&value + get_low_bytes_offset(size), size);
}

size_t find_mismatch(const uint8_t *actual, const uint8_t *expected, size_t bytes) {
    if (!memcmp(actual, expected, bytes))
        return bytes;
    size_t offset = 0;
    while (actual[offset] == expected[offset])
        offset++;
    return offset;
}
