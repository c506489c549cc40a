#include "support/random.h"

#include "support/numbers.h"

#include <string.h>

static uint64_t state;
static const uint8_t *fuzz_next, *fuzz_end;

void seed_random(uint64_t seed) {
    state = seed;
    fuzz_next = fuzz_end = nullptr;
}

void set_fuzz_input(const uint8_t *input, size_t length) {
    state = length;
    fuzz_next = input;
    fuzz_end = input + length;
}

/* SplitMix64. */
uint64_t draw_from_stream(uint64_t *stream) {
    uint64_t mixed = *stream += UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
    return mixed ^ mixed >> 31;
}

static uint64_t draw_bytes(size_t bytes) {
    if (!fuzz_next || (size_t)(fuzz_end - fuzz_next) < bytes)
        return draw_from_stream(&state);
    uint64_t value = 0;
    while (bytes--)
        value = value << 8 | *fuzz_next++;
    return value;
}

uint64_t draw_u64(void) {
    return draw_bytes(8);
}

size_t draw_below(size_t limit) {
    return (size_t)(draw_bytes(limit <= 256 ? 1 : limit <= 65536 ? 2 : 8) % limit);
}

bool draw_one_in(size_t denominator) {
    return draw_below(denominator) == denominator - 1;
}

void fill_random_bytes(void *dst, size_t bytes) {
    uint64_t stream = draw_u64();
    for (size_t offset = 0; offset < bytes; offset += 8) {
        uint64_t word = draw_from_stream(&stream);
        if (bytes - offset >= 8)
            memcpy((uint8_t *)dst + offset, &word, 8);
        else
            memcpy((uint8_t *)dst + offset, &word, bytes - offset);
    }
}

size_t draw_length(void) {
    static const size_t boundaries[] = {8, 16, 32, 64, 128, 256, 512, 1024, 4096, 4096, 8192};
    switch (draw_below(16)) {
    case 0: return draw_below(4);
    case 1:
    case 2:
    case 3: return draw_below(70);
    case 4:
    case 5:
    case 6:
    case 7: return draw_below(300);
    case 8:
    case 9:
    case 10:
    case 11: return DRAW_ELEMENT(boundaries) + draw_below(5) - 2;
    case 12:
    case 13: return draw_below(5000);
    case 14: return draw_below(13000);
    default: return draw_one_in(4) ? 32700 + draw_below(40000) : 4096 * (1 + draw_below(4));
    }
}

size_t draw_element_size(size_t n) {
    static const size_t common[] = {1, 1, 1, 2, 2, 4, 4, 4, 8, 8, 16, 16, 12, 12, 3, 24};
    if (!draw_one_in(4))
        return DRAW_ELEMENT(common);
    return 1 + draw_below(n < 300 && draw_one_in(4) ? 1500 : n < 5000 ? 80 : 33);
}

uint32_t draw_type(void) {
    return SIMDC_U8 + (uint32_t)draw_below(10);
}

static uint64_t make_special_float(uint64_t random_bits, size_t size) {
    size_t fraction_bits = size == 4 ? 23 : 52;
    uint64_t sign = UINT64_C(1) << (8 * size - 1);
    uint64_t infinity = (sign - 1) >> fraction_bits << fraction_bits;
    uint64_t one = infinity >> 1 >> fraction_bits << fraction_bits;
    uint64_t quiet_nan = infinity | UINT64_C(1) << (fraction_bits - 1);
    uint64_t magnitudes[] = {0, 0, 1, one, one + 1, infinity - 1, infinity, quiet_nan | 5};
    return magnitudes[random_bits % 8] | (random_bits & 8 ? sign : 0);
}

void fill_random_values(void *dst, size_t n, uint32_t type) {
    size_t size = get_type_size(type);
    uint64_t stream = draw_u64();
    for (size_t i = 0; i < n; i++) {
        uint64_t value = draw_from_stream(&stream);
        uint64_t wraparound = (value >> 8 & 1) << (8 * size - 1);
        if (value & 1)
            value = draw_from_stream(&stream);
        else if (type >= SIMDC_F32)
            value = make_special_float(value >> 1, size);
        else
            value = wraparound + (value >> 16) % 5 - 2;
        store_unsigned((uint8_t *)dst + i * size, size, value);
    }
}

void fill_random_booleans(uint8_t *pattern, size_t n) {
    static const uint16_t densities_per_1024[] = {0,   1,   1,   4,   10,   30,   60,  100,
                                                  256, 512, 512, 900, 1010, 1023, 1024};
    static const size_t max_chunk_lengths[] = {SIZE_MAX, SIZE_MAX, SIZE_MAX, 40, 700, 9000};
    size_t max_chunk_length = DRAW_ELEMENT(max_chunk_lengths);
    bool is_runs = max_chunk_length != SIZE_MAX && draw_one_in(2);
    size_t density = DRAW_ELEMENT(densities_per_1024);
    uint64_t stream = draw_u64();
    for (size_t i = 0; i < n;) {
        size_t end =
            max_chunk_length == SIZE_MAX ? n : i + 1 + draw_from_stream(&stream) % max_chunk_length;
        for (; i < end && i < n; i++)
            pattern[i] = draw_from_stream(&stream) % 1024 < density;
        size_t next =
            draw_from_stream(&stream) % (sizeof densities_per_1024 / sizeof *densities_per_1024);
        density = is_runs ? (density ? 0 : 1024) : densities_per_1024[next];
    }
}
