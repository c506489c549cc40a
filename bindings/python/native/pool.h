/* The memory of results. The kernel zeroes each fresh page on its first touch, which costs more
 * than filling it, so large blocks are cached for the next result. Any thread may call these. */
#pragma once

#include <stddef.h>

/* malloc reuses smaller blocks by itself. */
static constexpr size_t MIN_POOLED_BYTES = 64 << 10;

/* Aligned to a cache line. They ignore the first argument, which NumPy and the library pass. */
[[nodiscard]] void *pool_allocate(void *, size_t bytes);
[[nodiscard]] void *pool_reallocate(void *, void *block, size_t bytes);
void pool_free(void *, void *block);

/* Sets the most bytes that cached blocks may hold, and returns the previous limit. It starts at 0.
 */
size_t set_pool_limit(size_t bytes);

/* Sets whether new blocks request transparent huge pages. */
void set_pool_huge_pages(bool is_enabled);

void register_pool_fork_handlers(void);
