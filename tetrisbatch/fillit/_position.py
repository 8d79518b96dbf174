# cython: binding=False, infer_types=True
"""A square with some pieces put down, and the pieces that remain.

Pieces of one shape are one *kind*. A *place* is the (x, y) of a piece's left-most column and top
row. The *stock* is how many pieces of each kind remain.
"""

from __future__ import annotations

from collections.abc import Iterator

import cython
from cython.cimports.tetrisbatch.fillit._cells import Cells, CellsPointer, has_cell, no_cells
from cython.cimports.tetrisbatch.fillit._position import GAP, SCOUT, KindPointer


class Position:
    def __init__(self, counts: dict[tuple[tuple[int, int], ...], int], side: cython.int) -> None:
        """Start with an empty square. Kinds are numbered in the order of `counts`."""
        self.side = side
        for x in range(side):
            self.free.columns[x] = (1 << side) - 1
        kind: KindPointer = self.kinds
        for shape, count in counts.items():
            n: cython.int
            for n in range(4):
                kind.x[n], kind.y[n] = shape[n]
            kind.count = count
            kind.allowed = self.free
            kind += 1

    def places(self, kind: cython.int) -> Iterator[tuple[int, int]]:
        """Yield the unrefuted places where this kind fits, in reading order."""
        places: Cells = self.open_places(kind)
        for y in range(self.side):
            for x in range(self.side):
                if has_cell(cython.address(places), x, y):
                    yield x, y

    def refute(self, kind: cython.int, place: tuple[int, int]) -> None:
        """Forbid a place on which the next piece leaves no room for the rest.

        No later piece of its kind can lie there either, or the two could have changed places.
        """
        _remove(cython.address(self.kinds[kind].allowed), place[0], place[1])

    def with_piece(self, kind: cython.int, place: tuple[int, int]) -> Position:
        """Return the position after one piece of this kind is put down."""
        after: Position = self._copy()
        piece: KindPointer = after.kinds + kind
        piece.count -= 1
        x: cython.int = place[0]
        y: cython.int = place[1]
        for n in range(4):
            _remove(cython.address(after.free), x + piece.x[n], y + piece.y[n])
        return after

    def with_scout(self, kind: cython.int, places: list[tuple[int, int]]) -> Position:
        """Return the position in which one piece of this kind, the scout, must use these places."""
        after: Position = self._copy()
        after.scouted = kind
        after.kinds[kind].count -= 1
        scout: KindPointer = after.kinds + SCOUT
        scout[0] = self.kinds[kind]
        scout.count = 1
        scout.allowed = no_cells()
        for x, y in places:
            scout.allowed.columns[x] |= 1 << y
        return after

    def transposed(self) -> Position:
        """Return this position with its rows as columns."""
        after: Position = self._copy()
        after.free = _transposed(cython.address(self.free), self.side)
        for index in range(GAP):
            kind: KindPointer = after.kinds + index
            if kind.count:
                kind.allowed = _transposed(cython.address(kind.allowed), self.side)
                for n in range(4):
                    kind.x[n], kind.y[n] = kind.y[n], kind.x[n]
        return after

    def open_places(self, kind: cython.int) -> Cells:
        """Return the unrefuted places at which all four cells of this kind are free."""
        piece: KindPointer = self.kinds + kind
        places: Cells = piece.allowed
        for n in range(4):
            for x in range(self.side):
                places.columns[x] &= self.free.columns[x + piece.x[n]] >> piece.y[n]
        return places

    def _copy(self) -> Position:
        copy: Position = Position.__new__(Position)
        copy.side = self.side
        copy.free = self.free
        copy.kinds = self.kinds
        copy.scouted = self.scouted
        return copy


@cython.cfunc
@cython.exceptval(check=False)
def _remove(cells: CellsPointer, x: cython.int, y: cython.int) -> cython.void:
    cells.columns[x] &= ~(1 << y)


@cython.cfunc
@cython.exceptval(check=False)
def _transposed(cells: CellsPointer, side: cython.int) -> Cells:
    result: Cells = no_cells()
    for x in range(side):
        for y in range(side):
            result.columns[y] |= has_cell(cells, x, y) << x
    return result
