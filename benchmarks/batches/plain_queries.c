/* Plain C baselines for the jobs of a query engine. They check nothing, and bitmaps are padded with
 * zeros to a multiple of 64 bits. */
#include "arguments.h"
#include "bit_loops.h"

#include <string.h>

static uint32_t selection[MAX_BATCH_ROWS];

struct lineitem {
    const int32_t *date;
    const double *discount, *quantity, *price;
};

static struct lineitem get_lineitem(const struct job *job) {
    return (struct lineitem){job->in[0], job->in[1], job->in[2], job->in[3]};
}

static bool has_q6_date(struct lineitem table, size_t i) {
    return (table.date[i] >= Q6_MIN_DATE) & (table.date[i] <= Q6_MAX_DATE);
}

static bool has_q6_discount_and_quantity(struct lineitem table, size_t i) {
    return (table.discount[i] >= Q6_MIN_DISCOUNT) & (table.discount[i] <= Q6_MAX_DISCOUNT) &
           (table.quantity[i] < Q6_QUANTITY_LIMIT);
}

IMPLEMENTATION(plain_revenue) {
    struct lineitem table = get_lineitem(job);
    size_t n = job->n;
    double revenue = 0;
#pragma omp simd reduction(+ : revenue)
    for (size_t i = 0; i < n; i++) {
        double product = table.price[i] * table.discount[i];
        bool has_date = has_q6_date(table, i), has_rest = has_q6_discount_and_quantity(table, i);
        revenue += (has_date & has_rest) ? product : 0;
    }
    *(double *)job->out[0] = revenue;
    return 0;
}

IMPLEMENTATION(plain_revenue_branchy) {
    struct lineitem table = get_lineitem(job);
    double revenue = 0;
    for (size_t i = 0, n = job->n; i < n; i++)
        if (has_q6_date(table, i) && has_q6_discount_and_quantity(table, i))
            revenue += table.price[i] * table.discount[i];
    *(double *)job->out[0] = revenue;
    return 0;
}

ALWAYS_INLINE void compact_column(char *restrict dst, const char *restrict src, const void *bitmap,
                                  size_t n, size_t size) {
    FOR_EACH_BIT(bitmap, n) {
        memcpy(dst, src + i * size, size);
        dst += (word & 1) * size;
    }
}

IMPLEMENTATION(plain_filter_columns) {
    for (size_t column = 0; column < job->arg[0]; column++) {
        char *dst = (char *)job->out[0] + column * job->arg[1];
        const char *src = (const char *)job->in[1] + column * job->arg[1];
        if (get_column_size(column) == 4)
            compact_column(dst, src, job->in[0], job->n, 4);
        else
            compact_column(dst, src, job->in[0], job->n, 8);
    }
    return 0;
}

ALWAYS_INLINE void gather_column(char *restrict dst, const char *restrict src, size_t count,
                                 size_t size) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        memcpy(dst + i * size, src + selection[i] * size, size);
}

/* Converts the bitmap to a selection vector once, and gathers each column. */
IMPLEMENTATION(plain_filter_columns_selection) {
    size_t count = 0, n = job->n;
    FOR_EACH_SET_BIT(job->in[0], n) {
        selection[count++] = (uint32_t)i;
    }
    for (size_t column = 0; column < job->arg[0]; column++) {
        char *dst = (char *)job->out[0] + column * job->arg[1];
        const char *src = (const char *)job->in[1] + column * job->arg[1];
        if (get_column_size(column) == 4)
            gather_column(dst, src, count, 4);
        else
            gather_column(dst, src, count, 8);
    }
    return 0;
}

ALWAYS_INLINE int64_t split_selection(const struct job *job, bool is_branchy) {
    const int32_t *restrict values = job->in[0];
    uint32_t *restrict true_rows = job->out[0], *restrict false_rows = job->out[1];
    int32_t limit = (int32_t)job->arg[0];
    size_t count = 0;
    for (size_t i = 0, n = job->n; i < n; i++) {
        bool is_true = values[i] < limit;
        if (!is_branchy || is_true)
            true_rows[count] = (uint32_t)i;
        if (!is_branchy || !is_true)
            false_rows[i - count] = (uint32_t)i;
        count += is_true;
    }
    return (int64_t)count;
}

IMPLEMENTATION(plain_split_selection) {
    return split_selection(job, false);
}

IMPLEMENTATION(plain_split_selection_branchy) {
    return split_selection(job, true);
}

enum probe_form { BRANCHLESS, BRANCHY, TWO_PASS };

ALWAYS_INLINE int64_t probe_table(const struct job *job, enum probe_form form) {
    const uint64_t *keys = job->in[0], *table_keys = job->in[2], *table_payloads = job->in[3];
    const uint32_t *slots = job->in[1];
    uint32_t *restrict rows = job->out[0];
    uint64_t *restrict payloads = job->out[1];
    size_t count = 0;
    for (size_t i = 0, n = job->n; i < n; i++) {
        bool is_match = table_keys[slots[i]] == keys[i];
        if (form == BRANCHY && !is_match)
            continue;
        rows[count] = (uint32_t)i;
        if (form != TWO_PASS)
            payloads[count] = table_payloads[slots[i]];
        count += is_match;
    }
    for (size_t i = 0; form == TWO_PASS && i < count; i++)
        payloads[i] = table_payloads[slots[rows[i]]];
    return (int64_t)count;
}

