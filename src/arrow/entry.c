/* The entry points. They validate their arguments, and evaluate a mask once for all columns. */
#include "arrow/borrowing.h"
#include "arrow/chunks.h"
#include "arrow/internal.h"
#include "arrow/runs.h"

/* If a mask selects less than one row in this many, the columns of a table are gathered. The mask
 * is then decoded only once, and rows can be prefetched. */
static constexpr size_t SPARSE_RATIO = 16;

/* The arguments of a call, and the blocks that it frees before it returns. */
struct request {
    struct call call;
    simdc_arrow_memory memory;
    const struct ArrowSchema *schema;
    struct slice *sources;
    size_t source_count, row_count; /* of the sources */
    const simdc_mask *mask;         /* of a filter */
    const simdc_index *index;       /* of a take */
    size_t index_count;
    struct ArrowArray *results;
    size_t result_count;
};

/* A selection and the descriptors that it points to. The bitmap and the runs are its own blocks. */
struct stored_selection {
    struct selection selection;
    simdc_mask bitmap;
    simdc_index index;
    void *indices;
};

static size_t count_columns(const struct ArrowSchema *schema) {
    return max_size((size_t)schema->n_children, 1);
}

/* Evaluates a mask into a new bitmap, and returns the number selected. */
static int64_t store_bitmap(simdc_mask *bitmap, const struct call *call, size_t n,
                            const simdc_mask *mask) {
    uint8_t *bits = simdc_arrow_allocate(call->memory, divide_round_up(n, 8), 1);
    if (!bits)
        return SIMDC_ENOMEM;
    bits[n / 8] = 0;
    *bitmap = make_bitmap_mask(bits, 0);
    return simdc_mask_store(call->ctx, bits, 0, SIMDC_BIT, n, mask);
}

static int64_t store_mask(struct stored_selection *stored, const struct request *request,
                          size_t length, const simdc_mask *mask) {
    int64_t status = store_bitmap(&stored->bitmap, &request->call, length, mask);
    TRY(status);
    size_t count = (size_t)status;
    stored->selection = (struct selection){BY_MASK, count, .mask = &stored->bitmap};
    if (count >= length / SPARSE_RATIO || count_columns(request->schema) == 1)
        return 0;
    uint32_t type = length <= INT32_MAX ? SIMDC_U32 : SIMDC_U64;
    stored->indices = simdc_arrow_allocate(&request->memory, count, get_type_size(type));
    if (!stored->indices)
        return SIMDC_ENOMEM;
    stored->index = (simdc_index){.data = stored->indices, .type = type, .bounds = SIMDC_TRUST};
    stored->selection = (struct selection){BY_INDEX, count, .index = &stored->index};
    return simdc_indices(request->call.ctx, stored->indices, count, type, 0, length,
                         &stored->bitmap);
}

/* Checks the index once, so that no column has to. */
static int64_t store_index(struct stored_selection *stored, const struct request *request) {
    const simdc_index *index = request->index;
    size_t n = request->index_count;
    if (!index || index->table_stride)
        return SIMDC_EINVAL;
    int64_t first_bad = simdc_find_bad_index(request->call.ctx, n, request->row_count, index);
    TRY(first_bad);
    if ((size_t)first_bad < n)
        return SIMDC_ERANGE;
    int64_t valid_count =
        index->mask ? store_bitmap(&stored->bitmap, &request->call, n, index->mask) : (int64_t)n;
    TRY(valid_count);
    bool has_nulls = (size_t)valid_count < n;
    stored->index =
        (simdc_index){.data = index->data,
                      .type = index->type,
                      .bounds = index->bounds == SIMDC_CHECK ? SIMDC_TRUST : index->bounds,
                      .mask = has_nulls ? &stored->bitmap : nullptr};
    struct selection by_index = {BY_INDEX, n, has_nulls, .index = &stored->index};
    stored->selection = by_index;
    if (request->source_count == 1 && index->bounds != SIMDC_SKIP)
        return 0;
    struct column column = make_column(&request->call, request->schema, request->sources,
                                       request->source_count, &by_index);
    return simdc_arrow_convert_to_runs(&stored->selection, &column);
}

