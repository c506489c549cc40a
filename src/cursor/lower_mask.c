#include "cursor/mask.h"

INLINE uint32_t get_relation(uint32_t test) {
    return test & ~(uint32_t)(SIMDC_NOT | SIMDC_PAIRWISE);
}

INLINE bool is_comparison(uint32_t relation) {
    return relation == SIMDC_NE || (relation >= SIMDC_EQ && relation <= SIMDC_GE);
}

/* `first` is the shape of a kind for SIMDC_I8. */
INLINE enum shape_index get_shape(enum shape_index first, uint32_t type) {
    return first + (is_float(type) ? 4 + type - SIMDC_F32 : (type - SIMDC_U8) / 2);
}

/* Passes the integers outside low..high, or if `is_inverted` those inside. The unsigned comparison
 * x - low > high - low is a signed one once both sign bits are flipped. */
INLINE void lower_range(struct predicate *predicate, uint64_t low, uint64_t high, bool is_inverted,
                        uint32_t type) {
    const uint64_t bias = get_sign_bit(get_type_size(type)) - low;
    predicate->bias = bias;
    predicate->limit = high + bias;
    predicate->shape = get_shape(SHAPE_GREATER_I8, type);
    predicate->is_inverted = is_inverted;
}

/* Every relation is a closed range or its complement, so no bound has to move. */
INLINE void lower_integer_comparison(struct predicate *predicate, uint32_t relation, uint64_t low,
                                     uint64_t high, uint32_t type) {
    const uint64_t min = is_signed(type) ? get_sign_bit(get_type_size(type)) : 0;
    if (relation == SIMDC_GT || relation == SIMDC_LE)
        lower_range(predicate, min, low, relation == SIMDC_LE, type);
    else if (relation == SIMDC_LT || relation == SIMDC_GE)
        lower_range(predicate, low, min - 1, relation == SIMDC_GE, type);
    else if (LIKELY((low ^ min) <= (high ^ min)))
        lower_range(predicate, low, high, relation != SIMDC_NE, type);
    else
        lower_range(predicate, min, min - 1, false, type);
}

INLINE void lower_float_comparison(struct predicate *predicate, uint32_t relation, uint64_t low,
                                   uint64_t high, uint32_t type) {
    const uint64_t sign = get_sign_bit(get_type_size(type));
    const uint64_t infinity = type == SIMDC_F32 ? UINT64_C(0xFF) << 23 : UINT64_C(0x7FF) << 52;
    predicate->is_inverted = relation == SIMDC_NE;
    predicate->shape = get_shape(SHAPE_GREATER_I8, type);
    if (UNLIKELY((low & (sign - 1)) > infinity || (high & (sign - 1)) > infinity)) {
        /* No element compares with a NaN, and none is greater than infinity. */
        predicate->bias = 0;
        predicate->limit = infinity;
    } else if (relation == SIMDC_GT || relation == SIMDC_LT) {
        /* x < c is -x > -c. */
        predicate->bias = relation == SIMDC_LT ? sign : 0;
        predicate->limit = low ^ predicate->bias;
    } else {
        predicate->shape = type == SIMDC_F32 ? SHAPE_INTERVAL_F32 : SHAPE_INTERVAL_F64;
        predicate->low = relation == SIMDC_LE ? infinity ^ sign : low;
        predicate->high = relation == SIMDC_GE ? infinity : high;
    }
}

/* `high` is `low`, except for SIMDC_BETWEEN. */
INLINE void lower_comparison(struct predicate *predicate, uint32_t relation, uint64_t low,
                             uint64_t high, uint32_t type) {
    if (is_float(type))
        lower_float_comparison(predicate, relation, low, high, type);
    else
        lower_integer_comparison(predicate, relation, low, high, type);
}

void simdc_lower_equality(struct predicate *predicate, uint32_t type, const uint8_t *member) {
    const uint64_t value = load_lane(member, get_type_size(type));
    lower_comparison(predicate, SIMDC_EQ, value, value, type);
}

