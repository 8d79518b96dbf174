"""Plays an ordinary game on an array of row masks, with the top row of each column beside it.

A drop takes constant time. A clear moves every row above it, which is cheap only near the top,
so the well says when a game has outgrown it.

`put_off` and `catch_up` serve only lanes/guide.py, and `keep_top`, `rows_from` and `room_in_moves`
only segment.py. A first reading can start at `_drop`, and skip those.
"""

import cython
from cython.cimports.libc.stdlib import calloc, free, realloc
from cython.cimports.libc.string import memcpy, memmove, memset
from cython.cimports.tetrisbatch._engine.flat import Leap
from cython.cimports.tetrisbatch._engine.table import (
    NO_ROW,
    SIDE,
    Index,
    MovePointer,
    MoveTable,
    Row,
    RowPointer,
    Text,
    lowest_bit_index,
    number_of,
)

FAIR_WORK = cython.declare(Index, 48)  # A clear may touch so many rows without running up debt.
SPARE_ROWS = cython.declare(Index, 32)  # The last piece, and `empty`, may reach over the ceiling.


class FlatWell:
    """Row 0 is the floor, which is full, so every search downwards ends."""

    def __init__(self, table: MoveTable, ceiling: Index, most_debt: Index) -> None:
        self.table = table
        self.ceiling = ceiling
        self.most_debt = most_debt
        self.unfilled = NO_ROW
        self.small_pieces = table.widest_piece <= 4 and table.tallest_piece <= 3
        self.rows = cython.cast(RowPointer, calloc(ceiling + SPARE_ROWS, cython.sizeof(Row)))
        if not self.rows:
            raise MemoryError
        self.rows[0] = table.full_row

    def __dealloc__(self) -> None:
        free(self.rows)
        free(self.backlog)

    def play_codes(self, codes: Text, count: Index) -> Index:
        """Play one move or more until the game outgrows the well, and return how many."""
        side: cython.int = max(self.table.widest_piece, self.table.tallest_piece)
        # With constant sizes, the loops over a piece are unrolled.
        if self.small_pieces:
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

    def peak(self) -> Index:
        """Return the greatest height so far. Only a clear lowers the stack, so no drop notes it."""
        return max(self.height, self.highest_at_clear)

    def lowest_top(self) -> Index:
        lowest: Index = self.tops[0]
        x: cython.int
        for x in range(1, self.table.width):
            lowest = min(lowest, self.tops[x])
        return lowest

    def put_off(self, codes: Text, count: Index, tops: cython.pointer[Index]) -> cython.int:
        """Take the tops after these moves, which clear nothing, and leave their cells for later.

        Most rows are never looked at again. Before one is, `catch_up` must fill it in. The moves
        are `short_words` of small pieces, in a multiple of 8 so that each `Leap` is aligned.
        """
        size: Index = self.backlog_size + count + cython.sizeof(Leap)
        if size > self.backlog_room:
            backlog = cython.cast(cython.p_uchar, realloc(self.backlog, 2 * size))
            if not backlog:
                raise MemoryError
            self.backlog, self.backlog_room = backlog, 2 * size
        memcpy(self.backlog + self.backlog_size, codes, count)
        self.backlog_size = size
        leap: cython.pointer[Leap] = _last_leap(self)
        memcpy(leap.tops, self.tops, cython.sizeof(leap.tops))
        leap.count, leap.unfilled = count, self.unfilled
        x: cython.int
        for x in range(self.table.width):
            self.tops[x] = tops[x]
            self.height = max(self.height, tops[x])
        self.unfilled = self.height
        return 0

    def catch_up(self, lowest: Index) -> cython.void:
        """Fill in every row from this one up."""
        by_number: cython.pointer[MovePointer] = self.table.by_number
        rows: RowPointer = self.rows
        at: Index
        while self.unfilled >= lowest:
            leap: cython.pointer[Leap] = _last_leap(self)
            self.backlog_size -= leap.count + cython.sizeof(Leap)
            self.unfilled = leap.unfilled
            codes: Text = self.backlog + self.backlog_size
            upcoming: MovePointer = by_number[codes[0] & 127]
            column: Index = upcoming.column
            for at in range(leap.count):
                move: MovePointer = upcoming
                tops: cython.pointer[Index] = leap.tops + column
                # The next move is fetched early, for the same reason as in `_play`.
                upcoming = by_number[codes[min(at + 1, leap.count - 1)] & 127]
                column = upcoming.column
                support: Index = _land(tops, move, 4)
                _fill(rows + support + 1, move, 3)

    def keep_top(self, count: Index) -> None:
        """Forget the peak, and all but the top rows, as if the floor were just below them."""
        forgotten: Index = max(0, self.height - count)
        self.catch_up(forgotten)
        self.backlog_size, self.unfilled = 0, NO_ROW
        self.height -= forgotten
        self.highest_at_clear = 0
        memmove(self.rows + 1, self.rows + 1 + forgotten, self.height * cython.sizeof(Row))
        memset(self.rows + 1 + self.height, 0, forgotten * cython.sizeof(Row))
        self.deepest = _find_tops(self, self.rows[0], self.height + 1)

    def rows_from(self, lowest: Index) -> bytes:
        """Return the bytes of the rows from this one up to the top of the stack."""
        self.catch_up(lowest)
        size: Index = (self.height + 1 - lowest) * cython.sizeof(Row)
        return cython.cast(cython.p_char, self.rows + lowest)[:size]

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
        self.height = self.debt = self.cleared = self.highest_at_clear = self.backlog_size = 0
        self.unfilled = NO_ROW


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _last_leap(well: FlatWell) -> cython.pointer[Leap]:
    return cython.cast(cython.pointer[Leap], well.backlog + well.backlog_size) - 1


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
    """
    support: Index = _land(tops, move, width)
    well.height = height[0] = max(height[0], support + move.height)
    full_row: Row = well.rows[0]
    landed: RowPointer = well.rows + support + 1
    _fill(landed, move, rows)
    if _any_full(landed, rows, full_row):
        _clear_full_rows(well, support, rows)
        height[0] = well.height
        return not well.outgrown()
    return height[0] < well.ceiling


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _land(tops: cython.pointer[Index], move: MovePointer, width: cython.int) -> Index:
    """Raise the tops under a piece, and return the row that it comes to rest on."""
    support: Index = max(tops[0] - move.bottoms[0], tops[1] - move.bottoms[1])
    x: cython.int
    for x in range(2, width, 2):  # Pairs shorten the chain that each move waits for.
        support = max(support, max(tops[x] - move.bottoms[x], tops[x + 1] - move.bottoms[x + 1]))
    tops[0] = support + move.tops[0]
    for x in range(1, width):
        tops[x] = max(tops[x], support + move.tops[x])
    return support


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fill(rows: RowPointer, move: MovePointer, height: cython.int) -> cython.void:
    """Add a piece's cells to the rows that it has landed in."""
    y: cython.int
    for y in range(height):
        rows[y] |= move.rows[y]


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
        if y <= well.unfilled:
            well.catch_up(y)
        found: Row = columns & well.rows[y]
        columns ^= found
        while found:
            well.tops[lowest_bit_index(found)] = y
            found &= found - 1
    return y
