# cython: binding=False, infer_types=True
"""The question "does the rest fit?", laid out for the search and the bound.

A *placement* is one kind on one place. With the gaps as one more kind, the question is whether
some placements cover each free cell exactly once, and use each kind exactly as often as it remains.

A placement *begins* on its first cell: the top one of its left-most column.
"""

import cython
from cython.cimports.libc.stdlib import free as release
from cython.cimports.libc.stdlib import malloc
from cython.cimports.tetrisbatch.fillit._cells import (
    SPAN,
    Cells,
    CellsPointer,
    Window,
    has_cell,
    lowest_bit,
)
from cython.cimports.tetrisbatch.fillit._position import GAP, KINDS, KindPointer, Position
from cython.cimports.tetrisbatch.fillit._question import Placement, PlacementPointer, Stamp


class Question:
    def __init__(self, position: Position) -> None:
        self.position = position
        places = cython.declare(Cells[GAP])
        for kind in range(GAP):
            self.counts[kind] = position.kinds[kind].count
            if self.counts[kind]:
                places[kind] = position.open_places(kind)
                self.kind_count += 1
        self._find_coverable_cells(places)
        self._count_gaps()
        size: cython.size_t = (self.area + 1) * KINDS * cython.sizeof(Placement)
        self.placements = cython.cast(PlacementPointer, malloc(size))
        if not self.placements:
            raise MemoryError
        if not self.is_hopeless:
            self._list_placements(places)

    def __dealloc__(self) -> None:
        release(self.placements)

    def setup_size(self) -> int:
        """Return a number that grows roughly as the time to set up a bound does."""
        return self.kind_count * self.area * self.area

    def row_of_each_cell(self) -> list[int]:
        """Return the y of each free cell."""
        side: cython.int = self.position.side
        free: CellsPointer = cython.address(self.free)
        return [y for y in range(side) for x in range(side) if has_cell(free, x, y)]

    def _find_coverable_cells(self, places: CellsPointer) -> cython.void:
        """Count a cell as free only if a piece can cover it, which leaves fewer gaps to try."""
        for kind in range(GAP):
            if self.counts[kind]:
                piece: KindPointer = self.position.kinds + kind
                for n in range(4):
                    for x in range(self.position.side):
                        self.free.columns[x + piece.x[n]] |= places[kind].columns[x] << piece.y[n]

    def _count_gaps(self) -> cython.void:
        """Work out how many gaps there are, and what their x and their y add up to.

        Each is the free cells' total less the pieces'. Moving a piece changes the sum of its four x
        by a multiple of 4, and likewise for y. So the gaps' sums are known modulo 4, wherever the
        pieces lie.
        """
        for x in range(self.position.side):
            for y in range(self.position.side):
                if has_cell(cython.address(self.free), x, y):
                    self.area += 1
                    self.gaps_x += x
                    self.gaps_y += y
        gaps: cython.int = self.area
        for kind in range(GAP):
            piece: KindPointer = self.position.kinds + kind
            gaps -= 4 * piece.count
            for n in range(4):
                self.gaps_x -= piece.count * piece.x[n]
                self.gaps_y -= piece.count * piece.y[n]
        self.counts[GAP] = gaps
        sums_need_a_gap: cython.bint = self.gaps_x % 4 != 0 or self.gaps_y % 4 != 0
        self.is_hopeless = gaps < 0 or (gaps == 0 and sums_need_a_gap)

    def _list_placements(self, places: CellsPointer) -> cython.void:
        """List the placements by their first cell, in the order of the sweep."""
        stamps = cython.declare(Stamp[GAP])
        stamp_count: cython.int = 0
        for kind in range(GAP):
            if self.counts[kind]:
                stamps[stamp_count] = _stamp(kind, self.position.kinds + kind)
                stamp_count += 1

        count: cython.int = 0
        for x in range(self.position.side):
            for y in range(self.position.side):
                if not has_cell(cython.address(self.free), x, y):
                    continue
                self.starts[SPAN * x + y] = count
                for n in range(stamp_count):
                    stamp: Stamp = stamps[n]
                    first_cells: cython.int = places[stamp.kind].columns[x] << stamp.drop
                    top: cython.int = y - stamp.drop
                    # Each is written, and kept by being counted: an `if` would be unpredictable.
                    self.placements[count] = Placement(stamp.cells << y, stamp.kind, x, top)
                    count += first_cells >> y & 1
                if self.counts[GAP]:
                    self.placements[count] = Placement(cython.cast(Window, 1) << y, GAP, x, y)
                    count += 1
                self.starts[SPAN * x + y + 1] = count
        self.placement_count = count


@cython.cfunc
@cython.exceptval(check=False)
def _stamp(kind: cython.int, piece: KindPointer) -> Stamp:
    cells: Window = 0
    for n in range(4):
        cells |= cython.cast(Window, 1) << (SPAN * piece.x[n] + piece.y[n])
    drop: cython.int = lowest_bit(cells)
    return Stamp(kind, drop, cells >> drop)
