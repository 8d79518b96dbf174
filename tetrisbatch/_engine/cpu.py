"""What this CPU can run."""

from cython.cimports.tetrisbatch._engine.cpu import CPU_HAS_AVX2


def has_avx2() -> bool:
    return bool(CPU_HAS_AVX2)
