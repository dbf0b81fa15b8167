/* Which twins of a function, written for one kind of vector each, this build has. */
#ifndef BASE_TWINS_H
#define BASE_TWINS_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__) && !defined(RIFFLE_PORTABLE)
#include <immintrin.h>
#define HAVE_AVX2_TWIN
#ifndef __SANITIZE_ADDRESS__ /* so that the tests reach the AVX2 twin on any CPU that has it */
#define HAVE_AVX512_TWIN
#define AVX512_TWIN                                                                                \
    __attribute__((                                                                                \
        target("avx512vbmi2,avx512vbmi,avx512bw,avx512cd,avx512dq,avx512vl,bmi,bmi2,popcnt")))

typedef uint64_t Eight __attribute__((vector_size(64), aligned(8), may_alias));

/* CPUs from before VBMI2 slow their clocks for AVX-512. Those with it have all of the above. */
static inline bool has_avx512(void) {
    return __builtin_cpu_supports("avx512vbmi2");
}
#endif
#endif

#endif
