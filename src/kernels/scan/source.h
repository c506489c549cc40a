/* How the vector loops read a source that may be narrower than their lanes. */
#pragma once

#include "common/prefetch.h"
#include "kernels/arithmetic.h"
#include "kernels/scan/scan_state.h"

#include <scan.h>

#define SCAN_TRAITS {HAS_BYTE_SHUFFLE, .has_64_bit_multiply = VEC_BYTES == 64}

/* As a `src_type`, it stands for the type of the results. */
static constexpr uint32_t SAME_TYPE = 0;

INLINE size_t get_source_size(uint32_t src_type, size_t size) {
    return src_type == SAME_TYPE ? size : get_type_size(src_type);
}

/* Loads the elements of vector number `i`, in lanes of `size`. */
INLINE vec load_source(const uint8_t *src, size_t i, uint32_t src_type, size_t size) {
    src += i * VEC_BYTES / size * get_source_size(src_type, size);
    return src_type == SAME_TYPE ? vec_load(src) : vec_load_converted(src, src_type, size);
}

#define WITH_WIDER_SUM(scan, narrow, function, ...)                                                \
    (get_type_size(narrow) < 2 && get_type_size((scan)->type) == 2                                 \
         ? function(__VA_ARGS__, narrow, TYPED_OP(SIMDC_U16, SIMDC_ADD))                           \
     : get_type_size(narrow) < 4 && get_type_size((scan)->type) == 4                               \
         ? function(__VA_ARGS__, narrow, TYPED_OP(SIMDC_U32, SIMDC_ADD))                           \
         : function(__VA_ARGS__, narrow, TYPED_OP(SIMDC_U64, SIMDC_ADD)))

/* Calls an INLINE function with two literals as its last arguments: the source type of a scan that
 * widens, and the sum in the type of its results. */
#define WITH_WIDENING_SUM(scan, function, ...)                                                     \
    ((scan)->src_type == SIMDC_U32   ? WITH_WIDER_SUM(scan, SIMDC_U32, function, __VA_ARGS__)      \
     : (scan)->src_type == SIMDC_I32 ? WITH_WIDER_SUM(scan, SIMDC_I32, function, __VA_ARGS__)      \
     : (scan)->src_type == SIMDC_U8  ? WITH_WIDER_SUM(scan, SIMDC_U8, function, __VA_ARGS__)       \
     : (scan)->src_type == SIMDC_I8  ? WITH_WIDER_SUM(scan, SIMDC_I8, function, __VA_ARGS__)       \
     : (scan)->src_type == SIMDC_U16 ? WITH_WIDER_SUM(scan, SIMDC_U16, function, __VA_ARGS__)      \
     : (scan)->src_type == SIMDC_I16                                                               \
         ? WITH_WIDER_SUM(scan, SIMDC_I16, function, __VA_ARGS__)                                  \
         : function(__VA_ARGS__, SIMDC_F32, TYPED_OP(SIMDC_F64, SIMDC_ADD)))
