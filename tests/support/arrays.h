/* Arrays that live for one round of a test case. A guarded array starts or ends at a guard page, or
 * has a random alignment, and has canaries on each side that has no guard page. */
#pragma once

#include <stddef.h>

static constexpr size_t MAX_ARRAY_BYTES = 8 << 20;

/* Returns a guarded array of random bytes. */
void *allocate_guarded(size_t bytes);

/* As allocate_guarded, but the array always ends at a guard page. */
void *allocate_at_page_end(size_t bytes);

void *clone_guarded(const void *src, size_t bytes);

/* Returns unguarded heap memory, for expected values and temporaries. */
void *allocate_zeroed(size_t bytes);

/* Frees all arrays and asserts that their canaries are intact. The harness calls it after each
 * round. */
void release_arrays(void);
