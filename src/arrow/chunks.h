/* For a caller that owns its sources and links statically, as the Python package does. These
 * functions are not exported, and follow the rules of simdcompact_arrow.h.
 *
 * The arrays that they create count references for each buffer, as results do. A result can borrow
 * from such an array if both calls have the same allocator, and `memory->owner` is then unused. */
#pragma once

#include <simdcompact_arrow.h>

/* Replaces `array` by an equal one that owns it. Its views and its dictionaries are later moved out
 * of it one by one, so a result that borrows one retains nothing else. If the array is invalid or
 * unsupported it is unchanged, and after SIMDC_ENOMEM it is released. */
[[nodiscard]] int64_t simdc_arrow_adopt(struct ArrowArray *array, const struct ArrowSchema *schema,
                                        const simdc_arrow_memory *memory);

/* Creates another reference to the buffers of an adopted array, or of a result. */
[[nodiscard]] int64_t simdc_arrow_share(struct ArrowArray *dst, const struct ArrowArray *src,
                                        const simdc_arrow_memory *memory);

/* Replaces each dictionary that still belongs to the producer of an adopted array by a copy, which
 * is made once for all the chunks. After an error they can only be released. */
[[nodiscard]] int64_t simdc_arrow_copy_external_dictionaries(struct ArrowArray *chunks,
                                                             size_t chunk_count,
                                                             const struct ArrowSchema *schema,
                                                             const simdc_arrow_memory *memory);

/* As simdc_arrow_filter_by, with rows numbered through all the chunks. `dst` can hold `chunk_count`
 * arrays. Empty results are dropped, except for the last if all are empty. Returns the number of
 * results. */
[[nodiscard]] int64_t simdc_arrow_filter_chunks(const simdc_context *ctx, struct ArrowArray *dst,
                                                const struct ArrowSchema *schema,
                                                const struct ArrowArray *const *chunks,
                                                size_t chunk_count, const simdc_mask *mask,
                                                const simdc_arrow_memory *memory);
