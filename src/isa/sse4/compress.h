#pragma once

#include <primitives.h>

#define HAS_DOUBLE_VECTORS 0

#include "isa/generic/compress128.h"
#include "isa/x86/compress_pair.h"
