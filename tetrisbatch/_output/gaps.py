"""Line numbers that are put into a text afterwards.

A worker does not know the number of its chunk's first line, unless all earlier lines are read once
more to count them. So it may leave a *gap* for each number, which the parent fills.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import cython
from cython.cimports.cpython.buffer import PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cython.cimports.libc.string import memcpy
from cython.cimports.tetrisbatch._output.digits import LONGEST_NUMBER, TextSink, put
from cython.cimports.tetrisbatch._output.gaps import Gap

from tetrisbatch._output.format import PlayedLines, Sink


class Gaps(TextSink):
    """A sink lists its gaps here. The `text` is an array of `Gap`."""

    def take(self) -> memoryview:
        self.lines = 0
        return TextSink.take(self)


class TextWithGaps(NamedTuple):
    text: Any
    gaps: memoryview


class SinkWithGaps:
    """It keeps a sink's text and its gaps together."""

    def __init__(self, new_sink: Callable[[Gaps], Sink]) -> None:
        self._gaps = Gaps()
        self._sink = new_sink(self._gaps)

    @property
    def size(self) -> int:
        return self._sink.size + self._gaps.size

    def add(self, lines: PlayedLines) -> None:
        self._sink.add(lines)

    def take(self) -> TextWithGaps:
        return TextWithGaps(self._sink.take(), self._gaps.take())


@cython.final
@cython.cclass
class GapFiller(TextSink):
    def filled(self, piece: TextWithGaps, first_line: cython.Py_ssize_t) -> memoryview:
        """Return the text with its numbers. It is good until the next call."""
        text: cython.p_const_uchar = _start_of(piece.text)
        gaps: cython.p_const_uchar = _start_of(piece.gaps)
        size: cython.Py_ssize_t = len(piece.text)
        count: cython.Py_ssize_t = len(piece.gaps) // cython.sizeof(Gap)
        cursor: cython.p_char = self.room(size + LONGEST_NUMBER * count)
        copied: cython.Py_ssize_t = 0
        gap = cython.declare(Gap)
        index: cython.Py_ssize_t
        for index in range(count):
            # A gap is copied out, as it may have travelled to an address that is not aligned.
            memcpy(cython.address(gap), gaps + index * cython.sizeof(Gap), cython.sizeof(Gap))
            memcpy(cursor, text + copied, gap.offset - copied)
            cursor += gap.offset - copied
            copied = gap.offset
            cursor = put(self, self.digits, cursor, first_line + gap.line) - 1
        memcpy(cursor, text + copied, size - copied)
        self.written(cursor + size - copied)
        return self.take()


@cython.cfunc
def _start_of(bulk: object) -> cython.p_const_uchar:
    """Return the address of a memoryview's bytes, which stay there for as long as it lives."""
    view = cython.declare(cython.Py_buffer)
    PyObject_GetBuffer(bulk, cython.address(view), PyBUF_SIMPLE)
    start = cython.cast(cython.p_const_uchar, view.buf)
    PyBuffer_Release(cython.address(view))
    return start
