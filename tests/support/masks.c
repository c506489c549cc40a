#include "support/masks.h"

static uint32_t get_relation(const simdc_mask *mask) {
    return mask->test & ~(uint32_t)(SIMDC_NOT | SIMDC_PAIRWISE);
}

static ptrdiff_t get_stride(const simdc_mask *mask) {
    return mask->stride ? mask->stride : (ptrdiff_t)get_type_size(mask->type);
}

static bool evaluate_predicate(const simdc_mask *mask, size_t i) {
    static const uint8_t zero[8];
    uint32_t relation = get_relation(mask);
    uint32_t type = mask->type;
    if (type == SIMDC_BIT)
        return get_bit(mask->data, mask->bit_offset + i) == (relation == SIMDC_NE);
    size_t size = get_type_size(type);
    ptrdiff_t offset = (ptrdiff_t)i * get_stride(mask);
    const uint8_t *value = (const uint8_t *)mask->data + offset;
    const uint8_t *operand = mask->operand ? mask->operand : zero;
    switch (relation) {
    case SIMDC_BETWEEN:
        return compare_values(type, operand, SIMDC_LE, value) &&
               compare_values(type, value, SIMDC_LE, operand + size);
    case SIMDC_IN:
        for (size_t member = 0; member < mask->operand_count; member++)
            if (compare_values(type, value, SIMDC_EQ, operand + member * size))
                return true;
        return false;
    case SIMDC_CHANGED:
        return (!i && !mask->operand) ||
               load_unsigned(value, size) !=
                   load_unsigned(i ? value - get_stride(mask) : operand, size);
    default:
        return compare_values(type, value, relation,
                              operand + (mask->test & SIMDC_PAIRWISE ? offset : 0));
    }
}

static bool evaluate_chain(const simdc_mask *mask, size_t i) {
    bool is_match = evaluate_predicate(mask, i) != !!(mask->test & SIMDC_NOT);
    return (is_match && (!mask->also || evaluate_chain(mask->also, i))) ||
           (mask->otherwise && evaluate_chain(mask->otherwise, i));
}

struct mask_fixture evaluate_mask(const simdc_mask *mask, size_t n) {
    uint8_t *is_selected = allocate_zeroed(n);
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        count += is_selected[i] = !mask || evaluate_chain(mask, i);
    return (struct mask_fixture){mask, is_selected, count};
}

static uint8_t *allocate_strided(size_t n, const simdc_mask *mask) {
    ptrdiff_t stride = get_stride(mask);
    size_t extent = n ? (n - 1) * (size_t)(stride < 0 ? -stride : stride) : 0;
    uint8_t *lowest = allocate_guarded(n ? extent + get_type_size(mask->type) : 0);
    return stride < 0 ? lowest + extent : lowest;
}

static void generate_predicate(simdc_mask *mask, size_t n) {
    static const uint32_t relations[] = {SIMDC_NE, SIMDC_EQ,      SIMDC_LT, SIMDC_LE,     SIMDC_GT,
                                         SIMDC_GE, SIMDC_BETWEEN, SIMDC_IN, SIMDC_CHANGED};
    uint32_t relation = DRAW_ELEMENT(relations);
    size_t size = get_type_size(mask->type);
    size_t operand_count = relation == SIMDC_BETWEEN ? 2 : !draw_one_in(5);
    mask->test = relation | (draw_one_in(3) ? SIMDC_NOT : 0);
    if (relation == SIMDC_IN)
        operand_count = mask->operand_count =
            draw_below(size == 1 && n < 5000 && draw_one_in(4) ? 100 : 5);
    if (relation < SIMDC_BETWEEN && draw_one_in(4)) {
        mask->test |= SIMDC_PAIRWISE;
        mask->operand = allocate_strided(n, mask);
    } else if (operand_count) {
        void *values = allocate_guarded(operand_count * size);
        fill_random_values(values, operand_count, mask->type);
        mask->operand = values;
    }
}

/* Fills `mask->data` with values near the operands, so that the predicate mostly follows a random
 * pattern. */
