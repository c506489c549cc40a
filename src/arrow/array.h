/* The library's own arrays. Each buffer holds a reference to its owner, so any child can be moved
 * out, and a later result can borrow one buffer and nothing else. An array can be released at any
 * stage of its construction, so an error only has to be returned. */
#pragma once

#include "arrow/memory.h"

/* What every array of one call is built with. */
struct call {
    const simdc_context *ctx;
    const simdc_arrow_memory *memory; /* resolved */
    struct owner *source_owner;       /* of the source buffers that have no owner of their own */
};

/* Creates an array whose buffers are NULL, and whose children and dictionary are released. */
[[nodiscard]] int64_t simdc_arrow_create_array(struct ArrowArray *dst,
                                               const simdc_arrow_memory *memory, size_t length,
                                               size_t buffer_count, size_t child_count,
                                               bool has_dictionary);

/* Replaces buffer `index`, and takes a new reference to `owner`. */
void simdc_arrow_set_buffer(struct ArrowArray *dst, size_t index, const void *address,
                            struct owner *owner);

/* Replaces buffer `index` by a new one of `n * size` bytes. Returns nullptr on failure. */
[[nodiscard]] uint8_t *simdc_arrow_allocate_buffer(struct ArrowArray *dst, size_t index, size_t n,
                                                   size_t size);

/* Returns the owner of buffer `index` of any array, or nullptr if the buffer needs none. */
struct owner *simdc_arrow_get_owner(const struct call *call, const struct ArrowArray *array,
                                    size_t index);

/* Creates an array that borrows the buffers of `src`. Only the second fills in the children and the
 * dictionary. */
[[nodiscard]] int64_t simdc_arrow_borrow_buffers(struct ArrowArray *dst, const struct call *call,
                                                 const struct ArrowArray *src);
[[nodiscard]] int64_t simdc_arrow_borrow_array(struct ArrowArray *dst, const struct call *call,
                                               const struct ArrowArray *src);

/* Whether one of those two created the array. Its buffers must then not be written. */
bool simdc_arrow_is_borrowed(const struct ArrowArray *array);

INLINE void release_array(struct ArrowArray *array) {
    if (array->release)
        array->release(array);
}
