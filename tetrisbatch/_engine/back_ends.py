"""Chooses the back end: the build of the vector code that this machine runs."""

import os

from cython.cimports.tetrisbatch._engine.back_ends import (
    HAS_AVX2,
    HAS_AVX512,
    HAS_AVX512VBMI,
    HAS_NEON,
    HAS_SSE4,
)

from tetrisbatch._errors import InputError, printable


def available() -> list[str]:
    """List the back ends that this CPU runs, best first. All but "portable" are in `lanes`."""
    runs = {
        "avx512vbmi": HAS_AVX512VBMI,
        "avx512": HAS_AVX512,
        "avx2": HAS_AVX2,
        "sse4": HAS_SSE4,
        "neon": HAS_NEON,
        "portable": True,
    }
    return [name for name in runs if runs[name]]


def engine_name() -> str:
    """Return the best back end, or the one that TETRISBATCH_ENGINE asks for."""
    names = available()
    name = os.environ.get("TETRISBATCH_ENGINE") or names[0]
    if name not in names:
        raise InputError(
            f"TETRISBATCH_ENGINE is '{printable(name, 20)}', which this machine cannot run: "
            f"unset it, or choose from {', '.join(names)}"
        )
    return name
