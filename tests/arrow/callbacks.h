/* A caller's memory callbacks, which count their calls and can inject a failure. */
#pragma once

#include "arrow/samples.h"

struct callbacks {
    simdc_arrow_memory memory;
    size_t allocation_count,
        failing_allocation; /* Allocation number `failing_allocation`, from 1, fails. */
    size_t block_count, reference_count; /* outstanding */
};

void init_callbacks(struct callbacks *callbacks, bool can_borrow);
void assert_no_leaks(const struct callbacks *callbacks);
