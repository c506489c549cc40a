#include "kernels/scalar/indexed.h"

/* *total = *total OP *element */
INLINE void combine_into(uint8_t *total, const uint8_t *element, struct typed_op typed_op) {
    const size_t size = get_type_size(typed_op.type);
    store_lane(total, combine_scalars(load_lane(total, size), load_lane(element, size), typed_op),
               size);
}

INLINE void reduce_singly(const struct index_loop *loop, size_t first, size_t end,
                          struct typed_op typed_op, const uint16_t *positions) {
    const struct table table = loop->table;
    const struct indices indices = loop->indices;
    const struct operand src = loop->src;
    for (size_t k = first; k < end; k++) {
        const size_t i = positions ? positions[k] : k;
        combine_into(table.data + load_index(indices.data, i, indices.width) * table.stride,
                     advance_operand(src, i).data, typed_op);
    }
}

INLINE void reduce_by_op(const struct index_loop *loop, size_t first, size_t end,
                         struct typed_op typed_op) {
    /* The rarer reductions share one loop, which is 15% slower. */
    if (get_type_size(typed_op.type) >= 4 && (typed_op.op == SIMDC_ADD || is_extreme(typed_op.op)))
        WITH_POSITIONS(loop->positions, reduce_singly, loop, first, end, typed_op);
    else
        reduce_singly(loop, first, end, typed_op, loop->positions);
}

NOINLINE static bool reduce_elements(const struct index_loop *loop, size_t first, size_t end) {
    WITH_TYPED_OP(loop->typed_op.type, loop->typed_op.op, reduce_by_op, loop, first, end);
    return true;
}

bool simdc_reduce_singly(const struct index_loop *loop, size_t first, size_t end) {
    return run_prefetching(reduce_elements, loop, first, end);
}

static constexpr size_t ADD_UNROLL_COUNT = 8;

INLINE bool add_packed(const struct index_loop *loop, size_t first, size_t end, bool is_scalar,
                       struct typed_op typed_op, size_t width) {
    const size_t size = get_type_size(typed_op.type);
    uint8_t *table = loop->table.data;
    const uint8_t *indices = loop->indices.data;
    const uint16_t *positions = loop->positions;
    const uint8_t *src = loop->src.data;
    uint8_t scalar[sizeof(uint64_t)];
    memcpy(scalar, src, size);
    for (; UNLIKELY(positions) && first + 2 <= end; first += 2) {
        UNROLLED
        for (size_t j = 0; j < 2; j++) {
            const size_t i = positions[first + j];
            combine_into(table + load_index(indices, i, width) * size,
                         is_scalar ? scalar : src + i * size, typed_op);
        }
    }
    for (; first + ADD_UNROLL_COUNT <= end; first += ADD_UNROLL_COUNT) {
        size_t pair[2];
        UNROLLED
        for (size_t j = 0; j < ADD_UNROLL_COUNT; j++) {
            if (j % 2 == 0)
                load_index_pair(pair, indices + (first + j) * width, width);
            combine_into(table + pair[j % 2] * size, is_scalar ? scalar : src + (first + j) * size,
                         typed_op);
        }
    }
    return first == end || reduce_elements(loop, first, end);
}

/* Prefetching calls the kernel again for each UNROLL_COUNT iterations. */
#define DEFINE_ADD(name, type, is_scalar)                                                          \
    static bool name(const struct index_loop *loop, size_t first, size_t end) {                    \
        if (UNLIKELY(first < loop->prefetch_end) && end - first > UNROLL_COUNT)                    \
            return simdc_run_prefetching(name, loop, first, end);                                  \
        return WITH_WIDTH(loop->indices.width, add_packed, loop, first, end, is_scalar,            \
                          TYPED_OP(type, SIMDC_ADD));                                              \
    }
#define DEFINE_ADDS(suffix, type)                                                                  \
    DEFINE_ADD(add_array_##suffix, type, false) DEFINE_ADD(add_scalar_##suffix, type, true)

DEFINE_ADDS(32, SIMDC_U32)
DEFINE_ADDS(64, SIMDC_U64)
DEFINE_ADDS(f32, SIMDC_F32)
DEFINE_ADDS(f64, SIMDC_F64)

index_kernel *const simdc_packed_adds[][2] = {
    {add_array_32, add_scalar_32}, {add_array_32, add_scalar_32},   {add_array_64, add_scalar_64},
    {add_array_64, add_scalar_64}, {add_array_f32, add_scalar_f32}, {add_array_f64, add_scalar_f64},
};

/* Sums integers four at a time, and advances `first` to the remainder. */
INLINE uint64_t sum_integers(const uint8_t *src, size_t *first, size_t end, size_t size,
                             const uint16_t *positions) {
    uint64_t sums[4] = {};
    for (; *first + 4 <= end; *first += 4) {
        UNROLLED
        for (size_t j = 0, k = *first; j < 4; j++, k++)
            sums[j] += load_lane(src + (positions ? positions[k] : k) * size, size);
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

INLINE void fold_singly(uint8_t *element, const struct index_loop *loop, size_t first, size_t end,
                        struct typed_op typed_op) {
    const size_t size = get_type_size(typed_op.type);
    const struct operand src = loop->src;
    const uint16_t *positions = loop->positions;
    uint8_t total[sizeof(uint64_t)];
    memcpy(total, element, size);
    if (typed_op.op == SIMDC_ADD && !is_float(typed_op.type)) {
        uint64_t sum = 0;
        if (!src.stride) {
            sum = load_lane(src.data, size) * (end - first);
            first = end;
        } else if (size >= 4) {
            sum = WITH_POSITIONS(positions, sum_integers, src.data, &first, end, size);
        }
        store_lane(total, load_lane(total, size) + sum, size);
    }
    for (size_t k = first; k < end; k++)
        combine_into(total, advance_operand(src, positions ? positions[k] : k).data, typed_op);
    memcpy(element, total, size);
}

void simdc_fold_elements(const struct index_loop *loop, size_t first, size_t end, size_t index) {
    uint8_t *element = loop->table.data + index * loop->table.stride;
    WITH_TYPED_OP(loop->typed_op.type, loop->typed_op.op, fold_singly, element, loop, first, end);
}
