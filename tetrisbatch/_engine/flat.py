"""Plays an ordinary game on an array of row masks, with the top of each column beside it.

The floor is row 0 here, so the stack's rows count from 1, and a top is the row of its highest cell.
That is the same number as in the lanes, where rows count from 0 and a top is the row above.

A drop takes constant time. A clear moves every row above it, which is cheap only near the top,
so the well says when a game has outgrown it. For that it counts *debt*: a clear adds the rows that
it touched, less FAIR_WORK, so cheap clears pay off a rare deep one.

`keep_top`, `rows_from` and `room_in_moves` serve only segment.py. A first reading can start at
`_drop`, and skip those.
"""

import cython
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tetrisbatch._engine.flat import add_cells, land
from cython.cimports.tetrisbatch._engine.table import (
    SIDE,
    Index,
    MovePointer,
    MoveTable,
    Row,
    RowPointer,
    Text,
    lowest_bit_index,
    number_of,
    zeros,
)

FAIR_WORK = cython.declare(Index, 48)  # A clear may touch so many rows without running up debt.
SPARE_ROWS = cython.declare(Index, 32)  # The last piece, and `empty`, may reach over the ceiling.


class FlatWell:
    """Row 0 is the floor, which is full, so every search downwards ends.

    A game has outgrown the well at the height of the `ceiling`, or when its clears have run up
    `most_debt`. Only tests change these limits.
    """

    def __init__(self, table: MoveTable, ceiling: Index = 1 << 18, most_debt: Index = 4096) -> None:
        self.table = table
        self.ceiling = ceiling
        self.most_debt = most_debt
        self.rows = cython.cast(RowPointer, zeros((ceiling + SPARE_ROWS) * cython.sizeof(Row)))
        self.rows[0] = table.full_row

    def __dealloc__(self) -> None:
        free(self.rows)

    def play_codes(self, codes: Text, count: Index) -> Index:
        """Play one move or more until the game outgrows the well, and return how many."""
        side: cython.int = max(self.table.widest_piece, self.table.tallest_piece)
        # With constant sizes, the loops over a piece are unrolled.
        if self.table.has_small_pieces:
            return _play(self, codes, count, 4, 3)
        if side <= 5:
            return _play(self, codes, count, 5, 5)
        return _play(self, codes, count, SIDE, SIDE)

    def play_pairs(self, text: Text, at: Index, stop: Index, moves: cython.pointer[Index]) -> Index:
        """Play and count small pieces spelt `Q0,I4, T1…` from `at` on; return where they end.

        Without lanes, this is faster than coding them first.
        """
        if at >= stop:
            return at
        table: MoveTable = self.table
        height: Index = self.height
        count: Index = 0
        upcoming: MovePointer = _pair(table, text + at)
        column: Index = text[at + 1] & 15
        while upcoming and at < stop:
            move: MovePointer = upcoming
            tops: cython.pointer[Index] = self.tops + column
            if text[at + 2] == ord(","):
                at += 3
                if text[at] == ord(" "):
                    at += 1
                upcoming, column = _pair(table, text + at), text[at + 1] & 15
            elif table.kinds[text[at + 2]]:
                at += 2
                upcoming = cython.NULL
            else:
                break
            count += 1
            takes_more: cython.bint = _drop(self, tops, move, cython.address(height), 4, 3)
            if not takes_more:
                break
        moves[0] += count
        return at

    def row(self, y: Index) -> Row:
        """Return a row. Every read of one that may lie below the lowest top comes here.

        That lets the subclass in lanes/lazy_well.py fill such a row in first.
        """
        return self.rows[y]

    def peak(self) -> Index:
        """Return the greatest height so far. Only a clear lowers the stack, so no drop notes it."""
        return max(self.height, self.highest_at_clear)

    def lowest_top(self) -> Index:
        lowest: Index = self.tops[0]
        x: cython.int
        for x in range(1, self.table.width):
            lowest = min(lowest, self.tops[x])
        return lowest

    def keep_top(self, count: Index) -> None:
        """Start a new game on the top rows alone, as if the floor were just below them."""
        kept: bytes = self.rows_from(max(0, self.height - count) + 1)
        self.empty()
        memcpy(self.rows + 1, cython.cast(cython.p_char, kept), len(kept))
        self.height = len(kept) // cython.sizeof(Row)
        self.deepest = _find_tops(self, self.rows[0], self.height + 1)

    def rows_from(self, lowest: Index) -> bytes:
        """Return the bytes of the rows from this one up to the top of the stack."""
        copy = bytearray((self.height + 1 - lowest) * cython.sizeof(Row))
        copied_rows = cython.cast(RowPointer, cython.cast(cython.p_char, copy))
        y: Index
        for y in range(lowest, self.height + 1):
            copied_rows[y - lowest] = self.row(y)
        return bytes(copy)

    def room_in_moves(self) -> int:
        """Return how many more moves surely leave the stack below the ceiling."""
        return (self.ceiling - 1 - self.height) // self.table.tallest_piece

    def outgrown(self) -> cython.bint:
        """Say whether the stack is too tall, or its clears too deep, for any further drop."""
        return self.height >= self.ceiling or self.debt > self.most_debt

    def empty(self) -> cython.void:
        # Short games all clear the same length, so that memset's branches are predicted.
        memset(self.rows + 1, 0, max(self.height, 16) * cython.sizeof(Row))
        memset(self.tops, 0, self.table.width * cython.sizeof(Index))
        self.height = self.debt = self.cleared = self.highest_at_clear = 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _play(well: FlatWell, codes: Text, count: Index, width: cython.int, rows: cython.int) -> Index:
    """Do the work of `play_codes`, for pieces of at most this width and so many rows."""
    by_number: cython.pointer[MovePointer] = well.table.by_number
    height: Index = well.height
    upcoming: MovePointer = by_number[number_of(codes)]
    column: Index = upcoming.column
    at: Index = 0
    while at < count:
        move: MovePointer = upcoming
        tops: cython.pointer[Index] = well.tops + column
        at += 1
        # The next move is fetched before the rows are stored, as a CPU may hold loads back
        # behind a store whose address it does not know yet.
        upcoming = by_number[number_of(codes + min(at, count - 1))]
        column = upcoming.column
        takes_more: cython.bint = _drop(well, tops, move, cython.address(height), width, rows)
        if not takes_more:
            break
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _pair(table: MoveTable, text: Text) -> MovePointer:
    """Return the move that the next two bytes spell, or NULL."""
    return table.by_number[table.by_pair[text[0] | text[1] << 8]]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _drop(
    well: FlatWell,
    tops: cython.pointer[Index],
    move: MovePointer,
    height: cython.pointer[Index],
    width: cython.int,
    rows: cython.int,
) -> cython.bint:
    """Play a move, and say whether the well takes another.

    `tops` start at the move's column. `height` is a copy of the well's, which stays in a register.
    No piece of these rules is wider than `width`, or has more than so many `rows`.
    """
    support: Index = land(tops, move, width)
    well.height = height[0] = max(height[0], support + move.height)
    full_row: Row = well.rows[0]
    landed: RowPointer = well.rows + support + 1
    add_cells(landed, move, rows)
    if _any_full(landed, rows, full_row):
        _clear_full_rows(well, support, rows)
        height[0] = well.height
        return not well.outgrown()
    return height[0] < well.ceiling


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _any_full(rows: RowPointer, height: cython.int, full_row: Row) -> cython.bint:
    y: cython.int
    for y in range(height):  # noqa: SIM110  # A generator would be a Python object.
        if rows[y] == full_row:
            return True
    return False


