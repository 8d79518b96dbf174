# cython: auto_pickle=False, binding=False, cdivision=True
"""An easier question: would so many pieces fit, if the plentiful kinds never ran out?

If not, the real pieces do not fit either. The answer does not depend on how many of each plentiful
kind remain, so one search serves all the stocks that reach the same free cells.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.tetrisbatch.fillit._capacity import NO, OUT_OF_STEPS, YES
from cython.cimports.tetrisbatch.fillit._cells import Cells, count_cells, lowest_bit, only, without
from cython.cimports.tetrisbatch.fillit._memo import EntryPointer, Memo
from cython.cimports.tetrisbatch.fillit._stock import (
    KINDS,
    MOST_MOVES,
    KindPointer,
    Kinds,
    Move,
    Stock,
)

SCARCE = cython.declare(cython.int, 3)  # the commonest kind has at least so many times its pieces


class Budget:
    """The steps left to an attempt."""

    def spend(self) -> cython.int:
        """Take a step, and tell whether it was affordable. This is where Ctrl-C is noticed."""
        self.steps -= 1
        if self.steps & 0xFFF == 0:
            PyErr_CheckSignals()
        return self.steps > 0


class Capacity:
    def __init__(self, stock: Stock, budget: Budget) -> None:
        self.stock = stock
        self.budget = budget
        self.memo = Memo()

    def prepare(self, scan: cython.int) -> cython.void:
        """Choose the plentiful kinds. An endless supply of a scarce one would help too much."""
        self.scan = scan
        self.plentiful = 0
        most: cython.int = 0
        n: cython.int
        for n in range(KINDS):
            most = max(most, self.stock.kinds[n].count)
        for n in range(KINDS):
            if self.stock.kinds[n].count * SCARCE > most:
                self.plentiful |= 1 << n

    def ask(self, free: Cells) -> cython.int:
        """NO if the stock cannot fit on the free cells, and YES if it may."""
        endless: Kinds = self.plentiful & self.stock.remaining
        if not endless & (endless - 1):  # with fewer than two, the question is no easier
            return YES
        # The key is the endless kinds, above the code of the rest of the stock.
        key: uint64_t = (cython.cast(uint64_t, endless) << 32) + self.stock.code
        while endless:
            kind: KindPointer = self.stock.kinds + lowest_bit(endless)
            endless &= endless - 1
            key -= kind.count * kind.unit
        return self._holds(self.stock.pieces, key, free, free)

    def _holds(
        self, pieces: cython.int, key: uint64_t, free: Cells, uncovered: Cells
    ) -> cython.int:
        """`uncovered` is the free cells and the gaps that this search has left."""
        if pieces == 0:
            return YES
        if not self.budget.spend():
            return OUT_OF_STEPS
        free = self.stock.coverable(free)
        spare: cython.int = count_cells(free) - 4 * pieces
        if spare < 0:  # each piece needs four cells that some piece can reach
            return NO
        known: EntryPointer = self.memo.find(free, key)
        if pieces >= known.too_many:
            return NO
        if pieces <= known.fit:
            return YES

        cell: cython.int = self.stock.first_cell(free, self.scan)
        moves = cython.declare(Move[MOST_MOVES])
        answer: cython.int = NO
        n: cython.int
        for n in range(self.stock.list_moves(cell, free, without(uncovered, free), moves)):
            cells: Cells = self.stock.cells_of(moves[n])
            kind: cython.int = moves[n].kind
            used: cython.int = 0 if self.plentiful >> kind & 1 else 1
            rest: uint64_t = key - used * self.stock.kinds[kind].unit
            self.stock.add(kind, -used)
            answer = self._holds(pieces - 1, rest, without(free, cells), without(uncovered, cells))
            self.stock.add(kind, used)
            if answer != NO:
                break
        if answer == NO and spare:
            answer = self._holds(pieces, key, without(free, only(cell)), uncovered)
        if answer != OUT_OF_STEPS:
            self.memo.record(free, key, pieces, answer == YES)
        return answer
