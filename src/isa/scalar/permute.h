/* Portable C. Its comments state what each permuting primitive does on every ISA. */
#pragma once

#include "isa/generic/permute128.h"

/* As vec_permute, but only into the bytes that `mask` selects, where `others` must be zero. */
INLINE vec vec_permute_into(vec others, vec_mask mask, vec table, vec indices, bool by_words) {
    return others | (vec_permute(table, indices, by_words) & mask);
}
