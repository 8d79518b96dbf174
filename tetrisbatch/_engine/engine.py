# cython: boundscheck=False, wraparound=False
"""The engine's face: it gives each block to the lanes, and what they leave to the reader."""

from typing import Any

import cython
from cython.cimports.cpython.buffer import PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cython.cimports.tetrisbatch._engine.lanes.dealer import LARGEST_DEAL, SMALLEST_DEAL, Dealer
from cython.cimports.tetrisbatch._engine.reader import Reader
from cython.cimports.tetrisbatch._engine.records import Records
from cython.cimports.tetrisbatch._engine.table import Index, Text

from tetrisbatch._engine.back_ends import engine_name
from tetrisbatch._engine.movements import MovingEngine
from tetrisbatch._rules.rules import Rules

BLOCK = LARGEST_DEAL  # the best size for `play`
BAD_MOVES_KEPT = 5
IDLE_ENGINES = 8

_idle: dict[Rules, "Engine"] = {}  # the longest unused first


@cython.final
@cython.cclass
class Engine:
    """Call `play` with each block of an input, and `finish` at its end.

    Each returns the lines that it ended, in `Records` that are valid until the next call, with
    the first `bad_moves_kept` faults that it met. `limits` go to the `Reader`.
    """

    reader = cython.declare(Reader, visibility="readonly")
    dealer = cython.declare(Dealer, visibility="readonly")
    bad_moves_kept = cython.declare(Index, visibility="public")

    def __init__(self, rules: Rules, **limits: int) -> None:
        self.reader = Reader(rules, **limits)
        self.dealer = Dealer(self.reader, engine_name())
        self.bad_moves_kept = BAD_MOVES_KEPT

    def play(self, block: object) -> Records:
        """Play any buffer of bytes."""
        view = cython.declare(cython.Py_buffer)
        self.reader.clear_records(self.bad_moves_kept)
        PyObject_GetBuffer(block, cython.address(view), PyBUF_SIMPLE)
        text: Text = cython.cast(Text, view.buf)
        left: Index = view.len
        try:
            while left >= SMALLEST_DEAL:
                size: Index = min(LARGEST_DEAL, left)
                self.dealer.play(text, size)
                text += size
                left -= size
            self.reader.play(text, left)
        finally:
            PyBuffer_Release(cython.address(view))
        return self.reader.records

    def finish(self) -> Records:
        """End the input, whose last line needs no line end. Another input may follow."""
        self.reader.clear_records(self.bad_moves_kept)
        self.reader.finish()
        return self.reader.records

    def reset(self) -> None:
        """Forget the unfinished line."""
        self.reader.reset()

    def snapshot(self, count: int) -> tuple[int, int, list[int]]:
        """The unfinished game's height, its rows cleared, and its top rows, highest first.

        This ends the last word, so call it between moves.
        """
        self.play(b" ")
        return self.reader.snapshot(count)


@cython.final
@cython.cclass
class borrowed:
    """`with borrowed(rules) as engine` lends an engine that is as new, and no other thread's."""

    rules: Rules
    engine: Engine
    lent: Any

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def __enter__(self) -> "Engine | MovingEngine":
        idle = _idle.pop(self.rules, None)
        self.engine = idle or Engine(self.rules)
        self.lent = MovingEngine(self.engine, self.rules) if self.rules.movements else self.engine
        return self.lent

    def __exit__(self, *_: object) -> None:
        self.lent.reset()
        self.engine.bad_moves_kept = BAD_MOVES_KEPT
        _idle[self.rules] = self.engine
        if len(_idle) > IDLE_ENGINES:
            _idle.pop(list(_idle)[0], None)  # noqa: RUF015  # an iterator is not safe on threads
