/* For intrinsics that differ between the x86 backends in nothing but their width. */
#pragma once

#include <primitives.h>

#if VEC_BYTES == 64
typedef __m512i full_width;
#define FULL_WIDTH(name) _mm512_##name
#elif VEC_BYTES == 32
typedef __m256i full_width;
#define FULL_WIDTH(name) _mm256_##name
#else
typedef __m128i full_width;
#define FULL_WIDTH(name) _mm_##name
#endif
