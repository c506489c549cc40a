/* Filters an Arrow record batch by a comparison on one of its columns:
 *
 *     SELECT city, people FROM cities WHERE people > 1000000
 *
 * The batch is built by hand here. A real one comes from any library that exports Arrow data. */
#include <simdcompact_arrow.h>

#include <stdio.h>
#include <string.h>

/* This program's arrays are static, so releasing one only marks it as released. */
static void release_schema(struct ArrowSchema *schema) {
    schema->release = nullptr;
}

static void release_array(struct ArrowArray *array) {
    array->release = nullptr;
}

static const int32_t city_offsets[] = {0, 4, 8, 16, 21};
static const char city_text[] = "OsloLimaAtlantisAccra";
static const int64_t people[] = {700000, 10000000, 99000000, 2500000};
static const uint8_t people_validity[] = {0x0B}; /* The third is null. */

int main(void) {
    struct ArrowSchema city_field = {"u", "city", .release = release_schema};
    struct ArrowSchema people_field = {"l", "people", .flags = ARROW_FLAG_NULLABLE,
                                       .release = release_schema};
    struct ArrowSchema *fields[] = {&city_field, &people_field};
    struct ArrowSchema schema = {"+s", .n_children = 2, .children = fields,
                                 .release = release_schema};

    const void *city_buffers[] = {nullptr, city_offsets, city_text};
    const void *people_buffers[] = {people_validity, people};
    const void *batch_buffers[] = {nullptr};
    struct ArrowArray city_column = {4, .n_buffers = 3, .buffers = city_buffers,
                                     .release = release_array};
    struct ArrowArray people_column = {4, .null_count = 1, .n_buffers = 2,
                                       .buffers = people_buffers, .release = release_array};
    struct ArrowArray *columns[] = {&city_column, &people_column};
    struct ArrowArray batch = {4,
                               .n_buffers = 1,
                               .n_children = 2,
                               .buffers = batch_buffers,
                               .children = columns,
                               .release = release_array};

    int64_t million = 1000000;
    simdc_mask valid = {.data = people_validity, .type = SIMDC_BIT};
    simdc_mask large = {
        .data = people, .type = SIMDC_I64, .test = SIMDC_GT, .operand = &million, .also = &valid};
    struct ArrowArray result;
    int64_t row_count = simdc_arrow_filter_by(nullptr, &result, &schema, &batch, &large, nullptr);
    if (row_count < 0) {
        fprintf(stderr, "%s\n", simdc_strerror(row_count));
        return 1;
    }

    const int32_t *offsets = result.children[0]->buffers[1];
    const char *text = result.children[0]->buffers[2];
    const int64_t *counts = result.children[1]->buffers[1];
    for (int64_t i = 0; i < row_count; i++)
        printf("%.*s %lld\n", (int)(offsets[i + 1] - offsets[i]), text + offsets[i],
               (long long)counts[i]);
    bool is_correct = row_count == 2 && !memcmp(text, "LimaAccra", 9) && counts[1] == 2500000;
    result.release(&result);
    return !is_correct;
}
