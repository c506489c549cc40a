/* One call of each function on 16 4-byte elements, with its descriptors built as a caller would.
 *
 * in[0] is a bitmap, or the data of a chain's links. in[1] and in[2] are values, indices or string
 * data, as cases.py gives them. arg[0] is the number of links, columns or ways. */
#include "job.h"

#include <simdcompact.h>

constexpr size_t LENGTH = 16;
constexpr size_t SIZE = 4;
constexpr size_t ARRAY_BYTES = LENGTH * SIZE;
constexpr size_t STRING_BYTES = 8 * LENGTH;

#define FIXED_COST(function) IMPLEMENTATION(simdcompact_fixed_##function)
#define BITMAP (&(simdc_mask){.data = job->in[0], .type = SIMDC_BIT})
#define INDEX (&(simdc_index){.data = job->in[0], .type = SIMDC_U32})
#define STRINGS (&(simdc_strings){job->in[1], job->in[2], STRING_BYTES, SIMDC_I32})

/* For the functions whose only output is their result. */
static int64_t store_result(const struct job *job, int64_t result) {
    return *(int64_t *)job->out[0] = result;
}

FIXED_COST(count) {
    return store_result(job, simdc_count(nullptr, LENGTH, BITMAP));
}

FIXED_COST(find) {
    return store_result(job, simdc_find(nullptr, 3, LENGTH, BITMAP));
}

FIXED_COST(compact) {
    return simdc_compact(nullptr, job->out[0], LENGTH, job->in[1], LENGTH, SIZE, BITMAP);
}

FIXED_COST(compact_bits) {
    return simdc_compact_bits(nullptr, job->out[0], 0, LENGTH, job->in[1], 0, LENGTH, BITMAP);
}

FIXED_COST(partition) {
    return simdc_partition(nullptr, job->out[0], LENGTH, job->out[1], LENGTH, job->in[1], LENGTH,
                           SIZE, BITMAP);
}

FIXED_COST(expand) {
    return simdc_expand(nullptr, job->out[0], LENGTH, job->in[1], LENGTH, SIZE, BITMAP,
                        &(uint32_t){0});
}

FIXED_COST(indices) {
    return simdc_indices(nullptr, job->out[0], LENGTH, SIMDC_U32, 0, LENGTH, BITMAP);
}

FIXED_COST(rank) {
    return simdc_rank(nullptr, job->out[0], SIMDC_U32, 0, LENGTH, BITMAP);
}

FIXED_COST(mask_store) {
    return simdc_mask_store(nullptr, job->out[0], 0, SIMDC_U8, LENGTH, BITMAP);
}

FIXED_COST(select) {
    return simdc_select(nullptr, job->out[0], job->in[1], job->in[2], LENGTH, SIZE, BITMAP, 0);
}

FIXED_COST(bitselect) {
    return simdc_bitselect(nullptr, job->out[0], job->in[1], job->in[2], LENGTH, job->in[0]);
}

FIXED_COST(apply) {
    return simdc_apply(nullptr, job->out[0], job->in[1], job->in[2], LENGTH, SIMDC_U32, SIMDC_ADD,
                       BITMAP, 0);
}

FIXED_COST(gather) {
    return simdc_gather(nullptr, job->out[0], LENGTH, job->in[1], LENGTH, SIZE, INDEX, nullptr);
}

FIXED_COST(gather_bits) {
    return simdc_gather_bits(nullptr, job->out[0], 0, LENGTH, job->in[1], 0, LENGTH, INDEX);
}

FIXED_COST(scatter) {
    return simdc_scatter(nullptr, job->out[0], LENGTH, job->in[1], LENGTH, SIZE, INDEX, 0);
}

FIXED_COST(scatter_reduce) {
    return simdc_scatter_reduce(nullptr, job->out[0], LENGTH, job->in[1], LENGTH, SIMDC_U32,
                                SIMDC_ADD, INDEX, 0);
}

FIXED_COST(find_bad_index) {
    return store_result(job, simdc_find_bad_index(nullptr, LENGTH, LENGTH - 1, INDEX));
}

FIXED_COST(shuffle) {
    static const int32_t pattern[] = {2, 1, 0, 3};
    return simdc_shuffle(nullptr, job->out[0], 4, job->in[0], nullptr, 4, LENGTH / 4, SIZE, pattern,
                         nullptr);
}

FIXED_COST(reverse) {
    return simdc_reverse(nullptr, job->out[0], job->in[0], LENGTH, SIZE);
}

