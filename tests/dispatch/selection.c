/* Backend selection, on synthetic CPU descriptions and on the host CPU. */
#include "dispatch/backends.h"
#include "dispatch/tuning.h"
#include "support/harness.h"

static constexpr uint32_t ALL_X86_FEATURES = CPU_ASIMD - 1;

/* The features that each x86 backend requires in addition to those of the previous one. */
static const struct {
    const char *name;
    uint32_t features;
} x86_backends[] = {
    {"scalar", 0},
    {"sse4", CPU_SSE3 | CPU_SSSE3 | CPU_SSE4_1 | CPU_SSE4_2 | CPU_POPCNT},
    {"avx2", CPU_AVX | CPU_AVX2 | CPU_BMI1 | CPU_BMI2},
    {"avx512", CPU_FMA | CPU_F16C | CPU_AVX512F | CPU_AVX512BW | CPU_AVX512DQ | CPU_AVX512VL},
    {"avx512vbmi2", CPU_AVX512VBMI | CPU_AVX512VBMI2 | CPU_AVX512BITALG},
};

static const char *find_best_built_backend(size_t level) {
    while (!simdc_find_backend(x86_backends[level].name)->is_built)
        level--;
    return x86_backends[level].name;
}

static const char *choose_backend_name(uint32_t features, const char *cap) {
    return simdc_choose_backend((struct cpu){.features = features}, cap)->name;
}

TEST_ONCE(each_missing_feature_excludes_its_backend) {
    assert_string_equal(choose_backend_name(ALL_X86_FEATURES, nullptr), find_best_built_backend(4));
    for (size_t level = 1; level < 5; level++)
        for (uint32_t feature = 1; feature < CPU_ASIMD; feature *= 2)
            if (x86_backends[level].features & feature)
                assert_string_equal(choose_backend_name(ALL_X86_FEATURES & ~feature, nullptr),
                                    find_best_built_backend(level - 1));
    assert_string_equal(choose_backend_name(CPU_ASIMD, nullptr),
                        simdc_find_backend("neon")->is_built ? "neon" : "scalar");
    assert_string_equal(choose_backend_name(0, nullptr), "scalar");
}

TEST_ONCE(a_cap_only_lowers_the_isa_level) {
    for (size_t level = 0; level < 5; level++)
        assert_string_equal(choose_backend_name(ALL_X86_FEATURES, x86_backends[level].name),
                            find_best_built_backend(level));
    assert_string_equal(choose_backend_name(ALL_X86_FEATURES, "Avx2"), find_best_built_backend(2));
    assert_string_equal(choose_backend_name(x86_backends[1].features, "avx512"),
                        find_best_built_backend(1));
    assert_string_equal(choose_backend_name(CPU_ASIMD, "SCALAR"), "scalar");
    assert_string_equal(choose_backend_name(CPU_ASIMD, "sse4"),
                        choose_backend_name(CPU_ASIMD, nullptr));
    static const char *const ignored[] = {"", "avx", "avx22", "neon", " avx2"};
    for (size_t i = 0; i < sizeof ignored / sizeof *ignored; i++)
        assert_string_equal(choose_backend_name(ALL_X86_FEATURES, ignored[i]),
                            find_best_built_backend(4));
}

static struct tuning choose_tuning(struct cpu cpu) {
    return simdc_choose_tuning(cpu, BACKEND_AVX2);
}

TEST_ONCE(pext_is_avoided_where_it_is_microcode) {
    assert_true(choose_tuning((struct cpu){.is_amd = true, .family = 0x17}).has_slow_pext);
    assert_true(choose_tuning((struct cpu){.is_amd = true, .family = 0x18}).has_slow_pext);
    assert_false(choose_tuning((struct cpu){.is_amd = true, .family = 0x19}).has_slow_pext);
    assert_false(choose_tuning((struct cpu){.family = 6}).has_slow_pext);
}

TEST_ONCE(thresholds_follow_the_cache_sizes_up_to_a_cap) {
    const struct tuning small =
        choose_tuning((struct cpu){.l2_bytes = 256 << 10, .l3_bytes = 8 << 20});
    assert_int_equal(small.non_temporal_min_bytes, 9 << 20);
    assert_int_equal(small.tile_bytes, 128 << 10);
    const struct tuning large =
        choose_tuning((struct cpu){.l2_bytes = 2 << 20, .l3_bytes = 300 << 20});
    assert_int_equal(large.non_temporal_min_bytes, 36 << 20);
    assert_int_equal(large.tile_bytes, 512 << 10);
    assert_int_equal(choose_tuning((struct cpu){}).non_temporal_min_bytes, 36 << 20);
}

TEST_ONCE(contexts_name_their_backend) {
    simdc_context *context = nullptr;
    size_t count = 0;
    for (; simdc_backend_at(count); count++) {
        assert_int_equal(simdc_context_new(&context, simdc_backend_at(count), 1), 0);
        assert_string_equal(simdc_backend(context), simdc_backend_at(count));
        simdc_context_free(context);
    }
    assert_string_equal(simdc_backend_at(count - 1), "scalar");
    assert_null(simdc_backend_at(SIZE_MAX));

    assert_int_equal(simdc_context_new(&context, nullptr, 1), 0);
    assert_string_equal(simdc_backend(context), simdc_backend(nullptr));
    simdc_context_free(context);
    assert_int_equal(simdc_context_new(&context, "avx1024", 1), SIMDC_EINVAL);
    assert_null(context);
    const char *other_architecture = strcmp(simdc_backend_at(0), "neon") ? "NEON" : "AVX2";
    assert_int_equal(simdc_context_new(&context, other_architecture, 1), SIMDC_EUNSUPPORTED);
    assert_int_equal(simdc_context_new(nullptr, "scalar", 1), SIMDC_EINVAL);
    simdc_context_free(nullptr);
}

TEST_ONCE(each_error_has_a_distinct_message) {
    for (int64_t error = SIMDC_EUNSUPPORTED - 1; error <= 0; error++)
        for (int64_t other = error + 1; other <= 0; other++)
            assert_string_not_equal(simdc_strerror(error), simdc_strerror(other));
    assert_string_equal(simdc_strerror(INT64_MIN), "unknown error");
    assert_int_equal(strspn(simdc_version(), "0123456789."), strlen(simdc_version()));
}
