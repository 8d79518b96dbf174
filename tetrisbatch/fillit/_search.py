# cython: binding=False, infer_types=True
"""Answers a question by sweeping the square: down each column, from left to right.

Each *step* takes the first free cell, and tries the placements that begin on it. Every rule here
discards only moves after which nothing fits, so none can change an answer.
"""

from collections.abc import Callable

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.tetrisbatch.fillit._bound import Bound
from cython.cimports.tetrisbatch.fillit._cells import (
    SPAN,
    Frontier,
    Window,
    advanced,
    first_cell,
    window_at,
)
from cython.cimports.tetrisbatch.fillit._memo import Memo
from cython.cimports.tetrisbatch.fillit._position import GAP, KINDS, SCOUT
from cython.cimports.tetrisbatch.fillit._question import PlacementPointer, Question
from cython.cimports.tetrisbatch.fillit._search import (
    NO,
    OUT_OF_STEPS,
    STEPS_PER_HEARTBEAT,
    YES,
    Move,
    MovePointer,
)

# A dead end that took fewer steps than this would only crowd the memo.
WORTH_REMEMBERING = cython.declare(cython.int, 3)
# With this weight, one wasted cell matters more to a move's rank than any number of pieces does.
MORE_THAN_ANY_COUNT = cython.declare(cython.int, 32)


