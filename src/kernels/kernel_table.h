/* A kernel file NAME.c is compiled for each backend, and exports one constant `struct
 * NAME_kernels`. The build lists those tables in an array of their own, so a static link takes only
 * the files that the program uses, and a backend shares its parent's table for a file that it does
 * not improve. */
#pragma once

#include "common/base.h"

enum backend_id : uint8_t {
    BACKEND_SCALAR,
    BACKEND_SSE4,
    BACKEND_AVX2,
    BACKEND_AVX512,
    BACKEND_AVX512VBMI2,
    BACKEND_NEON,
    BACKEND_COUNT
};

/* For NAME.h. */
#define DECLARE_KERNELS(name)                                                                      \
    extern const struct name##_kernels *const simdc_##name##_tables[BACKEND_COUNT] HIDDEN

/* For NAME.c, before the table's initializer. */
#define DEFINE_KERNELS(name)                                                                       \
    extern const struct name##_kernels OWN_KERNELS(name);                                          \
    const struct name##_kernels OWN_KERNELS(name)
#define OWN_KERNELS(name) EXPAND_TABLE_NAME(BACKEND, name)
#define EXPAND_TABLE_NAME(backend, name) PASTE_TABLE_NAME(backend, name)
#define PASTE_TABLE_NAME(backend, name) simdc_##backend##_##name##_kernels
