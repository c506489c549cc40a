#pragma once

#include "isa/generic/permute128.h"

INLINE vec vec_permute_into(vec others, vec_mask mask, vec table, vec indices, bool by_words) {
    return others | vec_permute(table, indices | ~mask, by_words);
}
