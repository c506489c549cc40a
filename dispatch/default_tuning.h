#pragma once

#include "dispatch/tuning.h"

static constexpr struct tuning DEFAULT_TUNING = {
#define THRESHOLD(name, value) .name = (value),
#define THRESHOLD_BY_SIZE(name, ...) .name = SIZE_THRESHOLDS(__VA_ARGS__),
#include "dispatch/thresholds.def"
#undef THRESHOLD
#undef THRESHOLD_BY_SIZE
};
