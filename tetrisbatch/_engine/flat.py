"""The well for ordinary games: an array of row masks, and the top row of each column.

A drop takes constant time. A clear moves every row above it, which is cheap only near the top,
so the well says when a game has outgrown it.
"""

import cython
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memset
from cython.cimports.tetrisbatch._engine.table import (
    Index,
    MovePointer,
    MoveTable,
    Row,
    RowPointer,
    Text,
)

FAIR_WORK = cython.declare(Index, 48)  # rows that one clear may touch without running up debt
MOST_DEBT = cython.declare(Index, 4096)


class FlatWell:
    """Row 0 is the floor, which is full, so every search downwards ends."""

    def __init__(self, table: MoveTable, ceiling: Index) -> None:
        self.table = table
        self.ceiling = ceiling
        self.small_pieces = table.widest_piece <= 4 and table.tallest_piece <= 3
        self.rows = cython.cast(RowPointer, calloc(ceiling + 32, cython.sizeof(Row)))
        if not self.rows:
            raise MemoryError
        self.rows[0] = table.full_row

    def __dealloc__(self) -> None:
        free(self.rows)

    def play_run(self, text: Text, at: Index, stop: Index) -> Index:
        """Play the cleanly spelt moves, `Q0,I4,…`, that start at `at`; return where they end."""
        table: MoveTable = self.table
        moves: MovePointer = table.moves
        while at + 2 < stop and self.small_pieces:
            index: cython.size_t = table.by_pair[text[at] | text[at + 1] << 8]
            after: cython.uchar = text[at + 2]
            if not index or (after != ord(",") and after != ord("\n")):
                break
            _drop(self, moves + index, 4, 3)  # with constant sizes, the compiler unrolls every loop
            if after == ord("\n") or self.outgrown():
                return at + 2
            at += 3
        return at

    def drop(self, move: MovePointer) -> cython.void:
        if self.small_pieces:
            _drop(self, move, 4, 3)
        else:
            _drop(self, move, move.width, move.height)

    def outgrown(self) -> cython.bint:
        """Is the stack too tall, or are its clears too deep? Then it takes no further drop."""
        return self.height >= self.ceiling or self.debt > MOST_DEBT

    def empty(self) -> cython.void:
        # Constant sizes become a few plain stores, which short games notice.
        memset(self.rows + 1, 0, 16 * cython.sizeof(Row))
        memset(self.tops, 0, 10 * cython.sizeof(Index))
        if self.height > 16 or self.table.width > 10:
            memset(self.rows + 1, 0, self.height * cython.sizeof(Row))
            memset(self.tops, 0, self.table.width * cython.sizeof(Index))
        self.height = self.debt = self.cleared = 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _drop(well: FlatWell, move: MovePointer, width: cython.int, height: cython.int) -> cython.void:
    column: Index = move.column
    support: Index = 0  # the row that the piece comes to rest on
    x: cython.int
    y: cython.int
    for x in range(width):
        support = max(support, well.tops[column + x] - move.bottoms[x])
    for x in range(width):
        well.tops[column + x] = max(well.tops[column + x], support + move.tops[x])
    well.height = max(well.height, support + move.height)
    rows: RowPointer = well.rows + support + 1
    full_row: Row = well.rows[0]
    any_full: cython.bint = False
    for y in range(height):
        rows[y] |= move.rows[y]
        any_full |= rows[y] == full_row
    if any_full:
        for y in range(height - 1, -1, -1):
            if rows[y] == full_row:
                _clear(well, support + 1 + y)


@cython.cfunc
@cython.exceptval(check=False)
def _clear(well: FlatWell, cleared: Index) -> cython.void:
    rows: RowPointer = well.rows
    width: cython.int = well.table.width
    uncovered: Row = rows[0]  # the columns whose top cell has gone, until the next is found
    x: cython.int
    y: Index
    for y in range(cleared, well.height + 1):
        rows[y] = rows[y + 1]
        uncovered &= ~rows[y]
    for x in range(width):
        well.tops[x] -= 1
    y = cleared - 1
    uncovered &= ~rows[y]
    while uncovered:
        y -= 1
        found: Row = uncovered & rows[y]
        uncovered ^= found
        x = 0
        while found:
            if found & 1:
                well.tops[x] = y
            found >>= 1
            x += 1
    well.debt = max(0, well.debt + well.height - y - FAIR_WORK)
    well.height -= 1
    well.cleared += 1
