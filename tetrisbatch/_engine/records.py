"""What an engine gives: a record of each line, and the places of the bad moves."""

from collections.abc import Iterator
from typing import NamedTuple

import cython
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy
from cython.cimports.tetrisbatch._engine.records import BAD
from cython.cimports.tetrisbatch._engine.table import Index

from tetrisbatch._errors import InputError
from tetrisbatch._rules.moves import explain
from tetrisbatch._rules.rules import Rules


class Record(NamedTuple):
    """The figures of one line. A blank line has 0 moves, and a bad line has -1 in every column."""

    height: int
    cleared: int
    moves: int
    peak: int  # This is the greatest height just after a piece landed, before rows cleared.


RECORD_COLUMNS = Record._fields
_COLUMN_COUNT = cython.declare(Index, len(RECORD_COLUMNS))


class BadMove(NamedTuple):
    """A line's first bad word. It is reported when it is met, which may be before its line ends."""

    row: int  # This is the line's row in the records, or `len(records)` while it is unfinished.
    column: int  # It counts characters, from 1.
    excerpt: bytes
    error: InputError | None = None  # Only movements/ gives one. Otherwise the excerpt tells why.

    def explained(self, rules: Rules) -> InputError:
        """Return the error, placed at its column."""
        return (self.error or explain(self.excerpt, rules)).at(column=self.column)


class Records:
    """A table with a `Record` in each row, stored by columns of 64-bit integers.

    An engine fills the same table again for each block.
    """

    def __init__(self) -> None:
        self.bad_moves = []

    def __dealloc__(self) -> None:
        free(self.cells)

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, row: Index) -> Record:
        if not 0 <= row < self.count:
            raise IndexError(row)
        return Record._make([self.column_at(index)[row] for index in range(_COLUMN_COUNT)])

    def __iter__(self) -> Iterator[Record]:
        return map(self.__getitem__, range(self.count))

    def __setitem__(self, row: Index, record: Record) -> None:
        if not 0 <= row < self.count:
            raise IndexError(row)
        for index in range(_COLUMN_COUNT):
            self.column_at(index)[row] = record[index]

    def append(self, record: Record) -> None:
        self.reserve(1)
        self.count += 1
        self[self.count - 1] = record

    def mark_bad(self, row: Index) -> cython.int:
        if not 0 <= row < self.count:
            raise IndexError(row)
        for index in range(_COLUMN_COUNT):
            self.column_at(index)[row] = BAD
        return 0

    def truncate(self, count: Index) -> None:
        self.count = max(0, min(self.count, count))

    def column(self, name: str) -> bytes:
        """Copy a column out, as the bytes of its integers."""
        start = cython.cast(cython.p_char, self.column_at(RECORD_COLUMNS.index(name)))
        return start[: self.count * cython.sizeof(Index)]

    def count_gameless(self) -> int:
        """Count the lines that are bad, or have no moves."""
        return _count_below(self.moves, self.count, 1)

    def rows_without_moves(self) -> bytearray:
        """Return a byte for each row, which is 1 if its line is good and has no moves."""
        found = bytearray(self.count)
        flags: cython.p_char = found
        row: Index
        for row in range(self.count):
            flags[row] = self.moves[row] == 0
        return found

    def column_at(self, index: Index) -> cython.pointer[Index]:
        return self.cells + index * self.room

    def reserve(self, more: Index) -> cython.int:
        """Make room for so many further rows."""
        if self.count + more <= self.room:
            return 0
        room: Index = max(self.count + more, 2 * self.room)
        size: Index = _COLUMN_COUNT * room * cython.sizeof(Index)
        cells = cython.cast(cython.pointer[Index], malloc(size))
        if not cells:
            raise MemoryError
        index: Index
        if self.count:
            for index in range(_COLUMN_COUNT):
                size = self.count * cython.sizeof(Index)
                memcpy(cells + index * room, self.column_at(index), size)
        free(self.cells)
        self.cells, self.room = cells, room
        self.height = self.column_at(RECORD_COLUMNS.index("height"))
        self.cleared = self.column_at(RECORD_COLUMNS.index("cleared"))
        self.moves = self.column_at(RECORD_COLUMNS.index("moves"))
        self.peak = self.column_at(RECORD_COLUMNS.index("peak"))
        return 0


@cython.cfunc
@cython.exceptval(check=False)
def _count_below(numbers: cython.pointer[Index], count: Index, limit: Index) -> Index:
    """Count by sign bits, which every CPU can add up in vectors."""
    found: Index = 0
    row: Index
    for row in range(count):
        found += cython.cast(cython.ulonglong, numbers[row] - limit) >> 63
    return found


def copy_record(source: Records, source_row: Index, target: Records, row: Index) -> cython.void:
    index: Index
    for index in range(_COLUMN_COUNT):
        target.column_at(index)[row] = source.column_at(index)[source_row]
