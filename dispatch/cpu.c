/* The one file that knows cpu_features. */
#include "dispatch/cpu.h"

#include "platform/thread.h"

#if defined(PROBE_CPU) && defined(__x86_64__)
#include <cpuinfo_x86.h>

/* The fields are signed single bits, so true is -1. */
static uint32_t get_flag(int present, enum cpu_feature feature) {
    return present ? feature : 0;
}

static size_t get_cache_bytes(const CacheInfo *caches, int level) {
    for (int i = 0; i < caches->size; i++)
        if (caches->levels[i].level == level && caches->levels[i].cache_size > 0 &&
            (caches->levels[i].cache_type == CPU_FEATURE_CACHE_UNIFIED ||
             caches->levels[i].cache_type == CPU_FEATURE_CACHE_DATA))
            return (size_t)caches->levels[i].cache_size;
    return 0;
}

static struct cpu probe_cpu(void) {
    CacheInfo caches = GetX86CacheInfo();
    X86Info info = GetX86Info();
    X86Features has = info.features;
    return (struct cpu){
        .features = get_flag(has.sse3, CPU_SSE3) | get_flag(has.ssse3, CPU_SSSE3) |
                    get_flag(has.sse4_1, CPU_SSE4_1) | get_flag(has.sse4_2, CPU_SSE4_2) |
                    get_flag(has.popcnt, CPU_POPCNT) | get_flag(has.avx, CPU_AVX) |
                    get_flag(has.avx2, CPU_AVX2) | get_flag(has.bmi1, CPU_BMI1) |
                    get_flag(has.bmi2, CPU_BMI2) | get_flag(has.fma3, CPU_FMA) |
                    get_flag(has.f16c, CPU_F16C) | get_flag(has.avx512f, CPU_AVX512F) |
                    get_flag(has.avx512bw, CPU_AVX512BW) | get_flag(has.avx512dq, CPU_AVX512DQ) |
                    get_flag(has.avx512vl, CPU_AVX512VL) |
                    get_flag(has.avx512vbmi, CPU_AVX512VBMI) |
                    get_flag(has.avx512vbmi2, CPU_AVX512VBMI2) |
                    get_flag(has.avx512bitalg, CPU_AVX512BITALG),
        .is_amd = !strcmp(info.vendor, CPU_FEATURES_VENDOR_AUTHENTIC_AMD) ||
                  !strcmp(info.vendor, CPU_FEATURES_VENDOR_HYGON_GENUINE),
        .family = info.family,
        .model = info.model,
        .l2_bytes = get_cache_bytes(&caches, 2),
        .l3_bytes = get_cache_bytes(&caches, 3),
    };
}

#elif defined(PROBE_CPU) && defined(__aarch64__)
#include <cpuinfo_aarch64.h>

static struct cpu probe_cpu(void) {
    return (struct cpu){.features = GetAarch64Info().features.asimd ? CPU_ASIMD : 0};
}

#else

static struct cpu probe_cpu(void) {
    return (struct cpu){};
}

#endif

static struct cpu host;

static void probe_host(void) {
    host = probe_cpu();
}

struct cpu simdc_get_host_cpu(void) {
    static once_state once = ONCE_STATE_INIT;
    simdc_call_once(&once, probe_host);
    return host;
}
