#include "dispatch/backends.h"

enum : uint32_t {
    SSE4_FEATURES = CPU_SSE3 | CPU_SSSE3 | CPU_SSE4_1 | CPU_SSE4_2 | CPU_POPCNT,
    AVX2_FEATURES = SSE4_FEATURES | CPU_AVX | CPU_AVX2 | CPU_BMI1 | CPU_BMI2,
    /* Clang's -mavx512f turns FMA and F16C on as well. */
    AVX512_FEATURES = AVX2_FEATURES | CPU_FMA | CPU_F16C | CPU_AVX512F | CPU_AVX512BW |
                      CPU_AVX512DQ | CPU_AVX512VL,
    VBMI2_FEATURES = AVX512_FEATURES | CPU_AVX512VBMI | CPU_AVX512VBMI2 | CPU_AVX512BITALG,
};

/* Best first. */
static const struct backend ranked[] = {
    {"avx512vbmi2", BACKEND_AVX512VBMI2, HAS_AVX512VBMI2, VBMI2_FEATURES},
    {"avx512", BACKEND_AVX512, HAS_AVX512, AVX512_FEATURES},
    {"avx2", BACKEND_AVX2, HAS_AVX2, AVX2_FEATURES},
    {"sse4", BACKEND_SSE4, HAS_SSE4, SSE4_FEATURES},
    {"neon", BACKEND_NEON, HAS_NEON, CPU_ASIMD},
    {"scalar", BACKEND_SCALAR, true, 0},
};

static const struct backend *const ranked_end = ranked + sizeof ranked / sizeof *ranked;

/* strcasecmp would follow the host program's locale. */
static bool has_name(const struct backend *backend, const char *name) {
    const char *lower = backend->name;
    for (; *lower; lower++, name++)
        if (*lower != (*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name))
            return false;
    return !*name;
}

const struct backend *simdc_find_backend(const char *name) {
    for (const struct backend *backend = ranked; backend < ranked_end; backend++)
        if (has_name(backend, name))
            return backend;
    return nullptr;
}

const char *simdc_get_backend_name(enum backend_id id) {
    const struct backend *backend = ranked;
    while (backend->id != id)
        backend++;
    return backend->name;
}

bool simdc_can_run(struct cpu cpu, const struct backend *backend) {
    return backend->is_built &&
           (cpu.features & backend->required_features) == backend->required_features;
}

const struct backend *simdc_get_runnable_backend(struct cpu cpu, size_t i) {
    for (const struct backend *backend = ranked; backend < ranked_end; backend++)
        if (simdc_can_run(cpu, backend) && i-- == 0)
            return backend;
    return nullptr;
}

const struct backend *simdc_choose_backend(struct cpu cpu, const char *cap) {
    const struct backend *backend = cap ? simdc_find_backend(cap) : nullptr;
    /* Backends of different architectures need no feature in common. */
    if (!backend || (backend->required_features && !(backend->required_features & cpu.features)))
        backend = ranked;
    while (!simdc_can_run(cpu, backend))
        backend++;
    return backend;
}
