/* The entries of thresholds.def that depend on the CPU or the backend. */
#include "dispatch/default_tuning.h"

static constexpr int ZEN_3_FAMILY = 0x19;

/* A virtual machine reports all of a last-level cache that it shares with others. */
static constexpr size_t MAX_LAST_LEVEL_CACHE_BYTES = 32 << 20;

/* Most cores run the gather instruction as microcode, or have since the fix for Downfall. */
static size_t choose_gather_instruction_min_bytes(struct cpu cpu) {
    enum { SAPPHIRE_RAPIDS = 0x8F, EMERALD_RAPIDS = 0xCF, GRANITE_RAPIDS = 0xAD };
    bool is_fast =
        cpu.model == SAPPHIRE_RAPIDS || cpu.model == EMERALD_RAPIDS || cpu.model == GRANITE_RAPIDS;
    return !cpu.is_amd && cpu.family == 6 && is_fast ? 0 : SIZE_MAX;
}

static void apply_cache_sizes(struct tuning *tuning, struct cpu cpu) {
    if (cpu.l2_bytes)
        tuning->tile_bytes = min_size(cpu.l2_bytes / 2, tuning->tile_bytes);
    if (cpu.l3_bytes) {
        const size_t cache_bytes = min_size(cpu.l3_bytes, MAX_LAST_LEVEL_CACHE_BYTES);
        tuning->non_temporal_min_bytes = cache_bytes / 8 * 9;
        tuning->table_prefetch_min_bytes = cache_bytes / 8 * 3;
    }
}

static void apply_backend(struct tuning *tuning, enum backend_id backend) {
    /* The more lanes one instruction moves, the lower the density from which it wins. */
    static const struct size_thresholds vector_min_densities[BACKEND_COUNT] = {
        [BACKEND_SSE4] = SIZE_THRESHOLDS(16, 16, 48, 140, 140),
        [BACKEND_AVX2] = SIZE_THRESHOLDS(13, 13, 16, 48, 140),
        [BACKEND_AVX512] = SIZE_THRESHOLDS(13, 13, 12, 28, 72),
        [BACKEND_AVX512VBMI2] = SIZE_THRESHOLDS(2, 4, 12, 28, 72),
        [BACKEND_NEON] = SIZE_THRESHOLDS(16, 16, 48, 80, 140),
    };
    if (backend != BACKEND_SCALAR)
        tuning->vector_min_density = vector_min_densities[backend];
    /* With 16 lanes, widening a list of positions beats compressing a vector of indices. */
    if (backend == BACKEND_AVX512 || backend == BACKEND_AVX512VBMI2)
        tuning->index_vector_min_density.by_size[4] = 257;
    /* VPCOMPRESSW decodes 32 bits in one instruction. */
    if (backend == BACKEND_AVX512VBMI2)
        tuning->decode_bytes_min_density = tuning->uncounted_max_density = 1;
}

struct tuning simdc_choose_tuning(struct cpu cpu, enum backend_id backend) {
    struct tuning tuning = DEFAULT_TUNING;
    apply_cache_sizes(&tuning, cpu);
    /* AMD cores before Zen 3 run PEXT as microcode. */
    tuning.has_slow_pext = cpu.is_amd && cpu.family < ZEN_3_FAMILY;
    tuning.gather_instruction_min_bytes = choose_gather_instruction_min_bytes(cpu);
    apply_backend(&tuning, backend);
    return tuning;
}
