/* Scanning within vectors. One code serves plain and segmented scans: in a plain one `has_start` is
 * a literal zero, so every operation on it folds away. */
#pragma once

#include "kernels/scan/source.h"

/* Each lane holds the result of some consecutive elements. Where `has_start` is all ones, a segment
 * starts among them, so no earlier element contributes. */
struct partial {
    vec value, has_start;
};

/* The literal arguments of a scan within vectors. */
struct scan_form {
    struct typed_op key_op;
    bool has_segments;
};

/* Returns lanes of all ones or all zeros. */
INLINE vec expand_mask(vec_mask mask, [[maybe_unused]] size_t size) {
#if VEC_BYTES == 64
    return vec_blend(mask, ~(vec){}, (vec){}, size);
#else
    return mask;
#endif
}

/* For such a `condition`. */
INLINE vec select_lanes(vec condition, vec if_true, vec if_false) {
#if VEC_BYTES == 64
    return (if_true & condition) | (if_false & ~condition);
#else
    return vec_blend(condition, if_true, if_false, 1);
#endif
}

/* An earlier segment's value is replaced before the op, so it cannot raise an exception. */
INLINE struct partial combine_partials(struct partial left, struct partial right,
                                       struct scan_form form) {
    if (form.has_segments && !get_identity(form.key_op.type, form.key_op.op))
        left.value &= ~right.has_start;
    else if (form.has_segments)
        left.value = select_lanes(right.has_start, vec_splat_identity(form.key_op), left.value);
    return (struct partial){vec_combine(left.value, right.value, form.key_op),
                            left.has_start | right.has_start};
}

INLINE struct partial broadcast_partial(struct partial lanes, size_t end, struct scan_form form) {
    const size_t size = get_type_size(form.key_op.type);
    return (struct partial){vec_broadcast_lane(lanes.value, end, size),
                            form.has_segments ? vec_broadcast_lane(lanes.has_start, end, size)
                                              : (vec){}};
}

/* Sklansky's scan of every `bytes` in a vector: at each level, each upper half is combined with the
 * last lane of its lower half. */
INLINE struct partial scan_vector(struct partial lanes, size_t bytes, struct scan_form form) {
    const size_t size = get_type_size(form.key_op.type);
    /* Where x OP x is x, the lower halves need no identity. */
    const struct lower_half lower_half = {is_extreme(form.key_op.op) || form.key_op.op == SIMDC_AND,
                                          vec_splat_identity(form.key_op)};
    UNROLLED
    for (size_t level = find_lowest_bit(size); level < find_lowest_bit(bytes); level++) {
        const size_t half = (size_t)1 << level;
        struct partial lower = {vec_spread_to_upper_half(lanes.value, half, size, lower_half)};
        if (form.has_segments)
            lower.has_start =
                vec_spread_to_upper_half(lanes.has_start, half, size, (struct lower_half){});
        lanes = combine_partials(lower, lanes, form);
    }
    return lanes;
}

/* Scans a group of 1, 2 or 4 vectors, and advances `carry` past it. The carry is combined last, so
 * that successive groups execute in parallel. */
INLINE void scan_group(struct partial *vectors, size_t count, struct partial *carry,
                       struct scan_form form) {
    UNROLLED
    for (size_t i = 0; i < count; i++)
        vectors[i] = scan_vector(vectors[i], VEC_BYTES, form);
    UNROLLED
    for (size_t half = 1; half <= count / 2; half++) {
        UNROLLED
        for (size_t i = 0; i < count; i++)
            if (i & half)
                vectors[i] = combine_partials(
                    broadcast_partial(vectors[(i & -half) - 1], VEC_BYTES, form), vectors[i], form);
    }
    const struct partial total = broadcast_partial(vectors[count - 1], VEC_BYTES, form);
    UNROLLED
    for (size_t i = 0; i < count; i++)
        vectors[i] = combine_partials(*carry, vectors[i], form);
    *carry = combine_partials(*carry, total, form);
}

/* The same for one vector that holds two groups. */
INLINE void scan_two_groups(struct partial *vector, struct partial *carry, struct scan_form form) {
    const vec upper = make_upper_half_mask(VEC_BYTES / 2);
    const struct partial groups = scan_vector(*vector, VEC_BYTES / 2, form);
    const struct partial middle =
        combine_partials(*carry, broadcast_partial(groups, VEC_BYTES / 2, form), form);
    const struct partial carries = {select_lanes(upper, middle.value, carry->value),
                                    select_lanes(upper, middle.has_start, carry->has_start)};
    *vector = combine_partials(carries, groups, form);
    *carry = combine_partials(middle, broadcast_partial(groups, VEC_BYTES, form), form);
}

/* A Kogge-Stone scan, which has fewer shuffles where lanes are wide. Each lane doubles the window
 * of elements that ends at it until that is a vector long, and is then combined with the same lane
 * of `previous_results`. `history` has the previous vector's windows of each length. */
INLINE vec scan_by_windows(vec windows, vec *history, vec previous_results,
                           struct typed_op key_op) {
    const size_t size = get_type_size(key_op.type);
    UNROLLED
    for (size_t level = 0; level < find_lowest_bit(VEC_BYTES / size); level++) {
        const vec earlier = vec_shift_in(history[level], windows, size << level);
        history[level] = windows;
        windows = vec_combine(earlier, windows, key_op);
    }
    /* GCC would otherwise add `previous_results` first, which lengthens the dependency chain. */
    return vec_combine(previous_results, vec_prevent_reassociation(windows), key_op);
}
