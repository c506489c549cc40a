/* Lowers two paths to one strided copy. */
#include "cursor/validate.h"

/* What a path selects: an offset, and an axis for each wildcard. */
struct leaves {
    size_t offset, size, rank;
    size_t shape[SIMDC_MAX_RANK];
    ptrdiff_t strides[SIMDC_MAX_RANK];
};

INLINE bool is_well_formed(const simdc_step *step) {
    if (step->reserved || !step->size)
        return false;
    switch (step->kind) {
    case SIMDC_STEP_FIELD: return !step->length;
    case SIMDC_STEP_AT: return true;
    case SIMDC_STEP_EACH: return !step->position;
    default: return false;
    }
}

[[nodiscard]] INLINE int64_t add_step(const simdc_context *ctx, struct leaves *leaves,
                                      const char *name, const simdc_step *step) {
    REQUIRE(ctx, is_well_formed(step), name, step->kind,
            "a SIMDC_STEP_* kind, a size of at least 1, and 0 in the fields that it does not use");
    size_t bytes = 0;
    const bool overflows = step->kind == SIMDC_STEP_FIELD
                               ? ckd_add(&bytes, step->position, step->size)
                               : ckd_mul(&bytes, step->length, step->size);
    if (UNLIKELY(overflows || (bytes | step->size) > PTRDIFF_MAX))
        return reject(ctx, SIMDC_EOVERFLOW, name, step->size,
                      "a step of at most PTRDIFF_MAX bytes");
    REQUIRE(ctx, bytes <= leaves->size, name, bytes, "a step that fits inside the one before");
    leaves->size = step->size;
    if (step->kind == SIMDC_STEP_FIELD) {
        leaves->offset += step->position;
    } else if (step->kind == SIMDC_STEP_AT) {
        if (UNLIKELY(step->position >= step->length))
            return reject(ctx, SIMDC_ERANGE, name, step->position, "a position below the length");
        leaves->offset += step->position * step->size;
    } else {
        REQUIRE(ctx, leaves->rank < SIMDC_MAX_RANK, name, leaves->rank + 1,
                "at most SIMDC_MAX_RANK wildcards");
        leaves->shape[leaves->rank] = step->length;
        leaves->strides[leaves->rank++] = (ptrdiff_t)step->size;
    }
    return 0;
}

[[nodiscard]] INLINE int64_t lower_path(const simdc_context *ctx, struct leaves *leaves,
                                        const char *name, const simdc_step *path,
                                        size_t step_count) {
    REQUIRE(ctx, path && step_count, name, step_count, "not NULL, with at least 1 step");
    leaves->offset = leaves->rank = 0;
    leaves->size = PTRDIFF_MAX;
    for (size_t i = 0; i < step_count; i++)
        TRY_AT(ctx, i, add_step(ctx, leaves, name, &path[i]));
    return 0;
}

/* An empty array may be NULL, and then stays so. */
INLINE void *get_first_leaf(const void *object, const struct leaves *leaves) {
    return object ? (void *)((uintptr_t)object + leaves->offset) : nullptr;
}

int64_t simdc_copy_path(const simdc_context *ctx, void *dst, const simdc_step *dst_path,
                        size_t dst_steps, const void *src, const simdc_step *src_path,
                        size_t src_steps) {
    ctx = resolve_context(ctx);
    struct leaves output, input;
    TRY(lower_path(ctx, &output, "dst_path", dst_path, dst_steps));
    TRY(lower_path(ctx, &input, "src_path", src_path, src_steps));
    REQUIRE(ctx, input.size == output.size, "src_path", input.size, "the leaf size of dst_path");
    REQUIRE(ctx, input.rank == output.rank, "src_path", input.rank,
            "the wildcard count of dst_path");
    for (size_t i = 0; i < input.rank; i++)
        REQUIRE(ctx, input.shape[i] == output.shape[i], "src_path", input.shape[i],
                "the wildcard lengths of dst_path");
    return simdc_copy_strided(ctx, get_first_leaf(dst, &output), output.strides,
                              get_first_leaf(src, &input), input.strides, output.shape, output.rank,
                              output.size);
}
