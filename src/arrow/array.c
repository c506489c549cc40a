#include "arrow/array.h"

/* An array's private data. The tables that ArrowArray points to follow `arrays`. */
struct node {
    simdc_arrow_memory memory;
    bool is_borrowed;
    size_t buffer_count, array_count;
    const void **buffers;
    struct owner **owners;
    struct ArrowArray arrays[]; /* the children, then the dictionary */
};

static void release_node(struct ArrowArray *array) {
    struct node *node = array->private_data;
    for (size_t i = 0; i < node->array_count; i++)
        release_array(&node->arrays[i]);
    for (size_t i = 0; i < node->buffer_count; i++)
        simdc_arrow_release_owner(node->owners[i]);
    simdc_arrow_free(&node->memory, node);
    array->release = nullptr;
}

int64_t simdc_arrow_create_array(struct ArrowArray *dst, const simdc_arrow_memory *memory,
                                 size_t length, size_t buffer_count, size_t child_count,
                                 bool has_dictionary) {
    size_t array_count = child_count + has_dictionary;
    size_t bytes = sizeof(struct node) + array_count * sizeof *dst +
                   (child_count + 2 * buffer_count) * sizeof(void *);
    struct node *node = simdc_arrow_allocate(memory, bytes, 1);
    if (!node)
        return SIMDC_ENOMEM;
    memset(node, 0, bytes);
    struct ArrowArray **children = (struct ArrowArray **)(node->arrays + array_count);
    for (size_t i = 0; i < child_count; i++)
        children[i] = &node->arrays[i];
    *node = (struct node){.memory = *memory,
                          .buffer_count = buffer_count,
                          .array_count = array_count,
                          .buffers = (const void **)(children + child_count),
                          .owners = (struct owner **)(children + child_count + buffer_count)};
    *dst = (struct ArrowArray){.length = (int64_t)length,
                               .n_buffers = (int64_t)buffer_count,
                               .n_children = (int64_t)child_count,
                               .buffers = node->buffers,
                               .children = child_count ? children : nullptr,
                               .dictionary = has_dictionary ? &node->arrays[child_count] : nullptr,
                               .release = release_node,
                               .private_data = node};
    return 0;
}

void simdc_arrow_set_buffer(struct ArrowArray *dst, size_t index, const void *address,
                            struct owner *owner) {
    struct node *node = dst->private_data;
    struct owner *previous = node->owners[index];
    node->buffers[index] = address;
    node->owners[index] = retain_owner(owner);
    simdc_arrow_release_owner(previous);
}

uint8_t *simdc_arrow_allocate_buffer(struct ArrowArray *dst, size_t index, size_t n, size_t size) {
    struct node *node = dst->private_data;
    simdc_arrow_release_owner(node->owners[index]);
    node->owners[index] = simdc_arrow_create_owner(&node->memory, n, size);
    uint8_t *block = node->owners[index] ? node->owners[index]->block : nullptr;
    node->buffers[index] = block;
    return block;
}

struct owner *simdc_arrow_get_owner(const struct call *call, const struct ArrowArray *array,
                                    size_t index) {
    if (!array->buffers[index])
        return nullptr;
    const struct node *node = array->release == release_node ? array->private_data : nullptr;
    /* Another pool may be destroyed once its own results are released. */
    bool has_own_owners = node && node->buffers == array->buffers &&
                          node->memory.deallocate == call->memory->deallocate &&
                          node->memory.pool == call->memory->pool;
    return has_own_owners ? node->owners[index] : call->source_owner;
}

int64_t simdc_arrow_borrow_buffers(struct ArrowArray *dst, const struct call *call,
                                   const struct ArrowArray *src) {
    TRY(simdc_arrow_create_array(dst, call->memory, (size_t)src->length, (size_t)src->n_buffers,
                                 (size_t)src->n_children, src->dictionary));
    ((struct node *)dst->private_data)->is_borrowed = true;
    dst->offset = src->offset;
    dst->null_count = src->null_count;
    for (size_t i = 0; i < (size_t)src->n_buffers; i++)
        simdc_arrow_set_buffer(dst, i, src->buffers[i], simdc_arrow_get_owner(call, src, i));
    return 0;
}

int64_t simdc_arrow_borrow_array(struct ArrowArray *dst, const struct call *call,
                                 const struct ArrowArray *src) {
    TRY(simdc_arrow_borrow_buffers(dst, call, src));
    for (int64_t i = 0; i < src->n_children; i++)
        TRY(simdc_arrow_borrow_array(dst->children[i], call, src->children[i]));
    return src->dictionary ? simdc_arrow_borrow_array(dst->dictionary, call, src->dictionary) : 0;
}

bool simdc_arrow_is_borrowed(const struct ArrowArray *array) {
    return ((const struct node *)array->private_data)->is_borrowed;
}
