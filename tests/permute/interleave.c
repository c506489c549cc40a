#include "support/harness.h"

static constexpr size_t MAX_WAYS = 80;

struct interleave_fixture {
    size_t ways, total, size;
    uint8_t *interleaved;
    void *planes[MAX_WAYS];
};

static struct interleave_fixture generate_interleave_fixture(void) {
    static const size_t common[] = {2, 3, 4, 6, 8, 12, 16};
    struct interleave_fixture fixture = {
        draw_one_in(2) ? DRAW_ELEMENT(common) : 1 + draw_below(draw_one_in(3) ? MAX_WAYS : 9),
        draw_length() % 20000};
    fixture.size = draw_element_size(fixture.total * 4);
    /* Planes of whole cache lines have the same alignment, which non-temporal stores require. */
    if (draw_one_in(4))
        fixture.total -= fixture.total % (64 * fixture.ways);
    fixture.interleaved = allocate_guarded(fixture.total * fixture.size);
    for (size_t i = 0; i < fixture.ways; i++)
        fixture.planes[i] =
            allocate_guarded((fixture.total + fixture.ways - 1 - i) / fixture.ways * fixture.size);
    return fixture;
}

static uint8_t *get_plane_element(const struct interleave_fixture *fixture, size_t i) {
    return (uint8_t *)fixture->planes[i % fixture->ways] + i / fixture->ways * fixture->size;
}

PROPERTY(interleave_matches_reference, 2500) {
    struct interleave_fixture fixture = generate_interleave_fixture();
    uint8_t *expected = allocate_zeroed(fixture.total * fixture.size);
    for (size_t i = 0; i < fixture.total; i++)
        memcpy(expected + i * fixture.size, get_plane_element(&fixture, i), fixture.size);
    assert_int_equal(simdc_interleave(ctx, fixture.interleaved, fixture.total,
                                      (const void *const *)fixture.planes, fixture.ways,
                                      fixture.size),
                     fixture.total);
    assert_bytes_equal(fixture.interleaved, expected, fixture.total * fixture.size);
}

PROPERTY(deinterleave_matches_reference, 2500) {
    struct interleave_fixture fixture = generate_interleave_fixture();
    while (draw_one_in(5))
        fixture.planes[draw_below(fixture.ways)] = nullptr;
    uint8_t *expected = clone_guarded(fixture.interleaved, fixture.total * fixture.size);
    assert_int_equal(simdc_deinterleave(ctx, fixture.planes, fixture.ways, fixture.interleaved,
                                        fixture.total, fixture.size),
                     fixture.total);
    for (size_t i = 0; i < fixture.total; i++)
        if (fixture.planes[i % fixture.ways])
            memcpy(fixture.interleaved + i * fixture.size, get_plane_element(&fixture, i),
                   fixture.size);
    assert_bytes_equal(fixture.interleaved, expected, fixture.total * fixture.size);
}

PROPERTY(deinterleave_writes_planes_at_a_critical_stride, 100) {
    constexpr size_t STRIDE = 4096;
    size_t ways = draw_one_in(2) ? 8 : 2 + draw_below(15);
    size_t size = (size_t)1 << draw_below(5);
    size_t total = ways * draw_below(STRIDE / size + 1);
    uint8_t *src = allocate_guarded(total * size);
    uint8_t *dst = allocate_guarded(ways * STRIDE);
    uint8_t *expected = clone_guarded(dst, ways * STRIDE);
    void *planes[16];
    for (size_t i = 0; i < ways; i++)
        planes[i] = dst + i * STRIDE;
    for (size_t i = 0; i < total; i++)
        memcpy(expected + i % ways * STRIDE + i / ways * size, src + i * size, size);
    assert_int_equal(simdc_deinterleave(ctx, planes, ways, src, total, size), total);
    assert_bytes_equal(dst, expected, ways * STRIDE);
}

EXAMPLE(deinterleave_accepts_a_partial_last_row) {
    uint8_t *evens = allocate_guarded(6);
    uint8_t *odds = allocate_guarded(5);
    assert_int_equal(simdc_deinterleave(ctx, (void *[]){evens, odds}, 2, "0123456789A", 11, 1), 11);
    assert_bytes_equal(evens, "02468A", 6);
    assert_bytes_equal(odds, "13579", 5);
}

