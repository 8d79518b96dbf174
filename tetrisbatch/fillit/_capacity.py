# cython: auto_pickle=False, binding=False, cdivision=True
"""An easier question: would so many pieces fit, if each could be of whichever kind suits best?

If not, the real pieces do not fit either. The answer does not depend on how many of each kind
remain, so one search serves every stock that reaches the same free cells.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.tetrisbatch.fillit._capacity import NO, OUT_OF_STEPS, YES
from cython.cimports.tetrisbatch.fillit._cells import Cells, count_cells, only, without
from cython.cimports.tetrisbatch.fillit._memo import EntryPointer, Memo
from cython.cimports.tetrisbatch.fillit._stock import KINDS, MOST_MOVES, Kinds, Move, Stock

LEAST_OF_EVEN_SHARE = cython.declare(cython.double, 0.6)


class Budget:
    """The steps left to an attempt."""

    def spend(self) -> cython.int:
        """Take a step, and tell whether it was affordable. This is where Ctrl-C is noticed."""
        self.steps -= 1
        if self.steps & 0xFFF == 0:
            PyErr_CheckSignals()
        return self.steps > 0


class Capacity:
    """Draws on the kinds that remain in the stock, and takes cells in the order of `scan`."""

    def __init__(self, stock: Stock, budget: Budget) -> None:
        self.stock = stock
        self.budget = budget
        self.memo = Memo()

    def is_telling(self) -> cython.bint:
        """Is the question worth asking? An endless supply of a scarce kind helps too much."""
        kinds: cython.int = 0
        fewest: cython.int = self.stock.pieces
        n: cython.int
        for n in range(KINDS):
            if self.stock.kinds[n].count:
                kinds += 1
                fewest = min(fewest, self.stock.kinds[n].count)
        return kinds > 1 and fewest * kinds >= LEAST_OF_EVEN_SHARE * self.stock.pieces

    def holds(self, pieces: cython.int, free: Cells, uncovered: Cells) -> cython.int:
        """`uncovered` is the free cells and the gaps that this search has left."""
        if pieces == 0:
            return YES
        if not self.budget.spend():
            return OUT_OF_STEPS
        kinds: Kinds = self.stock.remaining
        free = self.stock.coverable(free)
        spare: cython.int = count_cells(free) - 4 * pieces
        if spare < 0:  # each piece needs four cells that some piece can reach
            return NO
        self.memo.expect(free, kinds)
        cell: cython.int = self.stock.first_cell(free, self.scan)
        moves = cython.declare(Move[MOST_MOVES])
        gaps: Cells = without(uncovered, free)
        count: cython.int = self.stock.list_moves(cell, free, gaps, moves)
        known: EntryPointer = self.memo.find(free, kinds)
        if pieces >= known.too_many:
            return NO
        if pieces <= known.fit:
            return YES

        answer: cython.int = NO
        n: cython.int
        for n in range(count):
            cells: Cells = self.stock.cells_of(moves[n])
            answer = self.holds(pieces - 1, without(free, cells), without(uncovered, cells))
            if answer != NO:
                break
        if answer == NO and spare:
            answer = self.holds(pieces, without(free, only(cell)), uncovered)
        if answer != OUT_OF_STEPS:
            self.memo.record(free, kinds, pieces, answer == YES)
        return answer