/* It may swap the link's two arrays. */
static void lower_pairwise(struct link *link, uint32_t relation) {
    struct predicate *predicate = &link->predicate;
    predicate->bias = is_signed(link->type) ? 0 : get_sign_bit(link->size);
    predicate->limit = 0;
    if (relation == SIMDC_EQ || relation == SIMDC_NE) {
        predicate->shape = get_shape(SHAPE_EQUAL_I8, link->type);
        predicate->is_inverted = relation == SIMDC_NE;
        return;
    }
    const bool is_strict = relation == SIMDC_LT || relation == SIMDC_GT;
    /* Integers have no NaN, so a <= b is the inverse of b < a. */
    predicate->is_inverted = !is_strict && is_integer(link->type);
    predicate->shape = is_strict || predicate->is_inverted ? get_shape(SHAPE_LESS_I8, link->type)
                       : link->type == SIMDC_F32           ? SHAPE_LESS_EQUAL_F32
                                                           : SHAPE_LESS_EQUAL_F64;
    if ((relation == SIMDC_GT || relation == SIMDC_GE) != predicate->is_inverted) {
        const uint8_t *data = link->data;
        link->data = link->operand;
        link->operand = data;
    }
}

static void lower_membership(struct link *link, size_t member_count) {
    link->predicate = (struct predicate){.set = {}, .shape = SHAPE_BYTE_SET_I8};
    link->member_count = member_count;
    if (link->size > 1)
        link->kind = LINK_ANY_OF;
    else
        for (size_t i = 0; i < member_count; i++)
            link->predicate.set[get_set_index(link->operand[i])] |= get_set_bit(link->operand[i]);
}

/* The tests whose operand is not one value or two. The link has its other fields. */
NOINLINE static int64_t lower_other_test(const simdc_context *ctx, struct link *link,
                                         const simdc_mask *descriptor, size_t n) {
    const uint32_t relation = get_relation(descriptor->test);
    const size_t member_count = descriptor->operand_count;
    struct array operand;
    if (descriptor->test & SIMDC_PAIRWISE) {
        REQUIRE(ctx, is_comparison(relation), "mask.test", descriptor->test,
                "one of the six comparisons, with SIMDC_PAIRWISE");
        TRY(check_strided_array(ctx, &operand, "mask.operand", link->operand, n, link->size,
                                link->stride));
        lower_pairwise(link, relation);
    } else if (relation == SIMDC_IN) {
        REQUIRE(ctx, member_count || !link->operand, "mask.operand_count", 0,
                "at least 1, since operand is not NULL");
        TRY(check_array(ctx, &operand, "mask.operand", link->operand, member_count, link->size));
        lower_membership(link, n ? member_count : 0);
    } else {
        REQUIRE(ctx, relation == SIMDC_CHANGED, "mask.test", descriptor->test, "a test");
        operand = make_array("mask.operand", link->operand, link->operand ? link->size : 0);
        link->kind = LINK_CHANGED;
        link->predicate = (struct predicate){
            .shape = get_shape(SHAPE_EQUAL_I8, get_signed_type(link->size)), .is_inverted = true};
    }
    link->operand_extent = operand.extent;
    link->predicate.is_inverted ^= !!(descriptor->test & SIMDC_NOT);
    return 0;
}

/* The fields that most tests do not have. */
INLINE int64_t check_rare_fields(const simdc_context *ctx, const simdc_mask *descriptor) {
    if (LIKELY(!(descriptor->reserved | descriptor->operand_count)))
        return 0;
    REQUIRE(ctx, !descriptor->reserved, "mask.reserved", descriptor->reserved, "0");
    REQUIRE(ctx, get_relation(descriptor->test) == SIMDC_IN, "mask.operand_count",
            descriptor->operand_count, "0 unless test is SIMDC_IN");
    return 0;
}

