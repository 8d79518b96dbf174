# cython: boundscheck=False, wraparound=False, infer_types=True
"""A well that takes a piece at any place, and knows each cell's letter, as a movement needs."""

import operator
from typing import Any

import cython
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcmp, memcpy, memmove, memset
from cython.cimports.tetrisbatch._engine.table import COLUMNS, Index, zeros

from tetrisbatch._rules.rows import EMPTY
from tetrisbatch._rules.shape import Shape

FIRST_ROOM = cython.declare(Index, 32)
_EMPTY = cython.declare(cython.uchar, ord(EMPTY))
_EMPTY_STRETCH = cython.declare(cython.uchar[512])  # It is all zeros.


class Piece:
    """A piece in one of its turns, with its cells in C arrays."""

    def __init__(self, letter: str, shape: Shape) -> None:
        self.letter = ord(letter)
        self.width, self.height, self.cell_count = shape.width, shape.height, len(shape.cells)
        for cell, (x, y) in enumerate(shape.cells):
            self.xs[cell], self.ys[cell] = x, y


class LetterWell:
    """Has a byte for each place: its piece's letter, or 0. Rows count from 0, as on a `Board`."""

    def __init__(self, width: Index) -> None:
        self.width = width
        self.written_rows = []
        _make_room(self, FIRST_ROOM)

    def __dealloc__(self) -> None:
        free(self.cells)

    def empty(self) -> cython.void:
        for x in range(self.width):
            memset(_column(self, x), 0, self.tops[x])
        memset(self.tops, 0, self.width * cython.sizeof(Index))
        self.height = self.cleared = self.peak = self.cell_count = self.unchanged_rows = 0

    def fits(self, piece: Piece, column: Index, row: Index) -> cython.bint:
        if row < 0 or not 0 <= column <= self.width - piece.width:
            return False
        if row >= self.height:
            return True
        for cell in range(piece.cell_count):
            x, y = column + piece.xs[cell], row + piece.ys[cell]
            if y < self.tops[x] and _column(self, x)[y]:
                return False
        return True

    def landing(self, piece: Piece, column: Index, start: Index) -> Index:
        """Return the row where a piece comes to rest, if it falls from a place where it fits."""
        start = min(start, self.height)
        row: Index = 0
        for cell in range(piece.cell_count):
            x, up = column + piece.xs[cell], piece.ys[cell]
            row = max(row, _ground(self, x, start + up) - up)
        return row

    def lay(self, piece: Piece, column: Index, row: Index) -> cython.int:
        """Lay a piece that fits, no higher than on top of the stack, and clear the full rows."""
        if row + piece.height > self.room:
            _make_room(self, 2 * self.room)
        for cell in range(piece.cell_count):
            x, y = column + piece.xs[cell], row + piece.ys[cell]
            _column(self, x)[y] = piece.letter
            self.tops[x] = max(self.tops[x], y + 1)
        self.cell_count += piece.cell_count
        self.height = max(self.height, row + piece.height)
        self.peak = max(self.peak, self.height)
        self.unchanged_rows = min(self.unchanged_rows, row)
        for y in reversed(range(row, row + piece.height)):
            if _is_full(self, y):
                _clear(self, y)
        return 0

    def rows(self) -> list[str]:
        """Return the well's own list of its rows as text. Only those that changed are written."""
        del self.written_rows[self.unchanged_rows :]
        text = cython.declare(cython.char[COLUMNS])
        for y in range(self.unchanged_rows, self.height):
            for x in range(self.width):
                text[x] = _column(self, x)[y] or _EMPTY
            self.written_rows.append(text[: self.width].decode("ascii"))
        self.unchanged_rows = self.height
        return self.written_rows

    def columns(self) -> list[bytes]:
        """Return the bytes of each column, up to its top cell."""
        return [_column(self, x)[: self.tops[x]] for x in range(self.width)]

    # With `cell_count`, these two let the well stand in for the index of a `Board`.

    def column_heights(self) -> list[int]:
        return [self.tops[x] for x in range(self.width)]

    def ground(self, column: Any, y: Any) -> int:
        x: Index = operator.index(column)  # Cython would cut a float short.
        if not 0 <= x < self.width:
            raise IndexError(x)
        return _ground(self, x, min(y, self.height))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _column(well: LetterWell, x: Index) -> cython.p_uchar:
    return well.cells + x * well.room


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _ground(well: LetterWell, x: Index, y: Index) -> Index:
    """Return the row in which a single cell would come to rest, if it fell from (x, y)."""
    if y >= well.tops[x]:
        return well.tops[x]
    column = _column(well, x)
    stretch: Index = cython.sizeof(_EMPTY_STRETCH)  # A deep shaft is passed in long steps.
    while y > stretch and memcmp(column + y - stretch, _EMPTY_STRETCH, stretch) == 0:
        y -= stretch
    while y > 0 and not column[y - 1]:
        y -= 1
    return y


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_full(well: LetterWell, y: Index) -> cython.bint:
    for x in range(well.width):  # noqa: SIM110  # A generator would be a Python object.
        if not _column(well, x)[y]:
            return False
    return True


@cython.cfunc
@cython.exceptval(check=False)
def _clear(well: LetterWell, y: Index) -> cython.void:
    """Remove a full row. The cells above it move down as they are."""
    for x in range(well.width):
        column, top_cell = _column(well, x), well.tops[x] - 1
        memmove(column + y, column + y + 1, top_cell - y)
        column[top_cell] = 0
        well.tops[x] = _ground(well, x, top_cell)
    well.cell_count -= well.width
    well.height -= 1
    well.cleared += 1


@cython.cfunc
@cython.exceptval(-1)
def _make_room(well: LetterWell, room: Index) -> cython.int:
    """Give every column so many cells."""
    cells = cython.cast(cython.p_uchar, zeros(well.width * room))
    if well.cells:
        for x in range(well.width):
            memcpy(cells + x * room, _column(well, x), well.tops[x])
        free(well.cells)
    well.cells, well.room = cells, room
    return 0
