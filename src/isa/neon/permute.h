#pragma once

#include "isa/generic/permute128.h"

INLINE vec vec_permute_into(vec others, vec_mask mask, vec table, vec indices, bool) {
    return vqtbx1q_u8(others, table, indices | ~mask);
}
