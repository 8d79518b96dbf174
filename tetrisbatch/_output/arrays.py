"""The sink for Python callers: columns of 64-bit integers."""

from array import array
from functools import partial
from itertools import compress

from tetrisbatch._output.sink import Lines, Sink

COLUMNS = ("height", "cleared", "moves")


def arrays(count: int, skip_blank: bool) -> Sink:
    """Gives a list of buffers, for the first `count` of COLUMNS."""
    return Sink(partial(_Arrays, count, skip_blank), density=count / 2)


class _Arrays:
    def __init__(self, count: int, skip_blank: bool) -> None:
        self._columns = [bytearray() for _ in range(count)]
        self._skip_blank = skip_blank

    @property
    def size(self) -> int:
        return sum(map(len, self._columns))

    def add(self, lines: Lines) -> None:
        found = [array("q", lines.records.column(name)) for name in COLUMNS]
        for kept, column in zip(self._columns, found, strict=False):
            kept += array("q", compress(column, found[-1])) if self._skip_blank else column

    def take(self) -> list[bytearray]:
        taken, self._columns = self._columns, [bytearray() for _ in self._columns]
        return taken
