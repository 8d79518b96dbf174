cdef extern from *:
    """
    #ifdef __x86_64__
    #define CPU_HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
    #else
    #define CPU_HAS_AVX2 0
    #endif
    """
    bint CPU_HAS_AVX2
