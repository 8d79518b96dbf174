# cython: cdivision=True
"""Collects the games that a kernel gave up on, and plays them together in the deep window.

One random game in 25 clears a row, which `skyline` cannot follow. Playing those one by one would
take longer than all the others took together.
"""

import cython
from cython.cimports.libc.stdlib import free
from cython.cimports.tetrisbatch._engine.flat import FlatWell
from cython.cimports.tetrisbatch._engine.lanes.batch import LARGEST_BLOCK, Batch
from cython.cimports.tetrisbatch._engine.lanes.kernel import Kernel
from cython.cimports.tetrisbatch._engine.reader import Reader
from cython.cimports.tetrisbatch._engine.records import Records, copy_record
from cython.cimports.tetrisbatch._engine.table import Index, MoveTable, Text, zeros


class Retries:
    """Holds one block's games, and the dispatcher empties its batch before each block.

    It has a reader of its own, as the dispatcher's may be in the middle of a game.
    """

    def __init__(self, table: MoveTable, kernel: Kernel) -> None:
        self.kernel = kernel
        self.batch = Batch()
        self.reader = Reader(FlatWell(table))
        self.rows = cython.cast(cython.p_int, zeros(LARGEST_BLOCK * cython.sizeof(cython.int)))

    def __dealloc__(self) -> None:
        free(self.rows)

    def add(self, codes: Text, count: Index, records: Records) -> cython.void:
        """Take a whole game, and keep the next row of the records free for it."""
        self.rows[self.batch.lines] = records.count
        records.count += 1
        self.batch.add_line(codes, count)

    def play(self, records: Records, needs_peak: cython.bint) -> cython.double:
        """Fill in the rows of the games taken, and return what that cost, in the reader's moves."""
        batch: Batch = self.batch
        if batch.lines == 0:
            return 0
        batch.cut(self.kernel.layout)
        with cython.nogil:
            self.kernel.play(batch)
        cost: cython.double = self.kernel.least_cost * batch.count

        self.reader.reset()  # An error or Ctrl-C may have left it in the middle of a game.
        results: Records = self.reader.records
        results.count = 0
        results.reserve(batch.lines)
        start: Index = 0
        lane: Index
        for lane in range(self.kernel.layout.lanes):
            stop: Index = batch.slices[lane + 1] - batch.codes
            while start < stop:
                start = batch.record_games(lane, start, results, needs_peak)
                if start < stop:  # The lane gave up on this game too, or had only a part of it.
                    line_end: Index = batch.next_line_end[0]
                    moves: Index = batch.count_moves(start, line_end)
                    self.reader.play_codes(batch.codes + start, moves)
                    self.reader.end_game()
                    batch.next_line_end += 1
                    start = line_end
                    cost += moves

        game: Index
        for game in range(batch.lines):
            copy_record(results, game, records, self.rows[game])
        return cost