TEST_ONCE(deinterleave_detects_any_overlap_of_its_outputs) {
    static const size_t way_counts[] = {2, 9, 33, 1024, 5000};
    uint8_t *src = allocate_guarded(10000);
    uint8_t *buffer = allocate_guarded(10001);
    void **dst = allocate_zeroed(5000 * sizeof *dst);
    for (size_t round = 0; round < 30; round++) {
        size_t ways = way_counts[round % 5];
        /* Ascending, descending or shuffled. */
        for (size_t i = 0; i < ways; i++) {
            size_t other = round % 3 == 2 ? draw_below(i + 1) : i;
            dst[i] = dst[other];
            dst[other] = buffer + 2 * (round % 3 ? ways - 1 - i : i);
        }
        assert_int_equal(simdc_deinterleave(nullptr, dst, ways, src, 2 * ways, 1), 2 * ways);
        size_t moved = draw_below(ways);
        dst[moved] = (uint8_t *)dst[(moved + 1 + draw_below(ways - 1)) % ways] + draw_below(2);
        assert_int_equal(simdc_deinterleave(nullptr, dst, ways, src, 2 * ways, 1), SIMDC_EOVERLAP);
    }
}

TEST_ONCE(interleaves_reject_invalid_arguments) {
    uint8_t interleaved[8] = {};
    uint8_t buffer[8] = {};
    void *dst[] = {buffer, buffer + 4};
    const void *src[] = {buffer, buffer};
    assert_int_equal(simdc_interleave(nullptr, nullptr, 0, nullptr, 2, 1), 0);
    assert_int_equal(simdc_deinterleave(nullptr, nullptr, 2, nullptr, 0, 1), 0);
    assert_int_equal(simdc_interleave(nullptr, interleaved, 8, src, 2, 1), 8);
    assert_int_equal(
        simdc_interleave(nullptr, interleaved, 1, (const void *[]){buffer, nullptr}, 2, 1), 1);
    assert_int_equal(
        simdc_interleave(nullptr, interleaved, 2, (const void *[]){buffer, nullptr}, 2, 1),
        SIMDC_EINVAL);
    assert_int_equal(simdc_interleave(nullptr, interleaved, 8, nullptr, 2, 1), SIMDC_EINVAL);
    assert_int_equal(simdc_interleave(nullptr, nullptr, 8, src, 2, 1), SIMDC_EINVAL);
    assert_int_equal(simdc_interleave(nullptr, interleaved, 8, src, 0, 1), SIMDC_EINVAL);
    assert_int_equal(simdc_interleave(nullptr, interleaved, 8, src, 2, 0), SIMDC_EINVAL);
    assert_int_equal(simdc_interleave(nullptr, interleaved, SIZE_MAX / 2, src, 2, 2),
                     SIMDC_EOVERFLOW);
    assert_int_equal(simdc_interleave(nullptr, buffer + 1, 4, src, 2, 1), SIMDC_EOVERLAP);
    assert_int_equal(simdc_interleave(nullptr, (void *)src, 8, src, 2, 1), SIMDC_EOVERLAP);
    assert_int_equal(simdc_deinterleave(nullptr, nullptr, 2, interleaved, 8, 1), SIMDC_EINVAL);
    assert_int_equal(simdc_deinterleave(nullptr, dst, 2, nullptr, 8, 1), SIMDC_EINVAL);
    assert_int_equal(simdc_deinterleave(nullptr, dst, 0, interleaved, 8, 1), SIMDC_EINVAL);
    assert_int_equal(simdc_deinterleave(nullptr, dst, 2, interleaved, 8, 0), SIMDC_EINVAL);
    assert_int_equal(simdc_deinterleave(nullptr, dst, 2, interleaved, SIZE_MAX, 1),
                     SIMDC_EOVERFLOW);
    assert_int_equal(simdc_deinterleave(nullptr, dst, 2, buffer, 8, 1), SIMDC_EOVERLAP);
    dst[1] = dst;
    assert_int_equal(simdc_deinterleave(nullptr, dst, 2, interleaved, 8, 1), SIMDC_EOVERLAP);
}
