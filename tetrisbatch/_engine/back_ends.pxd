cdef extern from "_system.h":
    bint HAS_AVX512VBMI, HAS_AVX512, HAS_AVX2, HAS_SSE4, HAS_NEON
