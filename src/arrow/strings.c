/* Strings and binaries with offsets. */
#include "arrow/runs.h"

#include <stdckdint.h>

/* The size of a result with fewer rows varies too much to estimate, so it is measured. */
static constexpr size_t MIN_ESTIMATED_ROWS = 2048;

static int64_t measure_result(const struct column *column, const simdc_strings *strings) {
    const simdc_context *ctx = column->call->ctx;
    const struct selection *selection = column->selection;
    size_t length = column->sources->length;
    return selection->form == BY_MASK
               ? simdc_compact_strings_size(ctx, strings, length, selection->mask)
               : simdc_gather_strings_size(ctx, selection->row_count, strings, length,
                                           selection->index);
}

/* Returns a 16th more bytes than rows of average length need, or 0 for no estimate. */
static int64_t estimate_result(const struct column *column, const simdc_strings *strings) {
    size_t row_count = column->selection->row_count;
    size_t length = column->sources->length;
    if (row_count < MIN_ESTIMATED_ROWS || !length)
        return 0;
    uint64_t start = load_lane(strings->offsets, column->layout.size);
    uint64_t bytes = start < strings->data_size ? strings->data_size - start : 0;
    if (ckd_mul(&bytes, bytes, row_count + row_count / 16))
        return 0;
    return bytes / length < get_sign_bit(column->layout.size) ? (int64_t)(bytes / length) : 0;
}

/* Copies into a new buffer of `capacity` bytes, and returns the number used. */
static int64_t copy_strings(struct ArrowArray *dst, const struct column *column,
                            const simdc_strings *strings, int64_t capacity) {
    const simdc_context *ctx = column->call->ctx;
    const struct selection *selection = column->selection;
    size_t length = column->sources->length;
    size_t size = column->layout.size;
    uint8_t *offsets = (uint8_t *)dst->buffers[OFFSETS];
    uint8_t *data = capacity <= PTRDIFF_MAX
                        ? simdc_arrow_allocate_buffer(dst, DATA, (size_t)capacity, 1)
                        : nullptr;
    if (!data)
        return SIMDC_ENOMEM;
    TRY(selection->form == BY_MASK
            ? simdc_compact_strings(ctx, offsets, selection->row_count, data, (size_t)capacity,
                                    strings, length, selection->mask)
            : simdc_gather_strings(ctx, offsets, selection->row_count, data, (size_t)capacity,
                                   strings, length, selection->index));
    size_t used = (size_t)load_lane(offsets + selection->row_count * size, size);
    memset(data + used, 0, BLOCK_PADDING);
    return (int64_t)used;
}

/* Measuring costs a pass over the offsets, which an estimate within a factor of 2 saves. */
static int64_t select_by_kernel(struct ArrowArray *dst, const struct column *column) {
    const struct slice *source = column->sources;
    size_t size = column->layout.size;
    int64_t data_size = simdc_arrow_get_offset_limit(source, column->layout);
    TRY(data_size);
    simdc_strings strings = {get_values(source, size), source->array->buffers[DATA],
                             (size_t)data_size, column->layout.type};
    if (!simdc_arrow_allocate_buffer(dst, OFFSETS, column->selection->row_count + 1, size))
        return SIMDC_ENOMEM;
    int64_t estimate = estimate_result(column, &strings);
    int64_t bytes = estimate ? copy_strings(dst, column, &strings, estimate) : SIMDC_ECAPACITY;
    if (bytes > estimate / 2)
        return 0;
    if (bytes == SIMDC_ECAPACITY || bytes == SIMDC_ENOMEM)
        bytes = measure_result(column, &strings);
    TRY(bytes);
    return copy_strings(dst, column, &strings, bytes);
}

struct source_data {
    const uint8_t *bytes;
    size_t size;
};

INLINE void copy_byte_runs(uint8_t *dst, const struct selection *selection,
                           const struct source_data *sources, size_t width) {
    const struct run *end = selection->runs + selection->run_count;
    for (const struct run *run = selection->runs; run < end; dst += run++->length) {
        if (end - run > RUN_PREFETCH_DISTANCE) {
            const struct run *ahead = run + RUN_PREFETCH_DISTANCE;
            prefetch(sources[ahead->source].bytes, ahead->first);
            prefetch(sources[ahead->source].bytes, ahead->first + width - 1);
        }
        struct source_data data = sources[run->source];
        /* A copy of `width` bytes needs no call, and the next run overwrites its excess. */
        if (run->length <= width && data.size - run->first >= width)
            memcpy(dst, data.bytes + run->first, width);
        else
            memcpy(dst, data.bytes + run->first, run->length);
    }
    memset(dst, 0, BLOCK_PADDING);
}

static int64_t select_by_runs(struct ArrowArray *dst, const struct column *column,
                              struct selection *runs) {
    const simdc_arrow_memory *memory = column->call->memory;
    TRY(simdc_arrow_select_offsets(dst, column, runs));
    uint8_t *bytes = simdc_arrow_allocate_buffer(dst, DATA, runs->row_count, 1);
    struct source_data *sources =
        bytes ? simdc_arrow_allocate(memory, column->source_count, sizeof *sources) : nullptr;
    if (!sources)
        return SIMDC_ENOMEM;
    for (size_t i = 0; i < column->source_count; i++) {
        const struct slice *source = &column->sources[i];
        sources[i] =
            (struct source_data){source->array->buffers[DATA],
                                 (size_t)simdc_arrow_get_offset_limit(source, column->layout)};
    }
    if (runs->row_count / 8 <= runs->run_count)
        copy_byte_runs(bytes, runs, sources, 16);
    else
        copy_byte_runs(bytes, runs, sources, BLOCK_PADDING);
    simdc_arrow_free(memory, sources);
    return 0;
}

int64_t simdc_arrow_select_strings(struct ArrowArray *dst, const struct column *column) {
    if (column->selection->form != BY_RUNS)
        return select_by_kernel(dst, column);
    struct selection runs;
    int64_t status = select_by_runs(dst, column, &runs);
    simdc_arrow_free(column->call->memory, runs.runs);
    return status;
}
