"""The format for Python callers: some of a record's columns, as 64-bit integers."""

from array import array
from collections.abc import Sequence
from functools import partial
from itertools import compress

from tetrisbatch._output.format import Format, PlayedLines


def arrays_format(columns: Sequence[str]) -> Format:
    """Its output is a list with a buffer for each of the columns."""
    format = Format(partial(_ArraysSink, tuple(columns)), output_ratio=len(columns) / 2)
    return format.showing(columns)


class _ArraysSink:
    def __init__(self, columns: tuple[str, ...]) -> None:
        self._buffers = {name: bytearray() for name in columns}

    @property
    def size(self) -> int:
        return sum(map(len, self._buffers.values()))

    def add(self, lines: PlayedLines) -> None:
        for name, buffer in self._buffers.items():
            numbers = array("q", lines.records.column(name))
            if 1 in lines.is_left_out:
                numbers = array("q", compress(numbers, (not out for out in lines.is_left_out)))
            buffer += numbers

    def take(self) -> list[memoryview]:
        taken = [memoryview(buffer) for buffer in self._buffers.values()]
        self._buffers = {name: bytearray() for name in self._buffers}
        return taken