class Search:
    """One question's search. It calls `heartbeat` every few milliseconds."""

    def __init__(self, question: Question, heartbeat: Callable[[], None]) -> None:
        self.question = question
        self.heartbeat = heartbeat
        self.dead_ends = Memo()
        self.packing = set()
        self.counts = question.counts
        self.gaps_x, self.gaps_y = question.gaps_x, question.gaps_y
        # A stock's code has a digit for each kind: how many of its pieces are used. It needs none
        # for the gaps, as their number follows from the frontier and the pieces. With 26 pieces in
        # 20 kinds there are at most 3^6 * 2^14 codes, so a code has at most 24 bits.
        unit: cython.uint = 1
        for kind in range(GAP):
            self.units[kind] = unit
            unit *= self.counts[kind] + 1

    def attempt(self, steps: float, bound: Bound | None = None) -> bool | None:
        """Say whether the rest fits, or return None if the steps run out.

        After True, `packing` has each piece's kind and place. After None, a further attempt starts
        again, but knows the dead ends that this one found.
        """
        if self.question.is_hopeless:
            return False
        self.bound = bound
        self.step_limit = self.steps + steps
        start: Frontier = Frontier(0, window_at(cython.address(self.question.free), 0))
        answer: cython.int = self._explore(start, 0)
        self.bound = None  # Its memory is then free for the next one.
        return None if answer == OUT_OF_STEPS else answer == YES

    def _explore(self, frontier: Frontier, stock_code: cython.uint) -> cython.int:
        """Say whether the stock fits from this frontier on: YES, NO or OUT_OF_STEPS."""
        frontier = advanced(frontier, cython.address(self.question.free))
        if not frontier.window:
            return YES
        moves = cython.declare(Move[KINDS])
        count: cython.int = self._list_moves(frontier, moves)
        if count == 0 or self.dead_ends.find(frontier, stock_code):
            return NO
        if self.steps >= self.step_limit:
            return OUT_OF_STEPS
        began: cython.longlong = self.steps
        self.steps += 1
        if self.steps % STEPS_PER_HEARTBEAT == 0:
            PyErr_CheckSignals()  # This lets Ctrl-C end a search.
            self.heartbeat()

        if self.bound is None:
            count = self._rank_by_waste(frontier, moves, count)
        else:
            count = self._rank_by_bound(self.bound, frontier, moves, count)

        for n in range(count):
            placement: PlacementPointer = moves[n].placement
            after: Frontier = Frontier(frontier.x, frontier.window ^ placement.cells)
            self._add_to_stock(placement, -1)
            answer: cython.int = self._explore(after, stock_code + self.units[placement.kind])
            self._add_to_stock(placement, 1)
            if answer == YES:
                self._add_to_packing(placement)
            if answer != NO:
                return answer
        if self.steps - began >= WORTH_REMEMBERING:
            self.dead_ends.add(frontier, stock_code, 0)
        return NO

    def _list_moves(self, frontier: Frontier, moves: MovePointer) -> cython.int:
        """List the placements that begin on the first free cell and are possible. Count them."""
        cell: cython.int = first_cell(frontier)
        count: cython.int = 0
        for n in range(self.question.starts[cell], self.question.starts[cell + 1]):
            placement: PlacementPointer = self.question.placements + n
            is_in_stock: cython.bint = self.counts[placement.kind] > 0
            fits: cython.bint = placement.cells & ~frontier.window == 0
            # Each is written, and kept by being counted, as the CPU could not predict an `if`.
            moves[count].placement = placement
            count += is_in_stock & fits
        # A cell's gap is its last placement. The last gap of all must complete the gaps' sums.
        if self.counts[GAP] == 1:
            gap: PlacementPointer = moves[count - 1].placement
            if (self.gaps_x - gap.x) % 4 or (self.gaps_y - gap.y) % 4:
                count -= 1
        return count

    def _rank_by_bound(
        self, bound: Bound, frontier: Frontier, moves: MovePointer, count: cython.int
    ) -> cython.int:
        """Keep the moves that stay within the budget, with the most to spare first. Count them."""
        budget: cython.double = bound.budget(self.counts)
        kept: cython.int = 0
        for n in range(count):
            placement: PlacementPointer = moves[n].placement
            after: Frontier = Frontier(frontier.x, frontier.window ^ placement.cells)
            cost: cython.double = bound.prices[placement.kind] + bound.least_cost(after)
            # A strip with no tiling and one whose table is full sum to NaN, which keeps the move.
            if cost > budget:
                continue
            _insert(moves, kept, Move(placement, budget - cost))
            kept += 1
        return kept

    def _rank_by_waste(
        self, frontier: Frontier, moves: MovePointer, count: cython.int
    ) -> cython.int:
        """Keep the moves that waste no more cells than there are gaps, the best first. Count them.

        A cell is wasted if it is a gap, or is walled in and must become one. The best move wastes
        least, and then uses the commonest kind, as a varied stock fits more easily.
        """
        beyond: Window = self.question.free.columns[frontier.x + 4]
        kept: cython.int = 0
        for n in range(count):
            placement: PlacementPointer = moves[n].placement
            waste: cython.int = _count_walled_in(frontier.window ^ placement.cells, beyond)
            left_in_stock: cython.int = self.counts[placement.kind]
            if placement.kind == GAP:
                waste += 1
                left_in_stock = 0
            if waste > self.counts[GAP]:
                continue
            _insert(moves, kept, Move(placement, left_in_stock - MORE_THAN_ANY_COUNT * waste))
            kept += 1
        return kept

    def _add_to_stock(self, placement: PlacementPointer, count: cython.int) -> cython.void:
        self.counts[placement.kind] += count
        if placement.kind == GAP:
            self.gaps_x += count * placement.x
            self.gaps_y += count * placement.y

    def _add_to_packing(self, placement: PlacementPointer) -> cython.int:
        if placement.kind != GAP:
            kind = self.question.position.scouted if placement.kind == SCOUT else placement.kind
            self.packing.add((kind, (placement.x, placement.y)))
        return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _count_walled_in(free: Window, beyond: Window) -> cython.int:
    """Count the free cells that lie alone or in pairs. `beyond` is the column after the window."""
    goes_on: Window = beyond << 3 * SPAN  # These cells may have any amount of room on their right.
    up: Window = free << 1
    down: Window = free >> 1
    left: Window = free << SPAN
    right: Window = free >> SPAN
    has_two_neighbours: Window = (up & down) | (left & right) | ((up | down) & (left | right))
    roomy: Window = free & (has_two_neighbours | goes_on)
    walled_in: Window = free & ~(roomy | roomy << 1 | roomy >> 1 | roomy << SPAN | roomy >> SPAN)
    count: cython.int = 0
    while walled_in:  # There are seldom any, so this is quicker than `count_bits`.
        walled_in &= walled_in - 1
        count += 1
    return count


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _insert(moves: MovePointer, count: cython.int, new: Move) -> cython.void:
    """Add a move to the first `count`, which are in order of promise."""
    while count and moves[count - 1].promise < new.promise:
        moves[count] = moves[count - 1]
        count -= 1
    moves[count] = new
