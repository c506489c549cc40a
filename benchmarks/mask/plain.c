/* Plain C baselines: a branchless loop, and a loop over the set bits. Bitmaps are
 * padded, and the inputs are as in simdcompact.c. */
#include "bit_loops.h"
#include "job.h"

#include <endian.h>
#include <string.h>

#define ARRAYS                                                                                     \
    uint8_t *restrict dst, const uint8_t *restrict mask, const uint8_t *restrict a,                \
        const uint8_t *restrict b
#define CALL(loop, size) loop(job->out[0], job->in[0], job->in[1], job->in[2], job, job->n, size)
#define DISPATCH_LANE_SIZE(loop)                                                                   \
    (job->size == 1   ? CALL(loop, 1)                                                              \
     : job->size == 2 ? CALL(loop, 2)                                                              \
     : job->size == 4 ? CALL(loop, 4)                                                              \
     : job->size == 8 ? CALL(loop, 8)                                                              \
                      : -1)
#define DISPATCH_SIZE(loop)                                                                        \
    (job->size <= 8 && !(job->size & (job->size - 1)) ? DISPATCH_LANE_SIZE(loop)                   \
     : job->size == 12                                ? CALL(loop, 12)                             \
     : job->size == 16                                ? CALL(loop, 16)                             \
     : job->size == 3                                 ? CALL(loop, 3)                              \
     : job->size == 24                                ? CALL(loop, 24)                             \
                                                      : CALL(loop, job->size))

/* Defines an implementation from the loop that follows, with `size` a literal. */
#define PLAIN(name, sizes)                                                                         \
    ALWAYS_INLINE int64_t name(ARRAYS, const struct job *job, size_t n, size_t size);              \
    IMPLEMENTATION(plain_##name) {                                                                 \
        return sizes(name);                                                                        \
    }                                                                                              \
    ALWAYS_INLINE int64_t name(ARRAYS, const struct job *job, size_t n, size_t size)

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static inline int64_t load_value(const uint8_t *array, size_t i, size_t size) {
    return size == 1   ? ((const int8_t *)array)[i]
           : size == 2 ? ((const int16_t *)array)[i]
           : size == 4 ? ((const int32_t *)array)[i]
                       : ((const int64_t *)array)[i];
}

static inline bool is_below(const uint8_t *array, size_t i, size_t limit, size_t size) {
    return load_value(array, i, size) < (size == 1   ? (int8_t)limit
                                         : size == 2 ? (int16_t)limit
                                         : size == 4 ? (int32_t)limit
                                                     : (int64_t)limit);
}

static inline void store_value(uint8_t *array, size_t i, uint64_t value, size_t size) {
    switch (size) {
    case 1: array[i] = (uint8_t)value; break;
    case 2: ((uint16_t *)array)[i] = (uint16_t)value; break;
    case 4: ((uint32_t *)array)[i] = (uint32_t)value; break;
    default: ((uint64_t *)array)[i] = value; break;
    }
}

PLAIN(compact, DISPATCH_SIZE) {
    size_t k = 0;
    FOR_EACH_BIT(mask, n) {
        memcpy(dst + k * size, a + i * size, size);
        k += word & 1;
    }
    return (int64_t)k;
}

PLAIN(compact_set_bits, DISPATCH_SIZE) {
    size_t k = 0;
    FOR_EACH_SET_BIT(mask, n) {
        memcpy(dst + k++ * size, a + i * size, size);
    }
    return (int64_t)k;
}

PLAIN(bytemask, DISPATCH_SIZE) {
    size_t k = 0;
    for (size_t i = 0; i < n; i++) {
        memcpy(dst + k * size, a + i * size, size);
        k += mask[i] != 0;
    }
    return (int64_t)k;
}

PLAIN(filter, DISPATCH_LANE_SIZE) {
    size_t k = 0;
    for (size_t i = 0, limit = job->arg[0]; i < n; i++) {
        memcpy(dst + k * size, mask + i * size, size);
        k += is_below(mask, i, limit, size);
    }
    return (int64_t)k;
}

PLAIN(whitespace, DISPATCH_LANE_SIZE) {
    static const bool is_space[256] = {[' '] = 1, ['\t'] = 1, ['\r'] = 1, ['\n'] = 1};
    size_t k = 0;
    for (size_t i = 0; i < n; i++) {
        dst[k] = mask[i];
        k += !is_space[mask[i]];
    }
    return (int64_t)k;
}

PLAIN(sliced, DISPATCH_SIZE) {
    size_t k = 0;
    for (size_t i = 0; i < n; i++) {
        memcpy(dst + k * size, a + i * size, size);
        k += ~mask[(i + 3) / 8] >> (i + 3) % 8 & 1;
    }
    return (int64_t)k;
}

PLAIN(cull, DISPATCH_SIZE) {
    size_t k = 0;
    for (size_t i = 0; i < n; i++) {
        memcpy(dst + k * size, mask + i * size, size);
        k += load_value(mask + i * size, 0, 4) < 0;
    }
    return (int64_t)k;
}

PLAIN(unique, DISPATCH_LANE_SIZE) {
    size_t k = 1;
    memcpy(dst, mask, size);
    for (size_t i = 1; i < n; i++) {
        memcpy(dst + k * size, mask + i * size, size);
        k += load_value(mask, i, size) != load_value(mask, i - 1, size);
    }
    return (int64_t)k;
}

PLAIN(partition, DISPATCH_SIZE) {
    uint8_t *restrict rest = job->out[1];
    size_t k = 0;
    FOR_EACH_BIT(mask, n) {
        memcpy(dst + k * size, a + i * size, size);
        memcpy(rest + (i - k) * size, a + i * size, size);
        k += word & 1;
    }
    return (int64_t)k;
}

