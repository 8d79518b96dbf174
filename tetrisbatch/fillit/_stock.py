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
    shows,
    without,
)
from cython.cimports.tetrisbatch.fillit._stock import (
    BY_COLUMNS,
    FROM_BOTTOM,
    FROM_RIGHT,
    GAP,
    CoveragePointer,
    KindPointer,
    Kinds,
    Move,
    MovePointer,
)


class Stock:
    """`code` is the counts as one mixed-radix number: equal codes mean equal stocks.

    After `coverable` or `count_coverage`, `all_fit` tells whether every remaining kind had a place.
    """

    def __init__(self, counts: dict[tuple[tuple[int, int], ...], int], side: cython.int) -> None:
        self.square = _rectangle(side, side)
        draw(cython.address(self.row), _rectangle(side, 1))
        draw(cython.address(self.column), _rectangle(1, side))
        unit: uint64_t = 1
        for index, (shape, count) in enumerate(counts.items()):
            kind: KindPointer = self.kinds + cython.cast(cython.int, index)
            cells: Cells = NO_CELLS
            for n, (x, y) in enumerate(shape):
                kind.x[n], kind.y[n] = x, y
                cells = either(cells, only(16 * y + x))
            draw(cython.address(kind.drawing), cells)
            right, bottom = map(max, *shape)
            kind.allowed = _rectangle(side - right, side - bottom)
            kind.unit = unit
            unit *= count + 1
            self.add(index, count)

    def add(self, kind: cython.int, count: cython.int) -> cython.void:
        self.kinds[kind].count += count
        self.pieces += count
        self.code += count * self.kinds[kind].unit
        self.remaining = self.remaining & ~(1 << kind) | (self.kinds[kind].count > 0) << kind

    def cells_of(self, move: Move) -> Cells:
        if move.kind == GAP:
            return only(move.place)
        drawing = cython.address(self.kinds[move.kind].drawing)
        return pushed(drawing, move.place & 15, move.place >> 4)

    def places(self, kind: cython.int, free: Cells) -> Cells:
        """Every place at which a piece of this kind lies wholly on free cells."""
        draw(cython.address(self.scratch), free)
        return _places(self, self.kinds + kind)

    def coverable(self, free: Cells) -> Cells:
        """The free cells that some remaining piece could cover."""
        kinds: Kinds = self.remaining
        _draw_places(self, free)
        cells: Cells = NO_CELLS
        n: cython.int
        while kinds:
            kind: KindPointer = self.kinds + lowest_bit(kinds)
            kinds &= kinds - 1
            for n in range(4):
                cells = either(cells, pushed(cython.address(kind.places), kind.x[n], kind.y[n]))
        return cells

    def count_coverage(self, free: Cells, coverage: CoveragePointer) -> cython.void:
        """Count, up to four, the ways to cover each cell."""
        kinds: Kinds = self.remaining
        _draw_places(self, free)
        over = cython.declare(Cells[4])
        n: cython.int
        ways: cython.int
        for ways in range(4):
            over[ways] = NO_CELLS
        while kinds:
            kind: KindPointer = self.kinds + lowest_bit(kinds)
            kinds &= kinds - 1
            for n in range(4):
                cells: Cells = pushed(cython.address(kind.places), kind.x[n], kind.y[n])
                for ways in range(3, 0, -1):
                    over[ways] = either(over[ways], both(over[ways - 1], cells))
                over[0] = either(over[0], cells)
        for ways in range(4):
            coverage.over[ways] = over[ways]

    def first_cell(self, cells: Cells, scan: cython.int) -> cython.int:
        """The first of these cells that the scan comes to."""
        if scan & BY_COLUMNS:
            columns: cython.uint = columns_of(cells)
            x: cython.int = highest_bit(columns) if scan & FROM_RIGHT else lowest_bit(columns)
            cells = both(cells, pushed(cython.address(self.column), x, 0))
            return highest_cell(cells) if scan & FROM_BOTTOM else lowest_cell(cells)
        y: cython.int = (highest_cell(cells) if scan & FROM_BOTTOM else lowest_cell(cells)) >> 4
        cells = both(cells, pushed(cython.address(self.row), 0, y))
        return highest_cell(cells) if scan & FROM_RIGHT else lowest_cell(cells)

    def list_moves(
        self, cell: cython.int, free: Cells, gaps: Cells, moves: MovePointer
    ) -> cython.int:
        """List the placements that cover the cell, and return their number.

        `gaps` are the cells left empty since the search began. A placement is omitted if the piece
        could move from it onto gaps. The packing after that move belongs to a branch in which one
        of those gaps was covered instead, and that branch has already failed, provided that the
        caller leaves a cell empty only after trying every way to cover it.
        """
        kinds: Kinds = self.remaining
        _draw_places(self, free)
        count: cython.int = 0
        n: cython.int
        while kinds:
            index: cython.int = lowest_bit(kinds)
            kinds &= kinds - 1
            kind: KindPointer = self.kinds + index
            for n in range(4):  # always written and seldom kept, which saves a branch
                moves[count] = Move(index, cell - 16 * kind.y[n] - kind.x[n])
                count += shows(cython.address(kind.places), moves[count].place)
        if not any_cell(gaps):
            return count
        kept: cython.int = 0
        for n in range(count):
            move: Move = moves[n]
            places: Cells = self.places(move.kind, either(gaps, self.cells_of(move)))
            moves[kept] = move
            kept += not any_cell(without(places, only(move.place)))
        return kept


@cython.cfunc
@cython.exceptval(check=False)
def _rectangle(width: cython.int, height: cython.int) -> Cells:
    cells: Cells = NO_CELLS
    x: cython.int
    y: cython.int
    for y in range(height):
        for x in range(width):
            cells = either(cells, only(16 * y + x))
    return cells


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _places(stock: Stock, kind: KindPointer) -> Cells:
    """Where the kind fits on the cells drawn on the stock's scratch canvas."""
    places: Cells = kind.allowed
    n: cython.int
    for n in range(4):
        places = both(places, pulled(cython.address(stock.scratch), kind.x[n], kind.y[n]))
    return places


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _draw_places(stock: Stock, free: Cells) -> cython.void:
    """Draw each remaining kind's places on its canvas, and set `all_fit`."""
    kinds: Kinds = stock.remaining
    draw(cython.address(stock.scratch), free)
    all_fit: cython.bint = True
    while kinds:
        kind: KindPointer = stock.kinds + lowest_bit(kinds)
        kinds &= kinds - 1
        places: Cells = _places(stock, kind)
        draw(cython.address(kind.places), places)
        all_fit &= any_cell(places)
    stock.all_fit = all_fit
