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
        """Play the short moves, `Q0,I4, T1…`, that start at `at`; return where they end."""
        if not self.small_pieces or at + 2 >= stop:
            return at
        by_pair: cython.p_ushort = self.table.by_pair
        moves: MovePointer = self.table.moves
        rows: RowPointer = self.rows
        full_row: Row = rows[0]
        height: Index = self.height
        last: Index = min(
            stop - 5, at + self.ceiling - height
        )  # three bytes add at most three rows
        move: MovePointer = moves + by_pair[text[at] | text[at + 1] << 8]
        tops: cython.pointer[Index] = self.tops + (text[at + 1] & 15)
        after: cython.uchar = text[at + 2]
        while move != moves and after in b",\n\r":
            # With constant sizes, the compiler unrolls every loop.
            support: Index = _land(tops, move, 4)
            height = max(height, support + move.height)
            played: MovePointer = move
            at += 2
            move = moves
            if after == ord(",") and at < last:
                # Fetched before the rows are stored: a CPU may hold back loads behind a store
                # whose address it does not know yet.
                at += 1
                if text[at] == ord(" "):
                    at += 1
                move += by_pair[text[at] | text[at + 1] << 8]
                tops = self.tops + (text[at + 1] & 15)
                after = text[at + 2]
            if _fill(rows + support + 1, played, 3, full_row):
                self.height = height
                _clear_full_rows(self, support, 3)
                height = self.height
                if self.outgrown():
                    break
        self.height = height
        return at

    def drop(self, move: MovePointer) -> cython.void:
        support: Index = _land(self.tops + move.column, move, move.width)
        self.height = max(self.height, support + move.height)
        if _fill(self.rows + support + 1, move, move.height, self.rows[0]):
            _clear_full_rows(self, support, move.height)

    def outgrown(self) -> cython.bint:
        """Is the stack too tall, or are its clears too deep? Then it takes no further drop."""
        return self.height >= self.ceiling or self.debt > MOST_DEBT

    def empty(self) -> cython.void:
        # Short games all clear the same length, so that memset's branches are predicted.
        memset(self.rows + 1, 0, max(self.height, 16) * cython.sizeof(Row))
        memset(self.tops, 0, self.table.width * cython.sizeof(Index))
        self.height = self.debt = self.cleared = 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _land(tops: cython.pointer[Index], move: MovePointer, width: cython.int) -> Index:
    """Raise the tops under a piece, and return the row that it comes to rest on."""
    support: Index = max(tops[0] - move.bottoms[0], tops[1] - move.bottoms[1])
    x: cython.int
    for x in range(2, width, 2):  # in pairs, which shortens the chain that each move waits for
        support = max(support, max(tops[x] - move.bottoms[x], tops[x + 1] - move.bottoms[x + 1]))
    tops[0] = support + move.tops[0]
    for x in range(1, width):
        tops[x] = max(tops[x], support + move.tops[x])
    return support


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fill(rows: RowPointer, move: MovePointer, height: cython.int, full_row: Row) -> cython.bint:
    """Add a piece's cells, and say whether a row is now full."""
    any_full: cython.bint = False
    y: cython.int
    for y in range(height):
        rows[y] |= move.rows[y]
        any_full |= rows[y] == full_row
    return any_full


@cython.cfunc
@cython.exceptval(check=False)
def _clear_full_rows(well: FlatWell, support: Index, height: cython.int) -> cython.void:
    y: Index
    for y in range(support + height, support, -1):
        if well.rows[y] == well.rows[0]:
            _clear(well, y)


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
