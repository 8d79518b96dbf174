# cython: cdivision=True
"""A flat well that lets the guide skip moves, and fills in their cells only when they are needed.

Most rows of a tall stack are never looked at again. So a skipped move only goes into a *backlog*.
If a clear digs down to its rows after all, the latest moves of the backlog are dropped again.
"""

import cython
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcpy
from cython.cimports.tetrisbatch._engine.flat import FlatWell, add_cells, land
from cython.cimports.tetrisbatch._engine.lanes.batch import WIDTH
from cython.cimports.tetrisbatch._engine.lanes.lazy_well import Skip
from cython.cimports.tetrisbatch._engine.table import LAST, Index, MovePointer, Row, Text


class LazyWell(FlatWell):
    def __dealloc__(self) -> None:
        free(self.backlog)

    def skip(self, codes: Text, count: Index, tops: cython.pointer[Index]) -> cython.int:
        """Take the tops that these moves lead to. The moves must clear no row.

        They are moves of a table that `is_like_standard`, in a multiple of 8 so that each `Skip`
        is aligned. Before the next drop, the rows must be filled from the lowest top up, unless
        no further row of the game can clear.
        """
        size: Index = self.backlog_size + count + cython.sizeof(Skip)
        if size > self.backlog_room:
            backlog = cython.cast(cython.p_uchar, realloc(self.backlog, 2 * size))
            if not backlog:
                raise MemoryError
            self.backlog, self.backlog_room = backlog, 2 * size
        memcpy(self.backlog + self.backlog_size, codes, count)
        self.backlog_size = size
        skip: cython.pointer[Skip] = _latest_skip(self)
        memcpy(skip.tops, self.tops, cython.sizeof(skip.tops))
        skip.count, skip.unfilled = count, self.unfilled

        x: cython.int
        for x in range(WIDTH):
            self.tops[x] = tops[x]
            self.height = max(self.height, tops[x])
        self.unfilled = self.height
        return 0

    def fill_from(self, lowest: Index) -> cython.void:
        """Fill in every row from this one up."""
        by_number: cython.pointer[MovePointer] = self.table.by_number
        at: Index
        while self.backlog_size > 0 and self.unfilled >= lowest:
            skip: cython.pointer[Skip] = _latest_skip(self)
            self.backlog_size -= skip.count + cython.sizeof(Skip)
            self.unfilled = skip.unfilled
            codes: Text = self.backlog + self.backlog_size
            upcoming: MovePointer = by_number[codes[0] % LAST]
            column: Index = upcoming.column
            for at in range(skip.count):
                move: MovePointer = upcoming
                tops: cython.pointer[Index] = skip.tops + column
                # The next move is fetched early, for the same reason as in flat.py.
                upcoming = by_number[codes[min(at + 1, skip.count - 1)] % LAST]
                column = upcoming.column
                support: Index = land(tops, move, 4)
                add_cells(self.rows + support + 1, move, 3)

    def row(self, y: Index) -> Row:
        if y <= self.unfilled:
            self.fill_from(y)
        return self.rows[y]

    def empty(self) -> cython.void:
        self.backlog_size = self.unfilled = 0
        FlatWell.empty(self)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _latest_skip(well: LazyWell) -> cython.pointer[Skip]:
    return cython.cast(cython.pointer[Skip], well.backlog + well.backlog_size) - 1
