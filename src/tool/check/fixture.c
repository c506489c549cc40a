#include "fixture.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

size_t failure_count;

struct fixture create_fixture(word ctx, size_t n, size_t size) {
    static const uint32_t types[] = {[1] = U8, [2] = U16, [4] = U32, [8] = U64};
    struct fixture f = {.ctx = ctx, .n = n, .size = size, .type = types[size]};
    /* 64-bit offsets and short strings fit too. */
    f.bytes = 32 * (n + 1);
    f.a = allocate_random(f.bytes);
    f.b = allocate_random(f.bytes);
    f.bits = allocate_random(n + 1);
    f.mask = RECORD(MASK, P(f.bits), BIT, NE, MASK_OFFSET);
    for (size_t i = 0; i < n; i++)
        f.count += is_selected(&f, i);
    f.dst = allocate_random(f.bytes);
    f.expected = memcpy(allocate_zeroed(f.bytes), f.dst, f.bytes);
    return f;
}

void expect_true(bool condition, const char *name, const char *format, ...) {
    if (condition)
        return;
    va_list arguments;
    va_start(arguments, format);
    printf("FAILED: %s ", name);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    failure_count++;
}

void expect_call(const struct fixture *f, int64_t result, const char *name,
                 struct words arguments) {
    int64_t actual = (int64_t)call_export(name, arguments);
    expect_true(actual == result, name,
                "returns %" PRId64 ", expected %" PRId64 " (element_size=%zu, length=%zu)", actual,
                result, f->size, f->n);
    size_t offset = find_mismatch(f->dst, f->expected, f->bytes);
    expect_true(actual != result || offset == f->bytes, name,
                "differs from the scalar reference at byte %zu (element_size=%zu, length=%zu)",
                offset, f->size, f->n);
    /* Change every byte, so that no call passes because of the previous call's output. */
    for (size_t i = 0; i < f->bytes; i++)
        f->dst[i] = f->expected[i] = (uint8_t)(f->expected[i] + 0x5B);
}
