#include "arrow_schema.h"

#include <stdlib.h>
#include <string.h>

static int32_t load_int32(const char *bytes) {
    int32_t value = 0;
    memcpy(&value, bytes, sizeof value);
    return value;
}

/* Metadata is a count of pairs, and then each key and each value after its length. */
static size_t measure_metadata(const char *metadata) {
    if (!metadata)
        return 0;
    size_t bytes = sizeof(int32_t);
    for (int64_t i = 0; i < 2 * (int64_t)load_int32(metadata); i++)
        bytes += sizeof(int32_t) + (size_t)load_int32(metadata + bytes);
    return bytes;
}

static void release_copy(struct ArrowSchema *schema) {
    struct ArrowSchema *parts = schema->private_data;
    for (int64_t i = 0; i < schema->n_children + (schema->dictionary != nullptr); i++)
        if (parts[i].release)
            parts[i].release(&parts[i]);
    free(parts);
    schema->release = nullptr;
}

/* Copies `src`, unless it is NULL, to `*cursor`, and advances that. */
static const char *append_bytes(char **cursor, const char *src, size_t bytes) {
    char *copy = src ? memcpy(*cursor, src, bytes) : nullptr;
    *cursor += bytes;
    return copy;
}

bool copy_schema(struct ArrowSchema *dst, const struct ArrowSchema *src) {
    size_t child_count = (size_t)src->n_children;
    size_t part_count = child_count + (src->dictionary != nullptr);
    size_t metadata_bytes = measure_metadata(src->metadata);
    size_t format_bytes = strlen(src->format) + 1;
    size_t name_bytes = src->name ? strlen(src->name) + 1 : 0;
    /* One block holds the children and the dictionary, the pointers to them, and the strings. */
    struct ArrowSchema *parts =
        calloc(1, part_count * sizeof *parts + child_count * sizeof(void *) + metadata_bytes +
                      format_bytes + name_bytes);
    *dst = (struct ArrowSchema){};
    if (!parts)
        return false;
    *dst = (struct ArrowSchema){.flags = src->flags,
                                .n_children = src->n_children,
                                .children = (struct ArrowSchema **)(parts + part_count),
                                .dictionary = src->dictionary ? &parts[child_count] : nullptr,
                                .release = release_copy,
                                .private_data = parts};
    char *cursor = (char *)(dst->children + child_count);
    dst->metadata = append_bytes(&cursor, src->metadata, metadata_bytes);
    dst->format = append_bytes(&cursor, src->format, format_bytes);
    dst->name = append_bytes(&cursor, src->name, name_bytes);
    bool is_copied = !src->dictionary || copy_schema(dst->dictionary, src->dictionary);
    for (size_t i = 0; is_copied && i < child_count; i++)
        is_copied = copy_schema(dst->children[i] = &parts[i], src->children[i]);
    if (!is_copied)
        release_copy(dst);
    return is_copied;
}

void merge_nullability(struct ArrowSchema *dst, const struct ArrowSchema *other) {
    dst->flags |= other->flags & ARROW_FLAG_NULLABLE;
    for (int64_t i = 0; i < dst->n_children && i < other->n_children; i++)
        merge_nullability(dst->children[i], other->children[i]);
    if (dst->dictionary && other->dictionary)
        merge_nullability(dst->dictionary, other->dictionary);
}

static bool is_extension(const struct ArrowSchema *schema) {
    static constexpr char key[] = "ARROW:extension:name";
    return schema->metadata &&
           memmem(schema->metadata, measure_metadata(schema->metadata), key, strlen(key));
}

/* A null list or map has no elements, and an extension type prescribes its storage type. */
void allow_null_rows(struct ArrowSchema *schema) {
    schema->flags |= ARROW_FLAG_NULLABLE;
    if ((strcmp(schema->format, "+s") != 0 && strncmp(schema->format, "+w:", 3) != 0) ||
        is_extension(schema))
        return;
    for (int64_t i = 0; i < schema->n_children; i++)
        allow_null_rows(schema->children[i]);
}
