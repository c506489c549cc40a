#include "cursor/diagnostic.h"

void simdc_record_cause(const simdc_context *ctx, const char *argument, uint64_t value,
                        const char *expected) {
    if (ctx->diagnostic)
        *ctx->diagnostic = (struct diagnostic){argument, 0, value, expected};
}

void simdc_record_index(const simdc_context *ctx, size_t index) {
    if (ctx->diagnostic)
        ctx->diagnostic->index = index;
}
