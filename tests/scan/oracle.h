/* Scans as the public header specifies them, one value at a time. */
#pragma once

#include "support/harness.h"

struct scan_fixture {
    uint32_t type, src_type, op, flags;
    const void *src;
    size_t n;
    const uint8_t *starts; /* 0 or 1 for each element, or NULL */
};

/* Stores `number` as a value of `type`. */
void store_number(void *dst, uint32_t type, double number);

/* `carry` may be NULL. */
void scan_reference(void *dst, const struct scan_fixture *scan, void *carry);

/* Any NaN equals any other. */
void assert_same_values(uint32_t type, const void *actual, const void *expected, size_t n);