INLINE int64_t lower_numeric_link(const simdc_context *ctx, struct link *link,
                                  const simdc_mask *descriptor, size_t n, uint32_t type) {
    const size_t size = get_type_size(type);
    struct array data;
    TRY(check_rare_fields(ctx, descriptor));
    REQUIRE(ctx, !descriptor->bit_offset, "mask.bit_offset", descriptor->bit_offset,
            "0 unless type is SIMDC_BIT");
    link->kind = LINK_PACKED;
    link->type = (uint8_t)type;
    link->size = (uint8_t)size;
    link->stride = (ptrdiff_t)size;
    link->data = descriptor->data;
    if (LIKELY(!descriptor->stride) || descriptor->stride == (ptrdiff_t)size) {
        TRY(check_array(ctx, &data, "mask.data", link->data, n, size));
    } else {
        link->kind = LINK_STRIDED;
        link->stride = descriptor->stride;
        TRY(check_strided_array(ctx, &data, "mask.data", link->data, n, size, link->stride));
    }
    link->data_extent = data.extent;

    const uint32_t test = descriptor->test;
    const uint32_t relation = test & ~(uint32_t)SIMDC_NOT;
    const uint8_t *operand = link->operand = descriptor->operand;
    uint64_t low = 0;
    uint64_t high = 0;
    /* With no elements, the operand may dangle. */
    if (LIKELY(is_comparison(relation))) {
        link->operand_extent = make_extent(operand, size);
        low = high = operand && n ? load_lane(operand, size) : 0;
    } else if (relation == SIMDC_BETWEEN) {
        REQUIRE(ctx, operand, "mask.operand", 0, "two values for SIMDC_BETWEEN");
        link->operand_extent = make_extent(operand, 2 * size);
        low = n ? load_lane(operand, size) : 0;
        high = n ? load_lane(operand + size, size) : 0;
    } else {
        return lower_other_test(ctx, link, descriptor, n);
    }
    lower_comparison(&link->predicate, relation, low, high, type);
    if (UNLIKELY(test != relation))
        link->predicate.is_inverted = !link->predicate.is_inverted;
    return 0;
}

static int64_t lower_bit_link(const simdc_context *ctx, struct link *link,
                              const simdc_mask *descriptor, size_t n) {
    const uint32_t relation = descriptor->test & ~(uint32_t)SIMDC_NOT;
    TRY(check_rare_fields(ctx, descriptor));
    REQUIRE(ctx, relation == SIMDC_NE || relation == SIMDC_EQ, "mask.test", descriptor->test,
            "SIMDC_NE or SIMDC_EQ for SIMDC_BIT");
    REQUIRE(ctx, !descriptor->operand, "mask.operand", (uintptr_t)descriptor->operand,
            "NULL for SIMDC_BIT");
    REQUIRE(ctx, !descriptor->stride, "mask.stride", descriptor->stride, "0 for SIMDC_BIT");
    return lower_bitmap_link(ctx, link, descriptor, n,
                             (relation == SIMDC_EQ) != (relation != descriptor->test));
}

/* With a function for each type, sizes are literals and no registers are saved. */
#define FOR_EACH_TYPE(X) X(U8) X(I8) X(U16) X(I16) X(U32) X(I32) X(U64) X(I64) X(F32) X(F64)
#define DEFINE_LOWERING(type)                                                                      \
    static int64_t lower_##type##_link(const simdc_context *ctx, struct link *link,                \
                                       const simdc_mask *descriptor, size_t n) {                   \
        return lower_numeric_link(ctx, link, descriptor, n, SIMDC_##type);                         \
    }
FOR_EACH_TYPE(DEFINE_LOWERING)

#define LIST_LOWERING(type) lower_##type##_link,
link_lowering *const simdc_link_lowerings[] = {lower_bit_link, FOR_EACH_TYPE(LIST_LOWERING)};

/* Lowers `descriptor` into the next link, to which it points `*branch`. */
[[nodiscard]] INLINE int64_t append_link(const simdc_context *ctx, struct mask *mask,
                                         const struct link **branch, const simdc_mask *descriptor) {
    REQUIRE(ctx, mask->link_count < SIMDC_MAX_LINKS, "mask", SIMDC_MAX_LINKS + 1,
            "a chain of at most SIMDC_MAX_LINKS links");
    struct link *link = &mask->links[mask->link_count++];
    *branch = link;
    if (is_float(descriptor->type))
        mask->holds_exceptions = true;
    TRY_AT(ctx, mask->link_count - 1, lower_link(ctx, link, descriptor, mask->n));
    return 0;
}

/* Links are stored in preorder. Only a link with both branches recurses. */
int64_t simdc_lower_branches(const simdc_context *ctx, struct mask *mask,
                             const simdc_mask *descriptor) {
    for (;;) {
        struct link *link = &mask->links[mask->link_count - 1];
        if (descriptor->also) {
            TRY(append_link(ctx, mask, &link->also, descriptor->also));
            if (LIKELY(!descriptor->otherwise)) {
                descriptor = descriptor->also;
                continue;
            }
            TRY(simdc_lower_branches(ctx, mask, descriptor->also));
        }
        descriptor = descriptor->otherwise;
        if (!descriptor)
            return 0;
        TRY(append_link(ctx, mask, &link->otherwise, descriptor));
    }
}
