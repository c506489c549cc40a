#include "api/scan/scan_strategy.h"

#include "kernels/strategy_test.h"

TEST_STRATEGY(SCAN_VECTORS, "scan_matches_reference")
TEST_STRATEGY(SCAN_SEGMENTED_VECTORS, "scan_segments_matches_reference")
TEST_STRATEGY(SCAN_SEQUENTIAL, "scan_*matches_reference")
TEST_STRATEGY(SCAN_WIDENING_SUM, "scan_matches_reference")
TEST_STRATEGY(SCAN_REDUCTION, "scan_*matches_reference")
TEST_STRATEGY(SCAN_BUFFERED, "scan_*matches_reference")
TEST_STRATEGY(SEGMENTS_EVERYWHERE, "scan_segments_matches_reference")
TEST_STRATEGY(SEGMENTS_WITH_GAPS, "scan_segments_matches_reference")

static constexpr size_t LENGTH = 2048;

struct timed_scan {
    const char *label;
    uint32_t type, src_type, op;
    bool has_output;
    size_t segment_length; /* 0 for no segments */
    uint8_t *dst, *src, *starts;
};

static void call_scan(const simdc_context *context, const void *argument, size_t) {
    const struct timed_scan *scan = argument;
    uint64_t carry = 0;
    if (scan->segment_length)
        simdc_scan_segments(context, scan->dst, scan->type, scan->src, scan->src_type, LENGTH,
                            scan->op, &(simdc_mask){scan->starts, SIMDC_BIT}, &carry, 0);
    else
        simdc_scan(context, scan->dst, scan->type, scan->src, scan->src_type, LENGTH, scan->op,
                   &carry, 0);
}

TIMING(time_scan) {
    struct timed_scan scans[] = {
        {"sum of U32", SIMDC_U32, SIMDC_U32, SIMDC_ADD, true},
        {"sum of U64", SIMDC_U64, SIMDC_U64, SIMDC_ADD, true},
        {"minimum of I64", SIMDC_I64, SIMDC_I64, SIMDC_MIN, true},
        {"sum of U8 as U32", SIMDC_U32, SIMDC_U8, SIMDC_ADD, true},
        {"sum of U32 as U64", SIMDC_U64, SIMDC_U32, SIMDC_ADD, true},
        {"total of U32", SIMDC_U32, SIMDC_U32, SIMDC_ADD, false},
        {"total of F32", SIMDC_F32, SIMDC_F32, SIMDC_ADD, false},
        {"sum of U32 in segments of 10", SIMDC_U32, SIMDC_U32, SIMDC_ADD, true, 10},
        {"sum of U32 in segments of 1000", SIMDC_U32, SIMDC_U32, SIMDC_ADD, true, 1000},
    };
    for (struct timed_scan *scan = scans; scan < scans + sizeof scans / sizeof *scans; scan++) {
        scan->dst = scan->has_output ? allocate_zeroed(8 * LENGTH) : nullptr;
        scan->src = allocate_zeroed(8 * LENGTH);
        scan->starts = allocate_zeroed(LENGTH / 8);
        for (size_t i = 0; scan->segment_length && i < LENGTH; i += scan->segment_length)
            set_bit(scan->starts, i, true);
        time_strategies(scan->label, LENGTH, call_scan, scan);
    }
}
