/* The seeded pseudorandom generator of all test inputs. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void seed_random(uint64_t seed);

/* Makes the draws consume a fuzzer's `input` until its `length` bytes are exhausted. */
void set_fuzz_input(const uint8_t *input, size_t length);

uint64_t draw_u64(void);
size_t draw_below(size_t limit);
bool draw_one_in(size_t denominator);

#define DRAW_ELEMENT(array) ((array)[draw_below(sizeof(array) / sizeof *(array))])

/* For bulk data: draws from a separate `stream`, which the caller seeds with draw_u64. */
uint64_t draw_from_stream(uint64_t *stream);
void fill_random_bytes(void *dst, size_t bytes);

/* A length that is biased towards the boundaries of vectors, words and blocks. */
size_t draw_length(void);

/* An element size, mostly a common one, with which `n` elements fit a guarded array. */
size_t draw_element_size(size_t n);

/* Any of the ten numeric types. */
uint32_t draw_type(void);

/* Fills `n` values of a type, many of them extremes, zeros, infinities and NaNs. */
void fill_random_values(void *dst, size_t n, uint32_t type);

/* Writes `n` bytes of 0 or 1: at one density, in runs, or with a density that changes. */
void fill_random_booleans(uint8_t *pattern, size_t n);
