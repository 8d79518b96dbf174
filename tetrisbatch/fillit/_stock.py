# cython: auto_pickle=False, binding=False, cdivision=True
"""The pieces that remain, and where they fit.

Pieces of one shape are one *kind*. A *place* is the top left cell of a piece's bounding box.
"""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.tetrisbatch.fillit._cells import (
    NO_CELLS,
    Cells,
    any_cell,
    both,
    columns_of,
    draw,
    either,
    highest_bit,
    highest_cell,
    lowest_bit,
    lowest_cell,
    only,
    pulled,
    pushed,
    rectangle,
    shows,
    without,
)
from cython.cimports.tetrisbatch.fillit._stock import (
    BOTTOM,
    LEFT,
    SCOUT,
    TOP,
    KindPointer,
    Kinds,
    Move,
    MovePointer,
)


class Stock:
    """The count of each kind. `code` holds them all, as the digits of one mixed-radix number."""

    def __init__(self, counts: dict[tuple[tuple[int, int], ...], int], side: cython.int) -> None:
        draw(cython.address(self.column), rectangle(1, side))
        unit: uint64_t = 1
        for index, (shape, count) in enumerate(counts.items()):
            kind: KindPointer = self.kinds + cython.cast(cython.int, index)
            cells: Cells = NO_CELLS
            for n, (x, y) in enumerate(shape):
                kind.x[n], kind.y[n] = x, y
                cells = either(cells, only(16 * y + x))
            draw(cython.address(kind.drawing), cells)
            kind.x_sum, kind.y_sum = map(sum, zip(*shape, strict=True))
            right, bottom = map(max, *shape)
            kind.allowed = rectangle(side - right, side - bottom)
            kind.unit = unit
            unit *= count + 1
            self.add(index, count)

    def add(self, kind: cython.int, count: cython.int) -> cython.void:
        self.kinds[kind].count += count
        self.pieces += count
        self.x_sum += count * self.kinds[kind].x_sum
        self.y_sum += count * self.kinds[kind].y_sum
        self.code += count * self.kinds[kind].unit
        self.remaining = self.remaining & ~(1 << kind) | (self.kinds[kind].count > 0) << kind

    def cells_of(self, move: Move) -> Cells:
        drawing = cython.address(self.kinds[move.kind].drawing)
        return pushed(drawing, move.place & 15, move.place >> 4)

    def places(self, kind: cython.int, free: Cells) -> Cells:
        """Return every place at which a piece of this kind lies wholly on free cells."""
        draw(cython.address(self.scratch), free)
        return _places(self, self.kinds + kind)

    def coverable(self, free: Cells) -> Cells:
        """Return the free cells that a remaining piece could cover, or none if one has no place."""
        all_fit: cython.bint = _draw_places(self, free)
        if not all_fit:
            return NO_CELLS
        kinds: Kinds = self.remaining
        cells: Cells = NO_CELLS
        n: cython.int
        while kinds:
            kind: KindPointer = self.kinds + lowest_bit(kinds)
            kinds &= kinds - 1
            for n in range(4):
                cells = either(cells, pushed(cython.address(kind.places), kind.x[n], kind.y[n]))
        return cells

    def tightest(self, cells: Cells, free: Cells, may_be_gap: Cells) -> Cells:
        """Return those of `cells` with the fewest ways to be decided, or all if each has three."""
        _draw_places(self, free)
        kinds: Kinds = self.remaining
        over = cython.declare(Cells[3])  # The cells in over[n] have more than n ways.
        over[0] = may_be_gap
        over[1] = over[2] = NO_CELLS
        n: cython.int
        ways: cython.int
        while kinds:
            kind: KindPointer = self.kinds + lowest_bit(kinds)
            kinds &= kinds - 1
            for n in range(4):
                covered: Cells = pushed(cython.address(kind.places), kind.x[n], kind.y[n])
                for ways in range(2, 0, -1):
                    over[ways] = either(over[ways], both(over[ways - 1], covered))
                over[0] = either(over[0], covered)
        for ways in range(1, 3):
            if any_cell(without(cells, over[ways])):
                return without(cells, over[ways])
        return cells

    def first_cell(self, cells: Cells, wall: cython.int) -> cython.int:
        """Return one of these cells that is nearest to the wall."""
        if wall == TOP:
            return lowest_cell(cells)
        if wall == BOTTOM:
            return highest_cell(cells)
        columns: cython.uint = columns_of(cells)
        x: cython.int = lowest_bit(columns) if wall == LEFT else highest_bit(columns)
        return lowest_cell(both(cells, pushed(cython.address(self.column), x, 0)))

    def list_moves(self, cell: cython.int, gaps: Cells, moves: MovePointer) -> cython.int:
        """List the placements that cover the cell, and count them. `tightest` must come first.

        `gaps` are the cells left empty since the search began. A placement is omitted if the piece
        could move from it onto gaps. The packing after that move belongs to a branch in which one
        of those gaps was covered instead, and that branch has already failed, provided that the
        caller leaves a cell empty only after trying every way to cover it.
        """
        kinds: Kinds = self.remaining
        if self.kinds[SCOUT].count:  # A twin on one of the scout's places might as well be it.
            twins: KindPointer = self.kinds + self.scouted
            places: Cells = pulled(cython.address(twins.places), 0, 0)
            draw(cython.address(twins.places), without(places, self.kinds[SCOUT].allowed))
        count: cython.int = 0
        n: cython.int
        while kinds:
            index: cython.int = lowest_bit(kinds)
            kinds &= kinds - 1
            kind: KindPointer = self.kinds + index
            for n in range(4):  # Each is written, though few are kept, which saves a branch.
                moves[count] = Move(index, cell - 16 * kind.y[n] - kind.x[n])
                count += shows(cython.address(kind.places), moves[count].place)
        if not any_cell(gaps):
            return count
        kept: cython.int = 0
        for n in range(count):
            move: Move = moves[n]
            places = self.places(move.kind, either(gaps, self.cells_of(move)))
            moves[kept] = move
            kept += not any_cell(without(places, only(move.place)))
        return kept


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _places(stock: Stock, kind: KindPointer) -> Cells:
    """Return where the kind fits on the cells drawn on the stock's scratch canvas."""
    places: Cells = kind.allowed
    n: cython.int
    for n in range(4):
        places = both(places, pulled(cython.address(stock.scratch), kind.x[n], kind.y[n]))
    return places


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _draw_places(stock: Stock, free: Cells) -> cython.bint:
    """Draw each remaining kind's places on its canvas, and say whether all have one."""
    kinds: Kinds = stock.remaining
    draw(cython.address(stock.scratch), free)
    all_fit: cython.bint = True
    while kinds:
        kind: KindPointer = stock.kinds + lowest_bit(kinds)
        kinds &= kinds - 1
        places: Cells = _places(stock, kind)
        draw(cython.address(kind.places), places)
        all_fit &= any_cell(places)
    return all_fit
