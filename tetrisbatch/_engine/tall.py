"""Plays a game of any height, in which a move costs at most a logarithm of that height.

Rows never move. A cleared row becomes 0 where it stands, and the height counts the live ones.
Level 0 of the pages holds the rows, row 0 being the floor. An entry of each higher level
summarises a group of entries below it, with the columns known to be *absent* from them all, so
a search skips whole runs of cleared rows, or the length of a deep shaft.

For example, let column 9 be empty from row 8 to row 199, and let a search go down it from there:

    level 0    rows 199 to 192 are read one by one, and have no cell in it
    level 1    entries 23 to 16 each say so for 8 rows, down to row 128
    level 2    entry 1 says so for 64 rows, but entry 0 does not, so the search goes back down
    level 1    entries 7 to 1 say so, and entry 0 does not
    level 0    row 7 has the cell

Summaries are written only by the searches that pass them. Zero means that nothing is known, which
is always true, so a stack that only grows never pays for them.

`_drop_anywhere` can play every move, so read it first. `_drop_near_top` is only a shortcut.
"""

import cython
from cython.cimports.tetrisbatch._engine.flat import FlatWell
from cython.cimports.tetrisbatch._engine.pages import LEVELS, Pages, entry
from cython.cimports.tetrisbatch._engine.table import (
    NO_ROW,
    Index,
    MovePointer,
    Row,
    RowPointer,
    Text,
    number_of,
)
from cython.cimports.tetrisbatch._engine.tall import GROUP, GROUP_BITS


class TallWell(Pages):
    def __init__(self, flat: FlatWell, page_bits: int, resident_limit: int) -> None:
        """Take over the game that a flat well holds."""
        super().__init__(flat.table.width, page_bits, resident_limit)
        self.table = flat.table
        self.full_row = flat.table.full_row
        self.height = self.last_row = flat.height
        self.cleared = flat.cleared
        self.highest_at_clear = flat.highest_at_clear
        self.dead.low = self.dead.high = NO_ROW
        index: Index
        for index in range(flat.height + 1):
            entry(self, 0, index)[0] = flat.row(index)
        for index in range(flat.table.width):
            self.tops[index] = flat.tops[index]

    def peak(self) -> Index:
        """Return the greatest height so far, as a flat well does."""
        return max(self.height, self.highest_at_clear)

    def top_rows(self, count: int) -> list[int]:
        """Return up to `count` live rows, highest first."""
        self.near.high = 0  # The page of `near_rows` may be evicted.
        rows = []
        index: Index = self.last_row
        for _ in range(min(count, self.height)):
            rows.append(entry(self, 0, index)[0])
            index = _below(self, index, self.full_row)
        return rows

    def play_codes(self, codes: Text, count: Index) -> cython.int:
        """Play one move or more."""
        by_number: cython.pointer[MovePointer] = self.table.by_number
        upcoming: MovePointer = by_number[number_of(codes)]
        at: Index
        for at in range(count):
            move: MovePointer = upcoming
            # The next move is fetched early, for the same reason as in flat.py.
            upcoming = by_number[number_of(codes + min(at + 1, count - 1))]
            tops: cython.pointer[Index] = self.tops + move.column
            support: Index = _plain_support(tops, move)
            if self.near.low < support < self.near.high:
                _drop_near_top(self, tops, move, support)
                continue
            _drop_anywhere(self, move)
            if self.table.has_small_pieces:
                # The shortcut is opened for the top page, less the three rows that a piece needs.
                page_start: Index = self.last_row >> self.page_bits << self.page_bits
                self.near.low = max(page_start, self.plain_from)
                self.near.high = page_start + (1 << self.page_bits) - 3
                self.near_rows = entry(self, 0, page_start) - page_start
        return 0


