/* Computes the row offsets of a sparse matrix (CSR) from the row lengths, and then a prefix sum of
 * each row. */
#include <simdcompact.h>
#include <stdio.h>
#include <stdlib.h>

static constexpr int ROW_COUNT = 4;
static constexpr int ENTRY_COUNT = 7;

static void exit_on_error(int64_t result) {
    if (result < 0) {
        fprintf(stderr, "%s\n", simdc_strerror(result));
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    const uint8_t lengths[ROW_COUNT] = {2, 0, 4, 1};
    const uint16_t row_indices[ENTRY_COUNT] = {0, 0, 2, 2, 2, 2, 3};
    const float entries[ENTRY_COUNT] = {1.5F, 2, 3, 0.25F, 4, 1, 8};

    /* Long calls would use every available CPU. These are too short to start a thread. */
    simdc_context *ctx = nullptr;
    exit_on_error(simdc_context_new(&ctx, nullptr, 0));

    /* The carry gives the first offset and receives the last. */
    uint32_t offsets[ROW_COUNT + 1] = {};
    exit_on_error(simdc_scan(ctx, offsets, SIMDC_U32, lengths, SIMDC_U8, ROW_COUNT, SIMDC_ADD,
                             &offsets[ROW_COUNT], SIMDC_EXCLUSIVE));

    double sums[ENTRY_COUNT];
    simdc_mask row_starts = {.data = row_indices, .type = SIMDC_U16, .test = SIMDC_CHANGED};
    exit_on_error(simdc_scan_segments(ctx, sums, SIMDC_F64, entries, SIMDC_F32, ENTRY_COUNT,
                                      SIMDC_ADD, &row_starts, nullptr, 0));
    simdc_context_free(ctx);

    bool is_correct = offsets[ROW_COUNT] == ENTRY_COUNT;
    for (int row = 0; row < ROW_COUNT; row++) {
        double expected = 0;
        printf("row %d, from entry %u:", row, (unsigned)offsets[row]);
        for (uint32_t i = offsets[row]; i < offsets[row + 1]; i++) {
            printf(" %g", sums[i]);
            expected += entries[i];
            is_correct &= row_indices[i] == row && sums[i] == expected;
        }
        printf("\n");
    }
    return is_correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
