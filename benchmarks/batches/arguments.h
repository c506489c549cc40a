/* The constants that all implementations of a batch job share. cases.py describes the arrays. */
#pragma once

#include "job.h"

constexpr size_t MAX_BATCH_ROWS = 8192;

/* The predicates of TPC-H Q6. Dates count days, and discounts are percentages. */
constexpr int32_t Q6_MIN_DATE = 731;
constexpr int32_t Q6_MAX_DATE = 1095;
constexpr double Q6_MIN_DISCOUNT = 5;
constexpr double Q6_MAX_DISCOUNT = 7;
constexpr double Q6_QUANTITY_LIMIT = 24;

/* A filtered table alternates 4-byte and 8-byte columns, arg[1] bytes apart. */
static inline size_t get_column_size(size_t column) {
    return column % 2 ? 8 : 4;
}

/* The bytes between the rows of the atlas: 1024 4-byte pixels. */
constexpr ptrdiff_t ATLAS_STRIDE = 4096;

/* The number of rows that a pixel conversion converts, with one call for each. */
constexpr size_t IMAGE_ROWS = 16;

/* Converts 5.1 audio from the channel order of AAC to that of WAVE. */
static const int32_t wave_channel_order[] = {1, 2, 0, 5, 3, 4};
