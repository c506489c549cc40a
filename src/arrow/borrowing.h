/* Decides, in bytes, which of its borrowed buffers a result retains and which it copies. */
#pragma once

#include "arrow/array.h"

enum copy_policy {
    COPY_IF_SMALL, /* copy what is far smaller than the memory that borrowing it would retain */
    COPY_ALL,
    COPY_EXTERNAL_DICTIONARIES, /* and leave views as they are */
};

/* Sets the `retained_bytes` and the `generation` of an owner of these chunks. */
void simdc_arrow_measure_source(struct owner *owner, const struct ArrowSchema *schema,
                                const struct slice *chunks, size_t chunk_count);

/* `results` are the chunks of one result, so what they share is counted and copied once. */
[[nodiscard]] int64_t simdc_arrow_retain_or_copy(struct ArrowArray *results, size_t count,
                                                 const struct call *call,
                                                 const struct ArrowSchema *schema,
                                                 enum copy_policy policy);