@cython.cfunc
@cython.exceptval(check=False)
def _clear_full_rows(well: FlatWell, support: Index, height: cython.int) -> cython.void:
    """Clear from the top down, so that no row moves before it has been looked at."""
    y: Index
    for y in range(support + height, support, -1):
        if well.rows[y] == well.rows[0]:
            _clear(well, y)


@cython.cfunc
@cython.exceptval(check=False)
def _clear(well: FlatWell, cleared: Index) -> cython.void:
    """Remove a full row, move the rows above it down, and find the columns' new tops."""
    rows: RowPointer = well.rows
    width: cython.int = well.table.width
    uncovered: Row = rows[0]  # These will be the columns that had no cell above the cleared row.
    x: cython.int
    y: Index
    for y in range(cleared, well.height + 1):
        rows[y] = rows[y + 1]
        uncovered &= ~rows[y]
    for x in range(width):
        well.tops[x] -= 1
    # Where the row below has a cell, that is the new top already. The other columns are searched.
    # The row under the cleared one is no lower than the lowest top was, so it is read directly.
    lowest_read: Index = _find_tops(well, uncovered & ~rows[cleared - 1], cleared)
    lowest_read = min(lowest_read, cleared - 1)
    well.deepest = min(well.deepest, lowest_read)
    well.debt = max(0, well.debt + well.height - lowest_read - FAIR_WORK)
    well.highest_at_clear = max(well.highest_at_clear, well.height)
    well.height -= 1
    well.cleared += 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _find_tops(well: FlatWell, columns: Row, y: Index) -> Index:
    """Set these columns' tops from the rows below y, and return the lowest row looked at."""
    while columns:
        y -= 1
        found: Row = columns & well.row(y)
        columns ^= found
        while found:
            well.tops[lowest_bit_index(found)] = y
            found &= found - 1
    return y
