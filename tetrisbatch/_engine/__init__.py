"""Bytes in, heights out. An engine can stop at any byte, and go on with the next block.

    vector    AVX2, standard rules: `scanner` turns lines into codes, which are played in `lanes`
      │       by `skyline` (32 games at once, no clears) or `window` (8 games at once)
      │ hands over what it cannot take
    scalar    any input and any rules, on a `flat` well
      │ hands over a game that grows too tall, or digs too deep
    tall      rows that never move, in `pages` that spill to disk

Every module here is typed Python that Cython compiles. Its .pxd file declares its C fields and the
methods that other modules call. `table` derives the moves from the rules' drawings.
"""

import os

from tetrisbatch._engine import cpu
from tetrisbatch._engine.scalar import FAULTS_KEPT
from tetrisbatch._engine.scalar import ScalarEngine as Engine
from tetrisbatch._rules.rules import Rules

__all__ = ["FAULTS_KEPT", "Engine", "engine_name", "new_engine"]

_AVX2_MODULES = ("vector", "scanner", "lanes", "skyline", "window")


def engine_name() -> str:
    """`avx2` where the CPU has it and the build made it, unless TETRISBATCH_ENGINE=portable."""
    folder, suffix = cpu.__file__.rsplit("/cpu.", 1)
    built = all(os.path.exists(f"{folder}/{module}.{suffix}") for module in _AVX2_MODULES)
    wanted = os.environ.get("TETRISBATCH_ENGINE") != "portable"
    return "avx2" if wanted and built and cpu.has_avx2() else "portable"


def new_engine(rules: Rules, keep_going: bool = False, skip_blank: bool = False) -> Engine:
    """The fastest engine for these rules."""
    if engine_name() == "avx2" and rules == Rules():
        from tetrisbatch._engine.vector import VectorEngine

        return VectorEngine(keep_going, skip_blank)
    return Engine(rules, keep_going, skip_blank)
