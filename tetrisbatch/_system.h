/* All that differs by operating system or CPU in the compiled code, but for vector operations. */

#ifndef TETRISBATCH_SYSTEM_H
#define TETRISBATCH_SYSTEM_H

/* Which back ends can run. zig's __builtin_cpu_supports always says no, so we ask the CPU. */

#ifdef __x86_64__
#include <cpuid.h>

static inline int has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

static inline int has_basic_features(unsigned wanted) {
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && has_all(ecx, wanted);
}

static inline int has_extended_features(unsigned wanted_in_ebx, unsigned wanted_in_ecx) {
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && has_all(ebx, wanted_in_ebx) &&
           has_all(ecx, wanted_in_ecx);
}

/* Registers are of use only if the operating system saves them when it switches tasks. */
static inline int system_saves(unsigned registers) {
    unsigned low, high;
    if (!has_basic_features(bit_OSXSAVE))
        return 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return has_all(low, registers);
}

#define AVX_REGISTERS 0x06
#define AVX512_REGISTERS 0xe0
#define HAS_SSE4 has_basic_features(bit_SSE4_1 | bit_POPCNT)
#define HAS_AVX2 \
    (system_saves(AVX_REGISTERS) && has_extended_features(bit_AVX2 | bit_BMI | bit_BMI2, 0))
#define HAS_AVX512 \
    (HAS_AVX2 && system_saves(AVX512_REGISTERS) && \
     has_extended_features(bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_AVX512DQ, 0))
#define HAS_AVX512VBMI (HAS_AVX512 && has_extended_features(0, bit_AVX512VBMI))
#else
#define HAS_SSE4 0
#define HAS_AVX2 0
#define HAS_AVX512 0
#define HAS_AVX512VBMI 0
#endif

#ifdef __aarch64__
#define HAS_NEON 1
#else
#define HAS_NEON 0
#endif

/* A guard for reading a mapped file, whose pages are lost if it is truncated. Between start_guard
   and end_guard, touching such a page returns to page_was_lost, which is then true. There is one
   guard for all threads. No file is mapped on Windows, so it needs none. */

#ifdef _WIN32
#define start_guard()
#define page_was_lost() 0
#define end_guard()
#else
#include <setjmp.h>
#include <signal.h>

static sigjmp_buf before_reading;
static struct sigaction usual_action;

static inline void abandon_reading(int number) {
    siglongjmp(before_reading, number);
}

#define start_guard() \
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = abandon_reading}, &usual_action)
#define page_was_lost() sigsetjmp(before_reading, 1)
#define end_guard() sigaction(SIGBUS, &usual_action, NULL)
#endif

#endif