static int64_t append_result(struct request *request, const struct slice *sources,
                             size_t source_count, const struct selection *selection) {
    struct ArrowArray *result = &request->results[request->result_count++];
    *result = (struct ArrowArray){};
    struct column column =
        make_column(&request->call, request->schema, sources, source_count, selection);
    return simdc_arrow_select_rows(result, &column);
}

static void free_selection(const struct stored_selection *stored,
                           const simdc_arrow_memory *memory) {
    simdc_arrow_free(memory, stored->bitmap.data);
    simdc_arrow_free(memory, stored->indices);
    simdc_arrow_free(memory, stored->selection.runs);
}

static int64_t take_rows(const simdc_context *ctx, void *argument) {
    struct request *request = argument;
    request->call.ctx = ctx;
    struct stored_selection stored = {};
    int64_t status = store_index(&stored, request);
    if (status >= 0)
        status = append_result(request, request->sources, request->source_count, &stored.selection);
    free_selection(&stored, &request->memory);
    return status;
}

static int64_t filter_chunk(struct request *request, size_t index, const simdc_mask *mask) {
    const struct slice *source = &request->sources[index];
    bool is_required = index + 1 == request->source_count && !request->result_count;
    struct stored_selection stored = {};
    int64_t status = store_mask(&stored, request, source->length, mask);
    if (status >= 0 && (stored.selection.row_count || is_required))
        status = append_result(request, source, 1, &stored.selection);
    free_selection(&stored, &request->memory);
    return status;
}

static int64_t filter_rows(const simdc_context *ctx, void *argument) {
    struct request *request = argument;
    request->call.ctx = ctx;
    if (request->source_count == 1)
        return filter_chunk(request, 0, request->mask);
    simdc_mask bitmap = {};
    int64_t status = store_bitmap(&bitmap, &request->call, request->row_count, request->mask);
    for (size_t i = 0; status >= 0 && i < request->source_count; i++) {
        status = filter_chunk(request, i, &bitmap);
        bitmap.bit_offset += request->sources[i].length;
    }
    simdc_arrow_free(&request->memory, bitmap.data);
    return status;
}

static int64_t init_request(struct request *request, const struct ArrowArray *dst,
                            const struct ArrowArray *const *chunks,
                            const simdc_arrow_memory *memory) {
    TRY(simdc_arrow_resolve_memory(&request->memory, memory));
    if (!dst || (request->source_count && !chunks))
        return SIMDC_EINVAL;
    TRY(simdc_arrow_validate_schema(request->schema));
    request->call.memory = &request->memory;
    request->call.source_owner = simdc_arrow_create_owner(&request->memory, 0, 0);
    request->sources =
        simdc_arrow_allocate(&request->memory, request->source_count, sizeof(struct slice));
    if (!request->call.source_owner || !request->sources)
        return SIMDC_ENOMEM;
    for (size_t i = 0; i < request->source_count; i++) {
        TRY(chunks[i] == dst ? SIMDC_EOVERLAP
                             : simdc_arrow_validate_array(request->schema, chunks[i]));
        request->sources[i] = make_slice(chunks[i]);
        request->row_count = add_saturating(request->row_count, request->sources[i].length);
    }
    return request->row_count <= PTRDIFF_MAX ? 0 : SIMDC_EOVERFLOW;
}

/* The caller's `retain` is called only once the results are known to borrow from its sources. */
static int64_t finish_results(struct request *request, const simdc_context *ctx) {
    const simdc_arrow_memory *memory = &request->memory;
    struct owner *owner = request->call.source_owner;
    request->call.ctx = ctx;
    if (owner->reference_count > 1)
        simdc_arrow_measure_source(owner, request->schema, request->sources, request->source_count);
    TRY(simdc_arrow_retain_or_copy(request->results, request->result_count, &request->call,
                                   request->schema, memory->retain ? COPY_IF_SMALL : COPY_ALL));
    if (memory->retain && owner->reference_count > 1) {
        memory->retain(memory->owner);
        owner->finalizer = (struct finalizer){memory->release, memory->owner};
    }
    return 0;
}

/* Returns the number of results. After an error they are all released. */
static int64_t run_request(struct request *request, context_function *select,
                           const simdc_context *ctx, const struct ArrowArray *dst,
                           const struct ArrowArray *const *chunks,
                           const simdc_arrow_memory *memory) {
    int64_t status = init_request(request, dst, chunks, memory);
    if (status >= 0)
        status = simdc_arrow_call_with_tuning(ctx, count_columns(request->schema), select, request);
    if (status >= 0)
        status = finish_results(request, ctx);
    for (size_t i = 0; status < 0 && i < request->result_count; i++)
        release_array(&request->results[i]);
    simdc_arrow_release_owner(request->call.source_owner);
    simdc_arrow_free(&request->memory, request->sources);
    return status < 0 ? status : (int64_t)request->result_count;
}

