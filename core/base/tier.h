/* Instruction sets. Each subject keeps its hot loops in a small table of kernels, written as plain
 * C and compiled once for each tier; the best that the processor runs is chosen at run time. */
#pragma once

typedef enum {
    BHL_TIER_C,
    BHL_TIER_AVX2,
    BHL_TIER_AVX512,
    BHL_TIER_COUNT
} BhlTier;

/* A processor that runs a tier also runs those below it. */
static inline BhlTier bhl_best_tier(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return BHL_TIER_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return BHL_TIER_AVX2;
#endif
    return BHL_TIER_C;
}

/* The name of a table in the tier that is being compiled. */
#if defined(BHL_COMPILING_AVX512)
#define BHL_IN_TIER(name) name##_avx512
#elif defined(BHL_COMPILING_AVX2)
#define BHL_IN_TIER(name) name##_avx2
#else
#define BHL_IN_TIER(name) name##_c
#endif

#ifdef __x86_64__
#define BHL_TABLES_BY_TIER(name) &name##_c, &name##_avx2, &name##_avx512
#else
#define BHL_TABLES_BY_TIER(name) &name##_c
#endif

/* Defines NAME(), the best table, and NAME_of(tier) for a tier that the processor runs. */
#define BHL_DECLARE_KERNELS(Table, name)                                                           \
    extern const Table name##_c, name##_avx2, name##_avx512;                                       \
    static inline const Table *name##_of(BhlTier tier)                                             \
    {                                                                                              \
        static const Table *const tables[BHL_TIER_COUNT] = {BHL_TABLES_BY_TIER(name)};             \
        return tables[tier];                                                                       \
    }                                                                                              \
    static inline const Table *name(void)                                                          \
    {                                                                                              \
        return name##_of(bhl_best_tier());                                                         \
    }