static void generate_mask_data(const simdc_mask *mask, size_t n) {
    constexpr size_t POOL_SIZE = 16;
    constexpr size_t MAX_ATTEMPTS = 6;
    size_t size = get_type_size(mask->type);
    uint8_t pool[POOL_SIZE * 8];
    fill_random_values(pool, POOL_SIZE, mask->type);
    bool is_pairwise = mask->test & SIMDC_PAIRWISE;
    size_t operand_count =
        get_relation(mask) == SIMDC_BETWEEN ? 2 : mask->operand_count + !mask->operand_count;
    for (size_t i = 0; mask->operand && !is_pairwise && i < POOL_SIZE / 2; i++) {
        uint64_t operand =
            load_unsigned((const uint8_t *)mask->operand + i % operand_count * size, size);
        store_unsigned(pool + i * size, size, operand + (i < 2 ? 0 : draw_below(3) - (uint64_t)1));
    }
    uint8_t *pattern = allocate_zeroed(n);
    fill_random_booleans(pattern, n);
    uint64_t stream = draw_u64();
    size_t last_match[2] = {0, 0};
    for (size_t i = 0; i < n; i++) {
        ptrdiff_t offset = (ptrdiff_t)i * get_stride(mask);
        uint8_t *value = (uint8_t *)mask->data + offset;
        uint64_t random_bits = draw_from_stream(&stream);
        /* Retry the last value that gave this outcome, so that rare outcomes can fill a run. */
        for (size_t attempt = 0; attempt < MAX_ATTEMPTS; attempt++, random_bits >>= 8) {
            size_t pool_indices = attempt == 1 ? last_match[pattern[i]] : random_bits & 0xFF;
            store_unsigned(value, size,
                           load_unsigned(pool + pool_indices % POOL_SIZE * size, size));
            if (attempt == 2 && i && get_relation(mask) == SIMDC_CHANGED)
                memmove(value, value - get_stride(mask), size);
            if (is_pairwise)
                store_unsigned((uint8_t *)mask->operand + offset, size,
                               load_unsigned(pool + pool_indices / POOL_SIZE * size, size));
            if (evaluate_predicate(mask, i) == pattern[i]) {
                last_match[pattern[i]] = pool_indices;
                break;
            }
        }
    }
}

static void generate_bitmap(simdc_mask *mask, size_t n) {
    mask->type = SIMDC_BIT;
    if (draw_one_in(2)) {
        mask->bit_offset = draw_one_in(4) ? 0 : draw_below(140);
        mask->test = (draw_one_in(2) ? SIMDC_EQ : SIMDC_NE) | (draw_one_in(2) ? SIMDC_NOT : 0);
    }
    size_t skipped_bytes = mask->bit_offset / 8;
    uint8_t *bits = allocate_guarded(n ? (mask->bit_offset + n + 7) / 8 - skipped_bytes : 0);
    uint8_t *pattern = allocate_zeroed(n);
    fill_random_booleans(pattern, n);
    for (size_t i = 0; i < n; i++)
        set_bit(bits, mask->bit_offset % 8 + i, pattern[i]);
    mask->data = bits - skipped_bytes;
}

static simdc_mask *generate_chain(size_t n, size_t link_count) {
    simdc_mask *mask = allocate_zeroed(sizeof *mask);
    if (draw_one_in(2)) {
        generate_bitmap(mask, n);
    } else {
        mask->type = draw_one_in(4) ? SIMDC_U8 : draw_type();
        if (draw_one_in(4))
            mask->stride = (ptrdiff_t)draw_below(41) - 20;
        mask->data = allocate_strided(n, mask);
        generate_predicate(mask, n);
        generate_mask_data(mask, n);
    }
    size_t also_link_count = draw_below(link_count);
    if (also_link_count)
        mask->also = generate_chain(n, also_link_count);
    if (also_link_count + 1 < link_count)
        mask->otherwise = generate_chain(n, link_count - 1 - also_link_count);
    return mask;
}

struct mask_fixture generate_mask(size_t n) {
    return evaluate_mask(
        draw_one_in(40) ? nullptr : generate_chain(n, draw_one_in(6) ? 2 + draw_below(5) : 1), n);
}

struct mask_fixture generate_mask_on_array(void *array, size_t n, size_t size) {
    simdc_mask *mask = allocate_zeroed(sizeof *mask);
    mask->type = SIMDC_U8;
    for (size_t attempt = 0; attempt < 8 && (!attempt || get_type_size(mask->type) != size);
         attempt++) {
        uint32_t type = draw_type();
        mask->type = get_type_size(type) <= size ? type : mask->type;
    }
    mask->data = (uint8_t *)array + draw_below(size - get_type_size(mask->type) + 1);
    mask->stride = size == get_type_size(mask->type) && draw_one_in(2) ? 0 : (ptrdiff_t)size;
    generate_predicate(mask, n);
    generate_mask_data(mask, n);
    return evaluate_mask(mask, n);
}