int64_t simdc_arrow_filter_chunks(const simdc_context *ctx, struct ArrowArray *dst,
                                  const struct ArrowSchema *schema,
                                  const struct ArrowArray *const *chunks, size_t chunk_count,
                                  const simdc_mask *mask, const simdc_arrow_memory *memory) {
    struct request request = {
        .schema = schema, .source_count = chunk_count, .mask = mask, .results = dst};
    return run_request(&request, filter_rows, ctx, dst, chunks, memory);
}

int64_t simdc_arrow_filter_by(const simdc_context *ctx, struct ArrowArray *dst,
                              const struct ArrowSchema *schema, const struct ArrowArray *src,
                              const simdc_mask *mask, const simdc_arrow_memory *memory) {
    struct ArrowArray result = {};
    struct request request = {
        .schema = schema, .source_count = 1, .mask = mask, .results = &result};
    TRY(run_request(&request, filter_rows, ctx, dst, &src, memory));
    *dst = result;
    return result.length;
}

int64_t simdc_arrow_take_chunks(const simdc_context *ctx, struct ArrowArray *dst, size_t n,
                                const struct ArrowSchema *schema,
                                const struct ArrowArray *const *chunks, size_t chunk_count,
                                const simdc_index *index, const simdc_arrow_memory *memory) {
    struct ArrowArray result = {};
    struct request request = {.schema = schema,
                              .source_count = chunk_count,
                              .index = index,
                              .index_count = n,
                              .results = &result};
    TRY(run_request(&request, take_rows, ctx, dst, chunks, memory));
    *dst = result;
    return result.length;
}

/* Validates an Arrow mask or Arrow indices, and gives their layout. */
static int64_t validate_selector(struct layout *layout, const struct ArrowSchema *schema,
                                 const struct ArrowArray *array, const struct ArrowArray *dst) {
    if (simdc_arrow_validate_schema(schema) < 0 || schema->dictionary)
        return SIMDC_EINVAL;
    TRY(simdc_arrow_validate_array(schema, array));
    *layout = simdc_arrow_parse_format(schema->format);
    return array == dst ? SIMDC_EOVERLAP : 0;
}

int64_t simdc_arrow_filter(const simdc_context *ctx, struct ArrowArray *dst,
                           const struct ArrowSchema *schema, const struct ArrowArray *src,
                           const struct ArrowSchema *mask_schema, const struct ArrowArray *mask,
                           const simdc_arrow_memory *memory) {
    struct layout layout;
    TRY(validate_selector(&layout, mask_schema, mask, dst));
    if (layout.kind != LAYOUT_BITS || !src || src->length != mask->length)
        return SIMDC_EINVAL;
    simdc_mask validity = make_bitmap_mask(get_validity(mask), (size_t)mask->offset);
    simdc_mask selected = make_bitmap_mask(mask->buffers[VALUES], (size_t)mask->offset);
    selected.also = validity.data ? &validity : nullptr;
    return simdc_arrow_filter_by(ctx, dst, schema, src, &selected, memory);
}

int64_t simdc_arrow_take(const simdc_context *ctx, struct ArrowArray *dst,
                         const struct ArrowSchema *schema, const struct ArrowArray *src,
                         const struct ArrowSchema *indices_schema, const struct ArrowArray *indices,
                         const simdc_arrow_memory *memory) {
    struct layout layout;
    TRY(validate_selector(&layout, indices_schema, indices, dst));
    if (layout.kind != LAYOUT_FIXED || !layout.type)
        return SIMDC_EINVAL;
    struct slice slice = make_slice(indices);
    simdc_mask validity = make_bitmap_mask(get_validity(indices), slice.first);
    simdc_index index = {.data = get_values(&slice, layout.size),
                         .type = layout.type,
                         .mask = validity.data ? &validity : nullptr};
    return simdc_arrow_take_chunks(ctx, dst, slice.length, schema, &src, 1, &index, memory);
}
