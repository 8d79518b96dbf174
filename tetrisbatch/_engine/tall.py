"""The well for stacks of any height, in which a move costs at most a logarithm.

Rows never move. A cleared row becomes 0 where it stands, and the height counts the live ones.
Level 0 of the pages holds the rows, row 0 being the floor. An entry of each higher level
summarises a group of entries below it, with the columns known to be *absent* from them all, so
a search skips whole runs of cleared rows, or the length of a deep well.

Summaries are written only by the searches that pass them. Zero means that nothing is known, which
is always true, so a stack that only grows never pays for them.
"""

import cython
from cython.cimports.tetrisbatch._engine.flat import FlatWell
from cython.cimports.tetrisbatch._engine.pages import LEVELS, Pages, entry
from cython.cimports.tetrisbatch._engine.table import Index, MovePointer, Row, RowPointer
from cython.cimports.tetrisbatch._engine.tall import GROUP, GROUP_BITS


class TallWell:
    def __init__(self, flat: FlatWell, pages: Pages) -> None:
        """Take over the game that a flat well holds."""
        self.pages = pages
        self.full_row = flat.table.full_row
        self.height = self.last_row = flat.height
        self.cleared = flat.cleared
        index: Index
        for index in range(flat.height + 1):
            entry(pages, 0, index)[0] = flat.rows[index]
        for index in range(flat.table.width):
            self.tops[index] = flat.tops[index]

    def top_rows(self, count: int) -> list[int]:
        rows = []
        index: Index = self.last_row
        for _ in range(min(count, self.height)):
            rows.append(entry(self.pages, 0, index)[0])
            index = _below(self, index, self.full_row)
        return rows

    def drop(self, move: MovePointer) -> cython.int:
        x: cython.int
        y: cython.int
        places: cython.pointer[Index] = self.places  # where each row of the piece goes
        filled: cython.int = 0  # a bit for each of them that is now full
        index: Index = _support(self, move)
        for y in range(move.height):
            if index == self.last_row:
                index = self.last_row = index + 1
                self.height += 1
            else:
                index = _above(self, index)
            places[y] = index
            filled |= (_add_cells(self, index, move.rows[y]) == self.full_row) << y
        for x in range(move.width):
            self.tops[move.column + x] = places[move.tops[x] - 1]
        if filled:
            for y in range(move.height):
                if filled >> y & 1:
                    _clear(self, places[y])
        return 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _support(well: TallWell, move: MovePointer) -> Index:
    """The live row that the piece comes to rest on."""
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
    level: cython.int
    if index <= well.last_summarised:
        for level in range(1, LEVELS):
            absent: RowPointer = entry(well.pages, level, index >> GROUP_BITS * level)
            if not absent[0] & cells:
                break  # a summary never claims more than those below it
            absent[0] &= ~cells
    row: RowPointer = entry(well.pages, 0, index)
    row[0] |= cells
    return row[0]


@cython.cfunc
@cython.exceptval(-1)
def _clear(well: TallWell, index: Index) -> cython.int:
    entry(well.pages, 0, index)[0] = 0
    well.height -= 1
    well.cleared += 1
    width: cython.int = 0
    uncovered: Row = 0  # the columns whose top cell has gone, until the next is found
    remaining: Row = well.full_row
    while remaining:
        uncovered |= cython.cast(Row, well.tops[width] == index) << width
        remaining >>= 1
        width += 1
    if index == well.last_row:
        well.last_row = _below(well, index, well.full_row)
    x: cython.int
    while uncovered:
        index = _below(well, index, uncovered)
        found: Row = uncovered & entry(well.pages, 0, index)[0]
        uncovered ^= found
        for x in range(width):
            well.tops[x] = index if found >> x & 1 else well.tops[x]
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _below(well: TallWell, index: Index, columns: Row) -> Index:
    """The nearest lower row with a cell in one of the columns. The floor has them all."""
    if entry(well.pages, 0, index - 1)[0] & columns:
        return index - 1
    return _search(well, index - 1, columns, -1)


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _above(well: TallWell, index: Index) -> Index:
    """The next live row. There must be one."""
    if entry(well.pages, 0, index + 1)[0]:
        return index + 1
    return _search(well, index + 1, well.full_row, 1)


@cython.cfunc
@cython.exceptval(-1)
def _search(well: TallWell, index: Index, columns: Row, step: Index) -> Index:
    """From `index` on, going by `step`, find a row with a cell in one of the columns."""
    first: Index = 0 if step > 0 else GROUP - 1  # the place at which a group is entered
    level: cython.int = 0
    while True:
        group: RowPointer = entry(well.pages, level, index & -GROUP)
        invert: Row = well.full_row if level else 0  # turns what is absent into what may be there
        place: Index = index & (GROUP - 1)
        while 0 <= place < GROUP and not (group[place] ^ invert) & columns:
            place += step
        if 0 <= place < GROUP:
            index = index & -GROUP | place
            if level == 0:
                return index
            level -= 1
            index = index << GROUP_BITS | first
        else:
            present: Row = 0
            for place in range(GROUP):
                present |= group[place] ^ invert
            level += 1
            index >>= GROUP_BITS
            entry(well.pages, level, index)[0] = present ^ well.full_row
            well.last_summarised = max(well.last_summarised, (index + 1) << GROUP_BITS * level)
            if present & columns:  # behind the search's start, so it must not look here again
                index += step
