/* The batch jobs as a user of the library would write them. */
#include "arguments.h"

#include <simdcompact.h>

IMPLEMENTATION(simdcompact_revenue) {
    static const int32_t date_range[] = {Q6_MIN_DATE, Q6_MAX_DATE};
    static const double discount_range[] = {Q6_MIN_DISCOUNT, Q6_MAX_DISCOUNT};
    static double discounts[MAX_BATCH_ROWS], prices[MAX_BATCH_ROWS];
    simdc_mask quantity = {job->in[2], SIMDC_F64, SIMDC_LT, .operand = &Q6_QUANTITY_LIMIT};
    simdc_mask discount = {job->in[1], SIMDC_F64, SIMDC_BETWEEN, .operand = discount_range,
                           .also = &quantity};
    simdc_mask date = {job->in[0], SIMDC_I32, SIMDC_BETWEEN, .operand = date_range,
                       .also = &discount};
    simdc_column columns[] = {{discounts, job->in[1], 8}, {prices, job->in[3], 8}};
    int64_t count = simdc_compact_columns(nullptr, columns, 2, job->n, job->n, &date);
    double revenue = 0;
    for (int64_t i = 0; i < count; i++)
        revenue += prices[i] * discounts[i];
    *(double *)job->out[0] = revenue;
    return count;
}

IMPLEMENTATION(simdcompact_filter_columns) {
    simdc_column columns[SIMDC_MAX_COLUMNS];
    for (size_t i = 0; i < job->arg[0]; i++)
        columns[i] = (simdc_column){(char *)job->out[0] + i * job->arg[1],
                                    (const char *)job->in[1] + i * job->arg[1], get_column_size(i)};
    return simdc_compact_columns(nullptr, columns, job->arg[0], job->n, job->n,
                                 &(simdc_mask){job->in[0], SIMDC_BIT});
}

IMPLEMENTATION(simdcompact_split_selection) {
    simdc_mask below = {job->in[0], SIMDC_I32, SIMDC_LT,
                        .operand = &(int32_t){(int32_t)job->arg[0]}};
    return simdc_partition(nullptr, job->out[0], job->n, job->out[1], job->n, job->in[1], job->n, 4,
                           &below);
}

IMPLEMENTATION(simdcompact_join_probe) {
    static uint64_t candidates[MAX_BATCH_ROWS];
    static uint32_t matched_slots[MAX_BATCH_ROWS];
    int64_t status = simdc_gather(nullptr, candidates, job->n, job->in[2], job->arg[0], 8,
                                  &(simdc_index){job->in[1], SIMDC_U32}, nullptr);
    if (status < 0)
        return status;
    simdc_mask equal = {job->in[0], SIMDC_U64, SIMDC_EQ | SIMDC_PAIRWISE, .operand = candidates};
    simdc_column columns[] = {{job->out[0], job->in[4], 4}, {matched_slots, job->in[1], 4}};
    int64_t count = simdc_compact_columns(nullptr, columns, 2, job->n, job->n, &equal);
    if (count < 0)
        return count;
    return simdc_gather(nullptr, job->out[1], (size_t)count, job->in[3], job->arg[0], 8,
                        &(simdc_index){matched_slots, SIMDC_U32}, nullptr);
}

IMPLEMENTATION(simdcompact_dictionary_page) {
    static uint64_t decoded[MAX_BATCH_ROWS];
    simdc_mask validity = {job->in[0], SIMDC_BIT};
    size_t valid_count = *(const uint32_t *)job->in[3];
    int64_t status = simdc_gather(nullptr, decoded, valid_count, job->in[2], job->arg[0], 8,
                                  &(simdc_index){job->in[1], SIMDC_U32}, nullptr);
    if (status < 0)
        return status;
    return simdc_expand(nullptr, job->out[0], job->n, decoded, valid_count, 8, &validity,
                        &(uint64_t){0});
}

IMPLEMENTATION(simdcompact_and_bitmaps) {
    simdc_mask both = {job->in[0], SIMDC_BIT, .also = &(simdc_mask){job->in[1], SIMDC_BIT}};
    return *(int64_t *)job->out[1] =
               simdc_mask_store(nullptr, job->out[0], 0, SIMDC_BIT, job->n, &both);
}

IMPLEMENTATION(simdcompact_rotate_image) {
    size_t height = job->arg[0], width = job->arg[1];
    ptrdiff_t size = (ptrdiff_t)job->size;
    const char *last_row = (const char *)job->in[0] + (height - 1) * width * job->size;
    return simdc_copy_strided(nullptr, job->out[0], (ptrdiff_t[]){(ptrdiff_t)height * size, size},
                              last_row, (ptrdiff_t[]){size, -(ptrdiff_t)width * size},
                              (size_t[]){width, height}, 2, job->size);
}

IMPLEMENTATION(simdcompact_blit) {
    ptrdiff_t strides[] = {ATLAS_STRIDE, 4};
    return simdc_copy_strided(nullptr, job->out[0], strides, job->in[0], strides,
                              (size_t[]){job->arg[0], job->arg[0]}, 2, 4);
}

IMPLEMENTATION(simdcompact_reorder_channels) {
    return simdc_shuffle(nullptr, job->out[0], 6, job->in[0], nullptr, 6, job->n, job->size,
                         wave_channel_order, nullptr);
}

ALWAYS_INLINE int64_t convert_rows(const struct job *job, size_t src_lanes,
                                   const int32_t *pattern) {
    int64_t status = 0;
    for (size_t row = 0, width = job->arg[0]; row < IMAGE_ROWS && status >= 0; row++)
        status = simdc_shuffle(nullptr, (char *)job->out[0] + row * width * 4, 4,
                               (const char *)job->in[0] + row * width * src_lanes, nullptr,
                               src_lanes, width, 1, pattern, &(uint8_t){255});
    return status;
}

IMPLEMENTATION(simdcompact_rgb_to_bgra) {
    return convert_rows(job, 3, (int32_t[]){2, 1, 0, -1});
}

IMPLEMENTATION(simdcompact_rgba_to_bgra) {
    return convert_rows(job, 4, (int32_t[]){2, 1, 0, 3});
}

IMPLEMENTATION(simdcompact_permute_axes) {
    size_t rank = job->arg[0];
    const uint32_t *axes = job->in[1];
    size_t shape[SIMDC_MAX_RANK];
    ptrdiff_t dst_strides[SIMDC_MAX_RANK], src_strides[SIMDC_MAX_RANK];
    for (size_t i = 0; i < rank; i++) {
        shape[i] = 2;
        dst_strides[i] = (ptrdiff_t)8 << (rank - 1 - i);
        src_strides[i] = (ptrdiff_t)8 << (rank - 1 - axes[i]);
    }
    return simdc_copy_strided(nullptr, job->out[0], dst_strides, job->in[0], src_strides, shape,
                              rank, 8);
}
