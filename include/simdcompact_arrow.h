/* libsimdcompact for Arrow: filter and take over the C Data Interface, with no Arrow dependency.
 *
 * The rules of simdcompact.h hold, except that these functions allocate, and that each level of
 * nesting adds up to 1 KiB of stack. So do these:
 *
 * Types: null, boolean, every fixed-width type, strings and binaries (regular, large and view),
 * dictionaries, lists (regular, large and fixed-size), maps and structs, and so record batches. Any
 * other type is SIMDC_EUNSUPPORTED, and so is one that lies more than SIMDC_MAX_NESTING levels
 * below the top.
 *
 * Inputs: they are only read, and stay the caller's to release. Any offset, an absent validity
 * buffer and an unknown null count are fine. An array that is released or does not match its schema
 * is SIMDC_EINVAL. Offsets and views that point outside their data are SIMDC_ERANGE if the call has
 * to follow them.
 *
 * Result: it has the source's schema, an offset of 0 and an exact null count. The caller releases
 * it, on any thread, and may move it or its children first. It stays valid after the source is
 * released. One that does not fit its type's offsets is SIMDC_EOVERFLOW.
 *
 * Failure: `dst` is left unchanged, and nothing stays allocated or retained. A `dst` that is one of
 * the inputs is SIMDC_EOVERLAP. Running out of memory is SIMDC_ENOMEM.
 */
#ifndef SIMDCOMPACT_ARROW_H
#define SIMDCOMPACT_ARROW_H

#include "simdcompact.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Arrow's specification fixes these definitions and their guard. */
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format;
    const char *name;
    const char *metadata;
    int64_t flags;
    int64_t n_children;
    struct ArrowSchema **children;
    struct ArrowSchema *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length;
    int64_t null_count;
    int64_t offset;
    int64_t n_buffers;
    int64_t n_children;
    const void **buffers;
    struct ArrowArray **children;
    struct ArrowArray *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

#endif

/* Limits. */
enum { SIMDC_MAX_NESTING = 64 };

/* Where a result's memory comes from. Each pair of callbacks is optional, and a NULL `memory` has
 * neither. The result keeps a copy of this struct, and calls back on the thread that releases it.
 *
 * Without `retain` and `release`, a result copies the dictionaries and the bytes behind views that
 * it needs. With them it points into the source instead, unless those bytes are far fewer than the
 * source's, and holds references to `owner`, which must keep the source's buffers alive. If the
 * source is a result with the same allocator, it holds references to those buffers alone. */
typedef struct simdc_arrow_memory {
    void *(*allocate)(void *pool, size_t bytes); /* Aligned to 8 bytes at least, or NULL. */
    void (*deallocate)(void *pool, void *block);
    void *pool;
    void (*retain)(void *owner);
    void (*release)(void *owner);
    void *owner;
    size_t reserved;
} simdc_arrow_memory;

/* Keeps the rows of an Arrow array where a boolean array is true.
 *
 * A null in the mask drops the row. Returns the number of rows in `dst`, or SIMDC_EINVAL if the
 * mask is not boolean or not as long as `src`. */
int64_t simdc_arrow_filter(const simdc_context *ctx, struct ArrowArray *dst,
                           const struct ArrowSchema *schema, const struct ArrowArray *src,
                           const struct ArrowSchema *mask_schema, const struct ArrowArray *mask,
                           const simdc_arrow_memory *memory);

/* Keeps the rows of an Arrow array that any mask selects.
 *
 * The mask has an element for each row, and is evaluated once for all columns. Its element 0 stands
 * for the first row, whatever the array's offset. Returns the number of rows in `dst`. */
int64_t simdc_arrow_filter_by(const simdc_context *ctx, struct ArrowArray *dst,
                              const struct ArrowSchema *schema, const struct ArrowArray *src,
                              const simdc_mask *mask, const simdc_arrow_memory *memory);

/* Looks rows of an Arrow array up by an array of integers.
 *
 * A null index gives a null, even in a field that the schema does not mark nullable. Returns the
 * number of rows in `dst`, SIMDC_ERANGE for an index that is negative or past the end, or
 * SIMDC_EINVAL if the indices are not integers. */
int64_t simdc_arrow_take(const simdc_context *ctx, struct ArrowArray *dst,
                         const struct ArrowSchema *schema, const struct ArrowArray *src,
                         const struct ArrowSchema *indices_schema, const struct ArrowArray *indices,
                         const simdc_arrow_memory *memory);

/* Looks rows of a chunked Arrow array up by any index.
 *
 * Rows are numbered through all the chunks, which share one schema, and `dst` is a single array.
 * The index has `n` elements and no `table_stride`, and where it is masked off the row is null.
 * Dictionaries that differ between chunks are unified. Returns `n`, SIMDC_ERANGE for a bad index,
 * SIMDC_EOVERFLOW if a unified dictionary has more entries than its index type can name, or
 * SIMDC_EINVAL if ordered dictionaries contradict each other. */
int64_t simdc_arrow_take_chunks(const simdc_context *ctx, struct ArrowArray *dst, size_t n,
                                const struct ArrowSchema *schema,
                                const struct ArrowArray *const *chunks, size_t chunk_count,
                                const simdc_index *index, const simdc_arrow_memory *memory);

#ifdef __cplusplus
}
#endif

#endif