IMPLEMENTATION(plain_join_probe) {
    return probe_table(job, BRANCHLESS);
}

IMPLEMENTATION(plain_join_probe_branchy) {
    return probe_table(job, BRANCHY);
}

IMPLEMENTATION(plain_join_probe_two_pass) {
    return probe_table(job, TWO_PASS);
}

/* Four partial sums for each of a few groups shorten the dependency chains through memory. */
IMPLEMENTATION(plain_bin_integers_partial_sums) {
    constexpr size_t MAX_GROUPS = 16;
    size_t group_count = job->arg[0], n = job->n;
    if (group_count > MAX_GROUPS || n % 4)
        return -1;
    const uint32_t *groups = job->in[0];
    const uint64_t *values = job->in[1];
    uint64_t *sums = job->out[0];
    uint64_t partial_sums[4][MAX_GROUPS] = {};
    for (size_t first = 0; first < n; first += 4)
        for (size_t i = 0; i < 4; i++)
            partial_sums[i][groups[first + i]] += values[first + i];
    for (size_t group = 0; group < group_count; group++)
        for (size_t i = 0; i < 4; i++)
            sums[group] += partial_sums[i][group];
    return 0;
}

IMPLEMENTATION(plain_dictionary_page) {
    const uint32_t *codes = job->in[1];
    const uint64_t *dictionary = job->in[2];
    uint64_t *restrict dst = job->out[0];
    size_t n = job->n;
    FOR_EACH_BIT(job->in[0], n) {
        dst[i] = dictionary[*codes] & -(word & 1);
        codes += word & 1;
    }
    return 0;
}

IMPLEMENTATION(plain_dictionary_page_set_bits) {
    const uint32_t *codes = job->in[1];
    const uint64_t *dictionary = job->in[2];
    size_t n = job->n;
    uint64_t *restrict dst = memset(job->out[0], 0, n * sizeof *dst);
    FOR_EACH_SET_BIT(job->in[0], n) {
        dst[i] = dictionary[*codes++];
    }
    return 0;
}

/* The positions of the set bits of each byte. */
static uint32_t bit_positions[256][8];

[[gnu::constructor]] static void init_bit_positions() {
    for (uint32_t byte = 0; byte < 256; byte++)
        for (uint32_t bit = 0, count = 0; bit < 8; bit++)
            if (byte >> bit & 1)
                bit_positions[byte][count++] = bit;
}

/* Stores eight positions for each byte of the bitmap, which the compiler vectorises. */
IMPLEMENTATION(plain_indices_table) {
    const uint8_t *bitmap = job->in[0];
    uint32_t *restrict dst = job->out[0];
    for (uint32_t first = 0, n = (uint32_t)job->n; first < n; first += 8) {
        uint8_t byte = *bitmap++;
#pragma omp simd
        for (size_t i = 0; i < 8; i++)
            dst[i] = first + bit_positions[byte][i];
        dst += __builtin_popcount(byte);
    }
    return 0;
}

IMPLEMENTATION(plain_and_bitmaps) {
    const uint64_t *a = job->in[0], *b = job->in[1];
    uint64_t *restrict dst = job->out[0];
    int64_t count = 0;
    for (size_t i = 0, word_count = (job->n + 63) / 64; i < word_count; i++) {
        dst[i] = a[i] & b[i];
        count += __builtin_popcountll(dst[i]);
    }
    return *(int64_t *)job->out[1] = count;
}

ALWAYS_INLINE int64_t cull_structs(const struct job *job, bool is_branchy, size_t size) {
    const char *restrict src = job->in[0];
    char *restrict dst = job->out[0];
    size_t count = 0;
    for (size_t i = 0, n = job->n; i < n; i++) {
        bool is_kept = *(const int32_t *)(src + i * size) < 0;
        if (!is_branchy || is_kept)
            memcpy(dst + count * size, src + i * size, size);
        count += is_kept;
    }
    return (int64_t)count;
}

ALWAYS_INLINE int64_t dispatch_struct_size(const struct job *job, bool is_branchy) {
    switch (job->size) {
    case 16: return cull_structs(job, is_branchy, 16);
    case 32: return cull_structs(job, is_branchy, 32);
    case 48: return cull_structs(job, is_branchy, 48);
    case 64: return cull_structs(job, is_branchy, 64);
    default: return cull_structs(job, is_branchy, job->size);
    }
}

IMPLEMENTATION(plain_cull_branchless) {
    return dispatch_struct_size(job, false);
}

IMPLEMENTATION(plain_cull_branchy) {
    return dispatch_struct_size(job, true);
}