@cython.cfunc
@cython.exceptval(-1)
def _drop_anywhere(well: TallWell, move: MovePointer) -> cython.int:
    """Play any move, stepping over the cleared rows that lie among the piece's."""
    x: Index
    y: Index
    filled: cython.int = 0  # It has a bit for each of the piece's rows that is now full.
    index: Index = _support(well, move)
    for y in range(move.height):
        if index == well.last_row:
            index = well.last_row = index + 1
            well.height += 1
        else:
            index = _above(well, index)
        well.places[y] = index
        row: Row = _add_cells(well, index, move.rows[y])
        filled |= (row == well.full_row) << y
    for x in range(move.width):
        well.holes[move.column + x].low = well.tops[move.column + x]
        well.holes[move.column + x].high = well.places[move.bottoms[x]]
        well.tops[move.column + x] = well.places[move.tops[x] - 1]
    if filled:
        for y in reversed(range(move.height)):
            if filled >> y & 1:
                _clear(well, well.places[y])
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _plain_support(tops: cython.pointer[Index], move: MovePointer) -> Index:
    """Return the row that a small piece comes to rest on, if no cleared row is near."""
    support: Index = 0
    x: cython.int
    for x in range(4):
        support = max(support, tops[x] - move.bottoms[x])
    return support


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _drop_near_top(
    well: TallWell, tops: cython.pointer[Index], move: MovePointer, support: Index
) -> cython.int:
    """Drop as a flat well does, in the top page and above every cleared or summarised row."""
    x: cython.int
    y: cython.int
    for x in range(4):
        tops[x] = max(tops[x], support + move.tops[x])
    growth: Index = max(0, support + move.height - well.last_row)
    well.last_row += growth
    well.height += growth
    rows: RowPointer = well.near_rows + support + 1
    filled: cython.int = 0
    for y in range(3):
        rows[y] |= move.rows[y]
        filled |= (rows[y] == well.full_row) << y
    if filled:
        for y in reversed(range(3)):
            if filled >> y & 1:
                _clear(well, support + 1 + y)
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _support(well: TallWell, move: MovePointer) -> Index:
    """Return the live row that the piece comes to rest on."""
    support: Index = 0
    x: cython.int
    for x in range(move.width):
        index: Index = well.tops[move.column + x]
        steps: Index = move.bottoms[x]
        while steps and index > support:
            index = _below(well, index, well.full_row)
            steps -= 1
        support = max(support, index)
    return support


@cython.cfunc
@cython.inline
@cython.exceptval(0)
def _add_cells(well: TallWell, index: Index, cells: Row) -> Row:
    """Add cells to a row, take them out of what its summaries call absent, and return the row."""
    level: cython.int
    if index < well.plain_from:
        for level in range(1, LEVELS):
            absent: RowPointer = entry(well, level, index >> GROUP_BITS * level)
            if not absent[0] & cells:
                break  # A summary never claims more than those below it.
            absent[0] &= ~cells
    row: RowPointer = entry(well, 0, index)
    row[0] |= cells
    return row[0]


@cython.cfunc
@cython.exceptval(-1)
def _clear(well: TallWell, index: Index) -> cython.int:
    """Clear a full row where it stands, and lower the tops of the columns that ended in it."""
    entry(well, 0, index)[0] = 0
    well.highest_at_clear = max(well.highest_at_clear, well.height)
    well.height -= 1
    well.cleared += 1
    well.near.high = 0  # This closes the shortcut, until `play_codes` has worked it out anew.
    well.plain_from = max(well.plain_from, index + 1)
    if index == well.last_row:
        well.last_row = _below(well, index, well.full_row)
        if well.dead.high > well.last_row:  # Those rows will be used again.
            well.dead.low = well.dead.high = NO_ROW
    x: cython.int
    for x in range(well.table.width):
        if well.tops[x] == index:
            # If the column is known to be empty just under this row, the search starts below that.
            start: Index = well.holes[x].low + 1 if well.holes[x].high == index else index
            well.tops[x] = _below(well, start, cython.cast(Row, 1) << x)
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _below(well: TallWell, index: Index, columns: Row) -> Index:
    """Return the nearest lower row with a cell in one of the columns. The floor has them all."""
    if entry(well, 0, index - 1)[0] & columns:
        return index - 1
    return _search(well, index - 1, columns, -1)


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _above(well: TallWell, index: Index) -> Index:
    """Return the next live row above this one. There must be one."""
    if entry(well, 0, index + 1)[0]:
        return index + 1
    start: Index = well.dead.high if well.dead.low == index else index + 1
    well.dead.low, well.dead.high = index, _search(well, start, well.full_row, 1)
    return well.dead.high


@cython.cfunc
@cython.exceptval(-1)
def _search(well: TallWell, index: Index, columns: Row, step: Index) -> Index:
    """Return the first row with a cell in one of the columns, from `index` on, going by `step`."""
    first: Index = 0 if step > 0 else GROUP - 1  # A group is entered at this place.
    level: cython.int = 0
    while True:
        group: RowPointer = entry(well, level, index & -GROUP)
        invert: Row = well.full_row if level else 0  # It turns "absent" into "may be there".
        place: Index = index & (GROUP - 1)
        while 0 <= place < GROUP and not (group[place] ^ invert) & columns:
            place += step
        if 0 <= place < GROUP:  # This entry has the cell, or may have: go down a level into it.
            index = index & -GROUP | place
            if level == 0:
                return index
            level -= 1
            index = index << GROUP_BITS | first
        else:  # The rest of the group has none: write its summary, and go on a level higher.
            present: Row = 0
            for place in range(GROUP):
                present |= group[place] ^ invert
            level += 1
            index >>= GROUP_BITS
            entry(well, level, index)[0] = present ^ well.full_row
            well.plain_from = max(well.plain_from, (index + 1) << GROUP_BITS * level)
            if present & columns:  # That cell is behind the search's start, so skip this group.
                index += step
