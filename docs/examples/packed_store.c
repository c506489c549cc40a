/* `if (keep(x)) out[count++] = x`, as ISPC's packed_store_active does it, in two forms. */
#include <simdcompact.h>
#include <stdio.h>
#include <string.h>

static constexpr size_t BATCH_LENGTH = 6;
static constexpr size_t CAPACITY = 2 * BATCH_LENGTH;

static const int32_t batches[2][BATCH_LENGTH] = {{3, -1, 4, -1, -5, 9}, {-2, 6, 5, -3, 5, -8}};

/* Each call appends after the `count` elements already in `out`. */
static int64_t append_positive(int32_t *out, size_t count, const int32_t *batch) {
    simdc_mask positive = {.data = batch, .type = SIMDC_I32, .test = SIMDC_GT};
    return simdc_compact(nullptr, out + count, CAPACITY - count, batch, BATCH_LENGTH, sizeof *batch,
                         &positive);
}

/* simdc_rank gives each element's output index, which is useful for storing other data with it. */
static int64_t append_positive_by_rank(int32_t *out, size_t count, const int32_t *batch) {
    simdc_mask positive = {.data = batch, .type = SIMDC_I32, .test = SIMDC_GT};
    uint32_t ranks[BATCH_LENGTH];
    int64_t added_count = simdc_rank(nullptr, ranks, SIMDC_U32, count, BATCH_LENGTH, &positive);
    for (size_t i = 0; added_count > 0 && i < BATCH_LENGTH; i++)
        if (batch[i] > 0)
            out[ranks[i]] = batch[i];
    return added_count;
}

int main(void) {
    int32_t packed[CAPACITY];
    int32_t ranked[CAPACITY];
    size_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        int64_t added_count = append_positive(packed, count, batches[i]);
        if (added_count < 0 || append_positive_by_rank(ranked, count, batches[i]) != added_count)
            return 1;
        count += (size_t)added_count;
    }
    for (size_t i = 0; i < count; i++)
        printf("%d%c", packed[i], i + 1 < count ? ' ' : '\n');

    const int32_t expected[] = {3, 4, 9, 6, 5, 5};
    return count != 6 || memcmp(packed, expected, sizeof expected) != 0 ||
           memcmp(ranked, expected, sizeof expected) != 0;
}
