#include "support/harness.h"

static constexpr size_t MAX_WILDCARDS = 3;
static constexpr size_t MAX_STEPS = 3 * MAX_WILDCARDS + 3;

struct path {
    simdc_step steps[MAX_STEPS];
    size_t first, bytes; /* It grows from the leaf outwards, and `bytes` is the object's size. */
};

static void wrap_in_fixed_step(struct path *path) {
    size_t size = path->bytes;
    size_t position = draw_below(draw_one_in(2) ? 2 : 9);
    if (draw_one_in(4)) {
        path->steps[--path->first] = (simdc_step){SIMDC_STEP_AT, 0, size, position % 2, 2};
        path->bytes *= 2;
    } else {
        path->steps[--path->first] = (simdc_step){SIMDC_STEP_FIELD, 0, size, position};
        path->bytes += position + (draw_one_in(2) ? draw_below(9) : 0);
    }
}

static struct path generate_path(const size_t *lengths, size_t wildcard_count, size_t size) {
    struct path path = {.first = MAX_STEPS, .bytes = size};
    for (size_t i = 0; i < wildcard_count; i++) {
        for (size_t fixed = draw_below(3); fixed; fixed--)
            wrap_in_fixed_step(&path);
        path.steps[--path.first] = (simdc_step){SIMDC_STEP_EACH, 0, path.bytes, 0, lengths[i]};
        path.bytes *= lengths[i];
    }
    if (!wildcard_count || draw_one_in(2))
        wrap_in_fixed_step(&path);
    return path;
}

/* Returns the byte offset of `leaf`, a mixed-radix number with one digit for each wildcard. */
static size_t get_leaf_offset(const struct path *path, size_t leaf) {
    size_t offset = 0;
    for (size_t i = MAX_STEPS; i-- > path->first;) {
        simdc_step step = path->steps[i];
        if (step.kind == SIMDC_STEP_EACH) {
            step.position = leaf % step.length;
            leaf /= step.length;
        }
        offset += step.position * (step.kind == SIMDC_STEP_FIELD ? 1 : step.size);
    }
    return offset;
}

PROPERTY(path_copy_pairs_the_wildcards_in_order, 1500) {
    size_t wildcard_count = draw_below(MAX_WILDCARDS + 1);
    size_t size = draw_element_size(5000);
    size_t lengths[MAX_WILDCARDS];
    size_t leaf_count = 1;
    for (size_t i = 0; i < wildcard_count; i++)
        leaf_count *= lengths[i] = 1 + draw_below(i == wildcard_count - 1 ? 100 : 4);
    struct path dst_path = generate_path(lengths, wildcard_count, size);
    struct path src_path = generate_path(lengths, wildcard_count, size);
    uint8_t *dst = allocate_guarded(dst_path.bytes);
    uint8_t *src =
        src_path.bytes <= dst_path.bytes && draw_one_in(4) ? dst : allocate_guarded(src_path.bytes);
    uint8_t *expected = clone_guarded(dst, dst_path.bytes);
    for (size_t i = 0; i < leaf_count; i++)
        memcpy(expected + get_leaf_offset(&dst_path, i), src + get_leaf_offset(&src_path, i), size);
    assert_int_equal(simdc_copy_path(ctx, dst, dst_path.steps + dst_path.first,
                                     MAX_STEPS - dst_path.first, src,
                                     src_path.steps + src_path.first, MAX_STEPS - src_path.first),
                     leaf_count);
    assert_bytes_equal(dst, expected, dst_path.bytes);
}

struct item {
    int16_t id;
    int16_t values[3];
};

static int64_t copy_to_items(const simdc_step *path, size_t steps) {
    static const int16_t src[2] = {5, 6};
    struct item items[2] = {};
    simdc_step each[] = {SIMDC_EACH(int16_t, 2)};
    int64_t result = simdc_copy_path(nullptr, items, path, steps, src, each, 1);
    struct item expected[2] = {{0, {0, 0, result < 0 ? 0 : 5}}, {0, {0, 0, result < 0 ? 0 : 6}}};
    assert_bytes_equal(items, expected, sizeof items);
    return result;
}

TEST_ONCE(path_copy_rejects_invalid_steps_and_writes_nothing) {
    static const struct {
        size_t step_index;
        simdc_step step;
        int64_t result;
    } cases[] = {
        {2, SIMDC_AT(int16_t, 3, 2), 2},
        {2, SIMDC_AT(int16_t, 3, 3), SIMDC_ERANGE},
        {2, SIMDC_AT(int16_t, 3, SIZE_MAX), SIMDC_ERANGE},
        {2, SIMDC_AT(int16_t, 4, 2), SIMDC_EINVAL},
        {2, SIMDC_AT(int8_t, 6, 2), SIMDC_EINVAL},
        {2, SIMDC_EACH(int16_t, 3), SIMDC_EINVAL},
        {0, SIMDC_EACH(struct item, 1), SIMDC_EINVAL},
        {0, SIMDC_AT(struct item, 2, 0), SIMDC_EINVAL},
        {0, SIMDC_EACH(struct item, SIZE_MAX / 4), SIMDC_EOVERFLOW},
        {0, {SIMDC_STEP_EACH, 0, 8, 1, 2}, SIMDC_EINVAL},
        {0, {SIMDC_STEP_EACH, 1, 8, 0, 2}, SIMDC_EINVAL},
        {0, {SIMDC_U8, 0, 8, 0, 2}, SIMDC_EINVAL},
        {1, {SIMDC_STEP_FIELD, 0, 6, 3, 0}, SIMDC_EINVAL},
        {1, {SIMDC_STEP_FIELD, 0, 6, 2, 3}, SIMDC_EINVAL},
        {1, {SIMDC_STEP_FIELD, 0, 0, 2, 0}, SIMDC_EINVAL},
        {1, {SIMDC_STEP_FIELD, 0, 6, SIZE_MAX, 0}, SIMDC_EOVERFLOW},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        simdc_step path[] = {SIMDC_EACH(struct item, 2), SIMDC_FIELD(struct item, values),
                             SIMDC_AT(int16_t, 3, 2)};
        path[cases[i].step_index] = cases[i].step;
        assert_int_equal(copy_to_items(path, 3), cases[i].result);
    }
    assert_int_equal(copy_to_items(&cases[0].step, 0), SIMDC_EINVAL);
    assert_int_equal(copy_to_items(nullptr, 1), SIMDC_EINVAL);
}

TEST_ONCE(path_copy_validates_its_arrays_and_its_depth) {
    char byte = 0;
    simdc_step empty_path[] = {SIMDC_EACH(struct item, 0), SIMDC_FIELD(struct item, values)};
    assert_int_equal(simdc_copy_path(nullptr, nullptr, empty_path, 2, nullptr, empty_path, 2), 0);
    assert_int_equal(
        simdc_copy_path(nullptr, nullptr, empty_path + 1, 1, "12345678", empty_path + 1, 1),
        SIMDC_EINVAL);
    simdc_step deep_path[SIMDC_MAX_RANK + 1];
    for (size_t i = 0; i <= SIMDC_MAX_RANK; i++)
        deep_path[i] = (simdc_step)SIMDC_EACH(char, 1);
    assert_int_equal(
        simdc_copy_path(nullptr, &byte, deep_path, SIMDC_MAX_RANK, "x", deep_path, SIMDC_MAX_RANK),
        1);
    assert_int_equal(simdc_copy_path(nullptr, &byte, deep_path, SIMDC_MAX_RANK + 1, "y", deep_path,
                                     SIMDC_MAX_RANK + 1),
                     SIMDC_EINVAL);
    assert_int_equal(byte, 'x');
}
