/* Copies of Arrow schemas. None of this touches Python. */
#pragma once

#include <simdcompact_arrow.h>

/* Makes a deep copy. If there is no memory, it returns false and leaves `dst` released. */
[[nodiscard]] bool copy_schema(struct ArrowSchema *dst, const struct ArrowSchema *src);

/* Makes each field of the copy `dst` nullable if it is in `other`, which has the same type. */
void merge_nullability(struct ArrowSchema *dst, const struct ArrowSchema *other);

/* Makes each field of a copy nullable if a null row of the whole array gives it a null. */
void allow_null_rows(struct ArrowSchema *schema);
