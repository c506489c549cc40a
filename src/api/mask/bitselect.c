#include "kernels/elementwise/bitselect.h"

#include "api/mask/elementwise.h"
#include "driver/output.h"

struct bit_selection {
    uint8_t *dst;
    const uint8_t *if_true, *if_false, *bits;
    const struct bitselect_kernels *kernels;
};

INLINE struct bit_selection advance_selection(const struct bit_selection *selection, size_t bytes) {
    return (struct bit_selection){selection->dst + bytes, selection->if_true + bytes,
                                  selection->if_false + bytes, selection->bits + bytes,
                                  selection->kernels};
}

INLINE uint8_t *select_bit_range(uint8_t *dst, void *arguments, size_t first, size_t end) {
    const struct bit_selection range = advance_selection(arguments, first);
    range.kernels->bitselect(dst, range.if_true, range.if_false, range.bits, end - first);
    return dst + (end - first);
}

INLINE int64_t select_bit_block(const void *arguments, struct block *block) {
    struct bit_selection range = advance_selection(arguments, block->first);
    WRITE_OUTPUT(block, range.dst, select_bit_range, &range, block->n, 1);
    return 0;
}

int64_t simdc_bitselect(const simdc_context *ctx, void *dst, const void *if_true,
                        const void *if_false, size_t n, const void *bits) {
    ctx = resolve_context(ctx);
    struct job job;
    struct array output;
    TRY(check_elementwise_output(ctx, &job, &output, dst, n, 1, nullptr));
    TRY(check_elementwise_input(&job, output, "if_true", make_operand(if_true, 1, false), 1));
    TRY(check_elementwise_input(&job, output, "if_false", make_operand(if_false, 1, false), 1));
    TRY(check_elementwise_input(&job, output, "bits", make_operand(bits, 1, false), 1));

    const struct bit_selection selection = {dst, if_true, if_false, bits,
                                            GET_KERNELS(ctx, bitselect)};
    TRY(RUN_JOB(job, select_bit_block, selection));
    return (int64_t)n;
}
