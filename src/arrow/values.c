/* Buffers with one element for each row: bitmaps and fixed-width values. */
#include "arrow/runs.h"
#include "common/copy.h"

/* A shorter run of bits costs less in a loop than in a call of simdc_mask_store. */
static constexpr size_t MIN_KERNEL_RUN_BITS = 32;

static const uint8_t *get_bitmap(const struct slice *source, size_t buffer) {
    return buffer == VALIDITY ? get_validity(source->array) : source->array->buffers[buffer];
}

/* `dst` starts as zeros. A source with no bitmap has all its bits set. */
static int64_t copy_bit_runs(uint8_t *dst, const struct column *column, size_t buffer) {
    const struct run *end = column->selection->runs + column->selection->run_count;
    size_t row = 0;
    for (const struct run *run = column->selection->runs; run < end; row += run++->length) {
        if (run->source == NULL_SOURCE)
            continue;
        const struct slice *source = &column->sources[run->source];
        const uint8_t *bits = get_bitmap(source, buffer);
        size_t first = source->first + run->first;
        if (run->length >= MIN_KERNEL_RUN_BITS) {
            simdc_mask mask = make_bitmap_mask(bits, first);
            TRY(simdc_mask_store(column->call->ctx, dst, row, SIMDC_BIT, run->length,
                                 bits ? &mask : nullptr));
            continue;
        }
        for (size_t i = 0; i < run->length; i++)
            dst[(row + i) / 8] |=
                (uint8_t)((!bits || is_bit_set(bits, first + i)) << (row + i) % 8);
    }
    return 0;
}

static int64_t select_bitmap(struct ArrowArray *dst, const struct column *column, size_t buffer) {
    const simdc_context *ctx = column->call->ctx;
    const struct selection *selection = column->selection;
    size_t n = selection->row_count;
    uint8_t *bits = simdc_arrow_allocate_buffer(dst, buffer, divide_round_up(n, 8), 1);
    if (!bits)
        return SIMDC_ENOMEM;
    memset(bits, 0, divide_round_up(n, 8));
    if (selection->form == BY_RUNS)
        return copy_bit_runs(bits, column, buffer);
    const struct slice *source = column->sources;
    const uint8_t *src = get_bitmap(source, buffer);
    if (selection->form == BY_MASK)
        return simdc_compact_bits(ctx, bits, 0, n, src, source->first, source->length,
                                  selection->mask);
    if (!src)
        return simdc_mask_store(ctx, bits, 0, SIMDC_BIT, n, selection->index->mask);
    return simdc_gather_bits(ctx, bits, 0, n, src, source->first, source->length, selection->index);
}

int64_t simdc_arrow_select_bits(struct ArrowArray *dst, const struct column *column) {
    return select_bitmap(dst, column, VALUES);
}

int64_t simdc_arrow_select_validity(struct ArrowArray *dst, const struct column *column) {
    bool may_have_nulls = column->selection->has_nulls;
    for (size_t i = 0; i < column->source_count; i++)
        may_have_nulls |= get_validity(column->sources[i].array) != nullptr;
    if (!may_have_nulls)
        return 0;
    TRY(select_bitmap(dst, column, VALIDITY));
    simdc_mask validity = make_bitmap_mask(dst->buffers[VALIDITY], 0);
    dst->null_count = dst->length - simdc_count(column->call->ctx, (size_t)dst->length, &validity);
    return 0;
}

INLINE void copy_runs(uint8_t *dst, const struct selection *selection, const uint8_t *const *values,
                      struct copy_widths widths) {
    const size_t size = widths.size;
    const struct run *end = selection->runs + selection->run_count;
    for (const struct run *run = selection->runs; run < end; dst += run++->length * size) {
        if (end - run > RUN_PREFETCH_DISTANCE) {
            const struct run *ahead = run + RUN_PREFETCH_DISTANCE;
            if (ahead->source != NULL_SOURCE)
                prefetch(values[ahead->source], ahead->first * size);
        }
        if (run->source == NULL_SOURCE)
            memset(dst, 0, run->length * size);
        else if (run->length == 1)
            copy_element(dst, values[run->source] + run->first * size, widths);
        else
            memcpy(dst, values[run->source] + run->first * size, run->length * size);
    }
}

static int64_t copy_fixed_runs(uint8_t *dst, const struct column *column) {
    const simdc_arrow_memory *memory = column->call->memory;
    const uint8_t **values = simdc_arrow_allocate(memory, column->source_count, sizeof *values);
    if (!values)
        return SIMDC_ENOMEM;
    size_t size = column->layout.size;
    for (size_t i = 0; i < column->source_count; i++)
        values[i] = get_values(&column->sources[i], size);
    WITH_COPY_WIDTHS(size, copy_runs, dst, column->selection, values);
    simdc_arrow_free(memory, values);
    return 0;
}

int64_t simdc_arrow_select_fixed(struct ArrowArray *dst, const struct column *column) {
    static constexpr uint8_t zeros[CACHE_LINE] = {};
    const simdc_context *ctx = column->call->ctx;
    const struct selection *selection = column->selection;
    size_t n = selection->row_count;
    size_t size = column->layout.size;
    uint8_t *values = simdc_arrow_allocate_buffer(dst, VALUES, n, size);
    if (!values || !size)
        return values ? 0 : SIMDC_ENOMEM;
    if (selection->form == BY_RUNS)
        return copy_fixed_runs(values, column);
    const struct slice *source = column->sources;
    const uint8_t *src = get_values(source, size);
    if (selection->form == BY_MASK)
        return simdc_compact(ctx, values, n, src, source->length, size, selection->mask);
    /* Null rows are zeros, so that the result exposes no uninitialized memory. */
    if (selection->has_nulls && size > sizeof zeros)
        memset(values, 0, n * size);
    return simdc_gather(ctx, values, n, src, source->length, size, selection->index,
                        size > sizeof zeros ? nullptr : zeros);
}
