/* What the library needs to know of a CPU. */
#pragma once

#include "common/base.h"

enum cpu_feature : uint32_t {
    CPU_SSE3 = 1 << 0,
    CPU_SSSE3 = 1 << 1,
    CPU_SSE4_1 = 1 << 2,
    CPU_SSE4_2 = 1 << 3,
    CPU_POPCNT = 1 << 4,
    CPU_AVX = 1 << 5,
    CPU_AVX2 = 1 << 6,
    CPU_BMI1 = 1 << 7,
    CPU_BMI2 = 1 << 8,
    CPU_FMA = 1 << 9,
    CPU_F16C = 1 << 10,
    CPU_AVX512F = 1 << 11,
    CPU_AVX512BW = 1 << 12,
    CPU_AVX512DQ = 1 << 13,
    CPU_AVX512VL = 1 << 14,
    CPU_AVX512VBMI = 1 << 15,
    CPU_AVX512VBMI2 = 1 << 16,
    CPU_AVX512BITALG = 1 << 17,
    CPU_ASIMD = 1 << 18,
};

struct cpu {
    uint32_t features; /* those that the operating system supports too */
    bool is_amd;       /* or Hygon, which licenses its cores */
    int family, model;
    size_t l2_bytes, l3_bytes; /* 0 if unknown */
};

/* Probes this CPU the first time. */
struct cpu simdc_get_host_cpu(void);
