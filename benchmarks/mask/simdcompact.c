/* in[0] is the mask's data, in[1] and in[2] are values, and arg[0] is a limit. */
#include "job.h"

#include <simdcompact.h>

#define BITMAP (&(simdc_mask){.data = job->in[0], .type = SIMDC_BIT})
#define BYTES (&(simdc_mask){.data = job->in[0], .type = SIMDC_U8})
#define BELOW_LIMIT                                                                                \
    (&(simdc_mask){.data = job->in[0],                                                             \
                   .type = signed_types[job->size],                                                \
                   .test = SIMDC_LT,                                                               \
                   .operand = job->arg})

static const uint32_t signed_types[] = {
    [1] = SIMDC_I8, [2] = SIMDC_I16, [4] = SIMDC_I32, [8] = SIMDC_I64};

IMPLEMENTATION(simdcompact_compact) {
    return simdc_compact(job->ctx, job->out[0], job->n, job->in[1], job->n, job->size, BITMAP);
}

IMPLEMENTATION(simdcompact_bytemask) {
    return simdc_compact(job->ctx, job->out[0], job->n, job->in[1], job->n, job->size, BYTES);
}

IMPLEMENTATION(simdcompact_filter) {
    return simdc_compact(job->ctx, job->out[0], job->n, job->in[0], job->n, job->size, BELOW_LIMIT);
}

IMPLEMENTATION(simdcompact_whitespace) {
    simdc_mask not_whitespace = {job->in[0], SIMDC_U8, SIMDC_IN | SIMDC_NOT, .operand = " \t\r\n",
                                 .operand_count = 4};
    return simdc_compact(job->ctx, job->out[0], job->n, job->in[0], job->n, 1, &not_whitespace);
}

/* An inverted bitmap with a bit offset of 3. */
IMPLEMENTATION(simdcompact_sliced) {
    simdc_mask sliced = {job->in[0], SIMDC_BIT, SIMDC_NOT, .bit_offset = 3};
    return simdc_compact(job->ctx, job->out[0], job->n, job->in[1], job->n, job->size, &sliced);
}

/* Keeps the structs whose first field is a negative 32-bit integer. */
IMPLEMENTATION(simdcompact_cull) {
    simdc_mask field = {job->in[0], SIMDC_I32, SIMDC_LT, .stride = (ptrdiff_t)job->size};
    return simdc_compact(job->ctx, job->out[0], job->n, job->in[0], job->n, job->size, &field);
}

IMPLEMENTATION(simdcompact_unique) {
    simdc_mask changed = {job->in[0], signed_types[job->size], SIMDC_CHANGED};
    return simdc_compact(job->ctx, job->out[0], job->n, job->in[0], job->n, job->size, &changed);
}

IMPLEMENTATION(simdcompact_partition) {
    return simdc_partition(job->ctx, job->out[0], job->n, job->out[1], job->n, job->in[1], job->n,
                           job->size, BITMAP);
}

IMPLEMENTATION(simdcompact_expand) {
    static const uint8_t zero[64];
    return simdc_expand(job->ctx, job->out[0], job->n, job->in[1], job->n, job->size, BITMAP, zero);
}

IMPLEMENTATION(simdcompact_indices) {
    return simdc_indices(job->ctx, job->out[0], job->n, signed_types[job->size], 0, job->n, BITMAP);
}

IMPLEMENTATION(simdcompact_rank) {
    return simdc_rank(job->ctx, job->out[0], signed_types[job->size], 0, job->n, BITMAP);
}

IMPLEMENTATION(simdcompact_select) {
    return simdc_select(job->ctx, job->out[0], job->in[1], job->in[2], job->n, job->size, BITMAP,
                        0);
}

IMPLEMENTATION(simdcompact_select_if) {
    return simdc_select(job->ctx, job->out[0], job->in[0], job->in[2], job->n, job->size,
                        BELOW_LIMIT, 0);
}

IMPLEMENTATION(simdcompact_bitselect) {
    return simdc_bitselect(job->ctx, job->out[0], job->in[1], job->in[2], job->n, job->in[0]);
}

IMPLEMENTATION(simdcompact_apply) {
    return simdc_apply(job->ctx, job->out[0], job->in[1], job->in[2], job->n,
                       signed_types[job->size], SIMDC_ADD, BITMAP, 0);
}

IMPLEMENTATION(simdcompact_mask_store) {
    return simdc_mask_store(job->ctx, job->out[0], 0, SIMDC_BIT, job->n, BELOW_LIMIT);
}

IMPLEMENTATION(simdcompact_count) {
    return *(int64_t *)job->out[0] = simdc_count(job->ctx, job->n, BITMAP);
}

IMPLEMENTATION(simdcompact_find) {
    return *(int64_t *)job->out[0] = simdc_find(job->ctx, job->arg[0], job->n, BITMAP);
}

IMPLEMENTATION(simdcompact_compact_bits) {
    return simdc_compact_bits(job->ctx, job->out[0], 0, job->n, job->in[1], 0, job->n, BITMAP);
}

/* in[0] to in[4] are the ship date, discount, quantity and two columns to keep. */
IMPLEMENTATION(simdcompact_q6) {
    static const int32_t date_range[] = {731, 1095};
    static const double discount_range[] = {0.05, 0.07};
    static const double quantity = 24;
    simdc_mask quantity_test = {job->in[2], SIMDC_F64, SIMDC_LT, .operand = &quantity};
    simdc_mask discount_test = {job->in[1], SIMDC_F64, SIMDC_BETWEEN, .operand = discount_range,
                                .also = &quantity_test};
    simdc_mask date_test = {job->in[0], SIMDC_I32, SIMDC_BETWEEN, .operand = date_range,
                            .also = &discount_test};
    simdc_column columns[] = {{job->out[0], job->in[3], 8}, {job->out[1], job->in[4], 4}};
    return simdc_compact_columns(job->ctx, columns, 2, job->n, job->n, &date_test);
}
