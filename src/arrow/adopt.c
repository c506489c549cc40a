/* Takes ownership of a producer's array, part by part. */
#include "arrow/borrowing.h"
#include "arrow/chunks.h"

#include <stdlib.h>

/* The producer's array, or a descendant that a result may borrow. The interface lets a consumer
 * move a child out only if it releases the parent at once, so the descendants stay in place until
 * the root is released, and the root holds a reference to each. */
struct part {
    struct ArrowArray array;
    struct ArrowArray *location; /* of a descendant, inside the root */
    struct owner *owner;
    struct part *next;
};

static void release_descendant(void *argument) {
    struct part *part = argument;
    release_array(&part->array);
    free(part);
}

static void release_root(void *argument) {
    struct part *root = argument;
    for (struct part *part = root->next; part; part = part->next) {
        part->array = *part->location;
        part->location->release = nullptr;
    }
    release_array(&root->array);
    for (struct part *part = root->next, *next; part; part = next) {
        next = part->next;
        simdc_arrow_release_owner(part->owner);
    }
    free(root);
}

static struct part *create_part(const simdc_arrow_memory *memory, void (*release)(void *)) {
    struct part *part = calloc(1, sizeof *part);
    struct owner *owner = part ? simdc_arrow_create_owner(memory, 0, 0) : nullptr;
    if (!owner) {
        free(part);
        return nullptr;
    }
    owner->finalizer = (struct finalizer){release, part};
    part->owner = owner;
    return part;
}

/* Only an array of views has more than three buffers. */
static bool has_data_buffers(const struct ArrowArray *array) {
    return array->n_buffers > 3;
}

/* A slice retains the rows before it too. */
static void measure_views(struct owner *owner, const struct ArrowSchema *schema,
                          const struct ArrowArray *array) {
    struct slice rows = {array, 0, (size_t)(array->offset + array->length)};
    simdc_arrow_measure_source(owner, schema, &rows, 1);
}

static int64_t adopt_descendant(struct ArrowArray *dst, const simdc_arrow_memory *memory,
                                struct part *root, const struct ArrowSchema *schema,
                                struct ArrowArray *src, bool is_dictionary) {
    struct part *part = create_part(memory, release_descendant);
    if (!part)
        return SIMDC_ENOMEM;
    part->location = src;
    part->next = root->next;
    root->next = part;
    if (!is_dictionary)
        measure_views(part->owner, schema, src);
    return simdc_arrow_borrow_array(dst, &(struct call){nullptr, memory, part->owner}, src);
}

static int64_t adopt_tree(struct ArrowArray *dst, const simdc_arrow_memory *memory,
                          struct part *root, const struct ArrowSchema *schema,
                          const struct ArrowArray *src) {
    TRY(simdc_arrow_borrow_buffers(dst, &(struct call){nullptr, memory, root->owner}, src));
    for (int64_t i = 0; i < src->n_children; i++) {
        struct ArrowArray *child = src->children[i];
        TRY(has_data_buffers(child)
                ? adopt_descendant(dst->children[i], memory, root, schema->children[i], child,
                                   false)
                : adopt_tree(dst->children[i], memory, root, schema->children[i], child));
    }
    return src->dictionary ? adopt_descendant(dst->dictionary, memory, root, schema->dictionary,
                                              src->dictionary, true)
                           : 0;
}

int64_t simdc_arrow_adopt(struct ArrowArray *array, const struct ArrowSchema *schema,
                          const simdc_arrow_memory *memory) {
    simdc_arrow_memory resolved;
    TRY(simdc_arrow_resolve_memory(&resolved, memory));
    TRY(simdc_arrow_validate_schema(schema));
    TRY(simdc_arrow_validate_array(schema, array));
    struct part *root = create_part(&resolved, release_root);
    if (!root) {
        release_array(array);
        return SIMDC_ENOMEM;
    }
    root->array = *array;
    array->release = nullptr;
    if (has_data_buffers(&root->array))
        measure_views(root->owner, schema, &root->array);
    int64_t status = adopt_tree(array, &resolved, root, schema, &root->array);
    if (status < 0)
        release_array(array);
    simdc_arrow_release_owner(root->owner);
    return status;
}

int64_t simdc_arrow_share(struct ArrowArray *dst, const struct ArrowArray *src,
                          const simdc_arrow_memory *memory) {
    simdc_arrow_memory resolved;
    TRY(simdc_arrow_resolve_memory(&resolved, memory));
    struct ArrowArray shared = {};
    int64_t status = simdc_arrow_borrow_array(&shared, &(struct call){nullptr, &resolved}, src);
    if (status < 0)
        release_array(&shared);
    else
        *dst = shared;
    return status;
}

int64_t simdc_arrow_copy_external_dictionaries(struct ArrowArray *chunks, size_t chunk_count,
                                               const struct ArrowSchema *schema,
                                               const simdc_arrow_memory *memory) {
    simdc_arrow_memory resolved;
    TRY(simdc_arrow_resolve_memory(&resolved, memory));
    return simdc_arrow_retain_or_copy(chunks, chunk_count, &(struct call){nullptr, &resolved},
                                      schema, COPY_EXTERNAL_DICTIONARIES);
}