FIXED_COST(rotate) {
    return simdc_rotate(nullptr, job->out[0], job->in[0], LENGTH, SIZE, 5);
}

FIXED_COST(invert_permutation) {
    return simdc_invert_permutation(nullptr, job->out[0], job->in[0], LENGTH, SIMDC_U32);
}

/* Transposes a 4 x 4 matrix. */
FIXED_COST(copy_strided) {
    return simdc_copy_strided(nullptr, job->out[0], (ptrdiff_t[]){4 * SIZE, SIZE}, job->in[0],
                              (ptrdiff_t[]){SIZE, 4 * SIZE}, (size_t[]){4, 4}, 2, SIZE);
}

/* dst[*] = src[*].y */
FIXED_COST(copy_path) {
    struct point {
        uint32_t x, y, z;
    };
    simdc_step dst_path[] = {SIMDC_EACH(uint32_t, LENGTH)};
    simdc_step src_path[] = {SIMDC_EACH(struct point, LENGTH), SIMDC_FIELD(struct point, y)};
    return simdc_copy_path(nullptr, job->out[0], dst_path, 1, job->in[0], src_path, 2);
}

FIXED_COST(scan) {
    return simdc_scan(nullptr, job->out[0], SIMDC_U32, job->in[0], SIMDC_U32, LENGTH, SIMDC_ADD,
                      nullptr, 0);
}

FIXED_COST(scan_segments) {
    return simdc_scan_segments(nullptr, job->out[0], SIMDC_U32, job->in[1], SIMDC_U32, LENGTH,
                               SIMDC_ADD, BITMAP, nullptr, 0);
}

FIXED_COST(compact_strings) {
    return simdc_compact_strings(nullptr, job->out[1], LENGTH, job->out[0], STRING_BYTES, STRINGS,
                                 LENGTH, BITMAP);
}

FIXED_COST(compact_strings_size) {
    return store_result(job, simdc_compact_strings_size(nullptr, STRINGS, LENGTH, BITMAP));
}

FIXED_COST(gather_strings) {
    return simdc_gather_strings(nullptr, job->out[1], LENGTH, job->out[0], STRING_BYTES, STRINGS,
                                LENGTH, INDEX);
}

FIXED_COST(gather_strings_size) {
    return store_result(job, simdc_gather_strings_size(nullptr, LENGTH, STRINGS, LENGTH, INDEX));
}

/* Compacts by the AND of arg[0] comparisons with the limit in arg[1], each on its own array. */
FIXED_COST(links) {
    simdc_mask links[SIMDC_MAX_LINKS];
    uint32_t limit = (uint32_t)job->arg[1];
    for (size_t i = 0, count = job->arg[0]; i < count; i++)
        links[i] = (simdc_mask){(const char *)job->in[0] + i * ARRAY_BYTES, SIMDC_U32, SIMDC_LT,
                                .operand = &limit, .also = i + 1 < count ? &links[i + 1] : nullptr};
    return simdc_compact(nullptr, job->out[0], LENGTH, job->in[1], LENGTH, SIZE, links);
}

/* Returns the byte offset of column or way `i`. in[2] orders their addresses. */
static size_t get_array_offset(const struct job *job, size_t i) {
    return ((const uint32_t *)job->in[2])[i] * ARRAY_BYTES;
}

FIXED_COST(compact_columns) {
    simdc_column columns[SIMDC_MAX_COLUMNS];
    for (size_t i = 0; i < job->arg[0]; i++)
        columns[i] = (simdc_column){(char *)job->out[0] + get_array_offset(job, i),
                                    (const char *)job->in[1] + get_array_offset(job, i), SIZE};
    return simdc_compact_columns(nullptr, columns, job->arg[0], LENGTH, LENGTH, BITMAP);
}

FIXED_COST(deinterleave) {
    void *planes[SIMDC_MAX_COLUMNS];
    for (size_t i = 0; i < job->arg[0]; i++)
        planes[i] = (char *)job->out[0] + get_array_offset(job, i);
    return simdc_deinterleave(nullptr, planes, job->arg[0], job->in[0], job->arg[0] * LENGTH, SIZE);
}

FIXED_COST(interleave) {
    const void *planes[SIMDC_MAX_COLUMNS];
    for (size_t i = 0; i < job->arg[0]; i++)
        planes[i] = (const char *)job->in[0] + get_array_offset(job, i);
    return simdc_interleave(nullptr, job->out[0], job->arg[0] * LENGTH, planes, job->arg[0], SIZE);
}
