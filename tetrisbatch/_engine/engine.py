# cython: boundscheck=False, wraparound=False
r"""Turns the text of games into their heights.

In go *blocks*: the bytes of an input, in order, which may break off anywhere, even inside a move.
Each line is one game. Every line ends in LF, the last one too, and a carriage return is a bad byte
like any other. Out comes one *record* for each line: its height, rows cleared, moves and peak.

    with borrowed(Rules()) as engine:
        list(engine.play(b"Q0,Q0\nI0,I"))  # [Record(height=4, cleared=0, moves=2, peak=4)]
        list(engine.play(b"4,Q8\n"))       # [Record(height=1, cleared=1, moves=3, peak=2)]

A bad move raises no error. Its line's record is -1 in every column, its place is listed in the
records' `bad_moves`, and the next line is played as usual.

The rest of this folder is about speed alone: it gives the same heights as tetrisbatch/reference.py.
"""

from typing import TYPE_CHECKING, Any

import cython
from cython.cimports.cpython.buffer import PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cython.cimports.tetrisbatch._engine.lanes.batch import LARGEST_BLOCK
from cython.cimports.tetrisbatch._engine.lanes.dispatcher import SMALLEST_BLOCK, Dispatcher
from cython.cimports.tetrisbatch._engine.lanes.lazy_well import LazyWell
from cython.cimports.tetrisbatch._engine.reader import Reader
from cython.cimports.tetrisbatch._engine.records import Records
from cython.cimports.tetrisbatch._engine.table import Index, MoveTable, Text

from tetrisbatch._engine.back_ends import engine_name
from tetrisbatch._rules.rules import Rules

if TYPE_CHECKING:
    from tetrisbatch._engine.movements.moving_engine import MovingEngine

BLOCK = LARGEST_BLOCK  # `play` is fastest on blocks of so many bytes.
BAD_MOVES_KEPT = 5
IDLE_ENGINES = 8

_idle: dict[Rules, "Engine"] = {}  # The engine that has been idle longest comes first.


@cython.final
@cython.cclass
class Engine:
    """Plays one input at a time, and remembers the unfinished line from one block to the next.

    The `dispatcher` plays many games at once, with vectors. The `reader` plays one move after
    another: it takes small blocks, and whatever the dispatcher cannot. Tests may supply a reader
    whose wells have small limits.
    """

    reader = cython.declare(Reader, visibility="readonly")
    dispatcher = cython.declare(Dispatcher, visibility="readonly")
    bad_moves_kept = cython.declare(Index, visibility="public")

    def __init__(self, rules: Rules, reader: Reader | None = None) -> None:
        self.reader = reader or Reader(LazyWell(MoveTable(rules)))
        self.dispatcher = Dispatcher(self.reader, engine_name())
        self.bad_moves_kept = BAD_MOVES_KEPT

    def play(self, block: object) -> Records:
        """Play the next block, which is any buffer of bytes, and return the lines that it ended.

        The records are overwritten by the next call. Their `bad_moves` are the first
        `bad_moves_kept` that this call met, at most one for a line. The last of them may be in
        the line that is still unfinished.
        """
        view = cython.declare(cython.Py_buffer)
        self.reader.clear_records(self.bad_moves_kept)
        PyObject_GetBuffer(block, cython.address(view), PyBUF_SIMPLE)
        text: Text = cython.cast(Text, view.buf)
        left: Index = view.len
        try:
            while left >= SMALLEST_BLOCK:
                size: Index = min(LARGEST_BLOCK, left)
                self.dispatcher.play(text, size)
                text += size
                left -= size
            self.reader.play(text, left)
        finally:
            PyBuffer_Release(cython.address(view))
        return self.reader.records

    def reset(self) -> None:
        """Forget the unfinished line, so that another input may follow."""
        self.reader.reset()

    def snapshot(self, count: int) -> tuple[int, int, list[int]]:
        """Return the unfinished game's height, its rows cleared, and its top `count` rows.

        The rows come highest first, each with bit x set for a cell in column x. This ends the
        last word, so call it between moves.
        """
        self.play(b" ")
        return self.reader.snapshot(count)


@cython.final
@cython.cclass
class borrowed:
    """`with borrowed(rules) as engine` lends an engine that is as new, and no other thread's.

    Engines are kept for reuse, as making one takes far longer than playing a game. A line that is
    unfinished at the end of the `with` is forgotten. Without `needs_peak` the engine is a little
    faster, but its records' `peak` may be any number.
    """

    rules: Rules
    needs_peak: cython.bint
    engine: Engine
    lent: Any

    def __init__(self, rules: Rules, *, needs_peak: bool = True) -> None:
        self.rules = rules
        self.needs_peak = needs_peak

    def __enter__(self) -> "Engine | MovingEngine":
        idle = _idle.pop(self.rules, None)
        self.engine = idle or Engine(self.rules)
        self.engine.dispatcher.needs_peak = self.needs_peak
        self.lent = self.engine
        if self.rules.movements:
            from tetrisbatch._engine.movements.moving_engine import (
                MovingEngine,  # It brings `Board` along.
            )

            self.lent = MovingEngine(self.engine, self.rules)
        return self.lent

    def __exit__(self, *_: object) -> None:
        self.lent.reset()
        self.engine.bad_moves_kept = BAD_MOVES_KEPT
        _idle[self.rules] = self.engine
        if len(_idle) > IDLE_ENGINES:
            oldest_first = list(_idle)  # Another thread may change the dict under an iterator.
            _idle.pop(oldest_first[0], None)