PLAIN(expand, DISPATCH_LANE_SIZE) {
    size_t k = 0;
    FOR_EACH_BIT(mask, n) {
        store_value(dst, i, (uint64_t)load_value(a, k, size) & -(word & 1), size);
        k += word & 1;
    }
    return (int64_t)k;
}

PLAIN(expand_set_bits, DISPATCH_SIZE) {
    size_t k = 0;
    memset(dst, 0, n * size);
    FOR_EACH_SET_BIT(mask, n) {
        memcpy(dst + i * size, a + k++ * size, size);
    }
    return (int64_t)k;
}

PLAIN(indices, DISPATCH_LANE_SIZE) {
    size_t k = 0;
    FOR_EACH_BIT(mask, n) {
        store_value(dst, k, i, size);
        k += word & 1;
    }
    return (int64_t)k;
}

PLAIN(indices_set_bits, DISPATCH_LANE_SIZE) {
    size_t k = 0;
    FOR_EACH_SET_BIT(mask, n) {
        store_value(dst, k++, i, size);
    }
    return (int64_t)k;
}

PLAIN(rank, DISPATCH_LANE_SIZE) {
    size_t k = 0;
    FOR_EACH_BIT(mask, n) {
        store_value(dst, i, k, size);
        k += word & 1;
    }
    return (int64_t)k;
}

PLAIN(select, DISPATCH_SIZE) {
    const uint8_t *sources[] = {b, a};
    FOR_EACH_BIT(mask, n) {
        memcpy(dst + i * size, sources[word & 1] + i * size, size);
    }
    return 0;
}

PLAIN(select_set_bits, DISPATCH_SIZE) {
    memcpy(dst, b, n * size);
    FOR_EACH_SET_BIT(mask, n) {
        memcpy(dst + i * size, a + i * size, size);
    }
    return 0;
}

PLAIN(select_if, DISPATCH_LANE_SIZE) {
    for (size_t i = 0, limit = job->arg[0]; i < n; i++) {
        int64_t if_true = load_value(mask, i, size);
        int64_t if_false = load_value(b, i, size);
        store_value(dst, i, (uint64_t)(is_below(mask, i, limit, size) ? if_true : if_false), size);
    }
    return 0;
}

PLAIN(bitselect, DISPATCH_LANE_SIZE) {
    for (size_t i = 0; i < n; i++)
        dst[i] = (a[i] & mask[i]) | (b[i] & ~mask[i]);
    return 0;
}

PLAIN(apply, DISPATCH_LANE_SIZE) {
    FOR_EACH_BIT(mask, n) {
        store_value(dst, i,
                    (uint64_t)load_value(a, i, size) +
                        ((uint64_t)load_value(b, i, size) & -(word & 1)),
                    size);
    }
    return 0;
}

PLAIN(mask_store, DISPATCH_LANE_SIZE) {
    for (size_t first = 0, limit = job->arg[0]; first < n; first += 64) {
        uint64_t word = 0;
        for (size_t i = 0; i < 64; i++)
            word |= (uint64_t)is_below(mask, first + i, limit, size) << i;
        memcpy(dst + first / 8, &(uint64_t){htole64(word)}, 8);
    }
    return 0;
}

PLAIN(count, DISPATCH_LANE_SIZE) {
    int64_t count = n % 64 ? __builtin_popcountll(load_mask_word(mask, n - n % 64, n)) : 0;
    for (size_t i = 0; i < n / 64; i++)
        count += __builtin_popcountll(((const uint64_t *)mask)[i]);
    return *(int64_t *)dst = count;
}

PLAIN(find, DISPATCH_LANE_SIZE) {
    size_t k = job->arg[0];
    for (size_t first = 0; first < n; first += 64) {
        uint64_t word = load_mask_word(mask, first, n);
        if (k < (size_t)__builtin_popcountll(word)) {
            for (; k; k--)
                word &= word - 1;
            return *(int64_t *)dst = (int64_t)first + __builtin_ctzll(word);
        }
        k -= (size_t)__builtin_popcountll(word);
    }
    return *(int64_t *)dst = (int64_t)n;
}

PLAIN(compact_bits, DISPATCH_LANE_SIZE) {
    size_t k = 0;
    uint64_t pending_bits = 0;
    FOR_EACH_SET_BIT(mask, n) {
        pending_bits |= (uint64_t)(a[i / 8] >> i % 8 & 1) << k % 64;
        if (++k % 64 == 0) {
            memcpy(dst + k / 8 - 8, &(uint64_t){htole64(pending_bits)}, 8);
            pending_bits = 0;
        }
    }
    memcpy(dst + k / 64 * 8, &(uint64_t){htole64(pending_bits)}, 8);
    return (int64_t)k;
}

// NOLINTEND(misc-unused-parameters)

IMPLEMENTATION(plain_q6) {
    const int32_t *date = job->in[0];
    const double *discount = job->in[1];
    const double *quantity = job->in[2];
    const double *price = job->in[3];
    const int32_t *key = job->in[4];
    double *restrict prices = job->out[0];
    int32_t *restrict keys = job->out[1];
    size_t k = 0;
    for (size_t i = 0, n = job->n; i < n; i++) {
        prices[k] = price[i];
        keys[k] = key[i];
        k += (date[i] >= 731) & (date[i] <= 1095) & (discount[i] >= 0.05) & (discount[i] <= 0.07) &
             (quantity[i] < 24);
    }
    return (int64_t)k;
}
