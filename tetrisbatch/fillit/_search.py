# cython: auto_pickle=False, binding=False, cdivision=True
"""Does the rest still fit? Pick a free cell; cover it with some piece, or leave it as a gap.

Every rule here discards only states that have no packing, so none can change an answer.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.stdlib import free as release
from cython.cimports.libc.stdlib import malloc
from cython.cimports.tetrisbatch.fillit._cells import (
    NO_CELLS,
    Cells,
    any_cell,
    both,
    count_cells,
    either,
    lattice,
    lowest_cell,
    only,
    prefetch,
    rectangle,
    same,
    without,
    x_sum,
    y_sum,
)
from cython.cimports.tetrisbatch.fillit._memo import EntryPointer, Memo
from cython.cimports.tetrisbatch.fillit._search import NO, OUT_OF_STEPS, YES, State, StatePointer
from cython.cimports.tetrisbatch.fillit._stock import (
    BOTTOM,
    GAP,
    KINDS,
    LEFT,
    MOST_MOVES,
    RIGHT,
    SCOUT,
    KindPointer,
    Move,
    Stock,
)

# A move is listed at most once on the way down, since the cell that it decides is then not free.
MOST_STATES = cython.declare(cython.size_t, 1 + 256 * (KINDS + 1))
# A failure that took fewer steps than this would only crowd the memo.
WORTH_REMEMBERING = cython.declare(cython.int, 3)


class Search:
    """One square, on which pieces are put down one by one. Kinds are numbered as in `counts`."""

    def __init__(self, counts: dict[tuple[tuple[int, int], ...], int], side: int) -> None:
        self.shapes = list(counts)
        self.stock = Stock(counts, side)
        self.free = rectangle(side, side)
        self.dead_ends = Memo()
        self.steps = 0  # Each state that is surveyed counts as a step.
        self.states = cython.cast(StatePointer, malloc(MOST_STATES * cython.sizeof(State)))
        if not self.states:
            raise MemoryError

    def __dealloc__(self) -> None:
        release(self.states)

    def first_place(self, kind: cython.int, start: cython.int) -> int:
        """Return the first unrefuted place from `start` on where a piece fits. One must exist."""
        places: Cells = self.stock.places(kind, self.free)
        while lowest_cell(places) < start:
            places = without(places, only(lowest_cell(places)))
        return lowest_cell(places)

    def put(self, kind: cython.int, place: cython.int) -> None:
        self.free = without(self.free, self.stock.cells_of(Move(kind, place)))
        self.stock.add(kind, -1)

    def take_back(self, kind: cython.int, place: cython.int) -> None:
        self.free = either(self.free, self.stock.cells_of(Move(kind, place)))
        self.stock.add(kind, 1)

    def refute(self, kind: cython.int, place: cython.int) -> None:
        """Forbid a place on which the next piece leaves no room for the rest.

        No later piece of its kind can lie there either, or the two could have changed places.
        """
        self.stock.kinds[kind].allowed = without(self.stock.kinds[kind].allowed, only(place))

    def send_scout(self, kind: cython.int, places: list[int]) -> None:
        """Make one piece a kind of its own, the scout, that may lie only on these places."""
        stock: Stock = self.stock
        scout: KindPointer = stock.kinds + SCOUT
        scout[0] = stock.kinds[kind]
        scout.count = 0
        scout.allowed = NO_CELLS
        for place in places:
            scout.allowed = either(scout.allowed, only(place))
        # The memo must not take it for another piece's scout. This piece's only loses places.
        scout.unit = cython.cast(uint64_t, stock.pieces) << 32
        stock.scouted = kind
        stock.add(kind, -1)
        stock.add(SCOUT, 1)

    def recall_scout(self) -> None:
        self.stock.add(SCOUT, -1)
        self.stock.add(self.stock.scouted, 1)

    def free_cells(self) -> list[tuple[int, int]]:
        return [(n & 15, n >> 4) for n in range(256) if any_cell(both(self.free, only(n)))]

    def remaining(self) -> dict[tuple[tuple[int, int], ...], int]:
        counts = {shape: self.stock.kinds[n].count for n, shape in enumerate(self.shapes)}
        counts[self.shapes[self.stock.scouted]] += self.stock.kinds[SCOUT].count
        return counts

    def attempt(
        self, wall: cython.int, steps: int, cut: cython.int = 0, allowance: cython.int = 0
    ) -> bool | None:
        """Say whether the rest fits with at most `allowance` gaps in one half of the square.

        The half lies between the wall and the start of row or column `cut`, and is decided first.
        After True, `packing` holds each piece's (kind, place). None means that the steps ran out.
        """
        self.half = rectangle(cut, 16) if wall in (LEFT, RIGHT) else rectangle(16, cut)
        if wall in (BOTTOM, RIGHT):
            self.half = without(self.free, self.half)
        self.wall, self.half_code, self.allowance = wall, 4 * cut + wall, allowance
        self.last_step = self.steps + steps
        self.packing = []
        start: StatePointer = self.states
        start.free, start.gaps = self.free, NO_CELLS
        is_hopeful: cython.bint = self._survey(start)
        answer = self._explore(start, start + 1) if is_hopeful else NO
        return None if answer == OUT_OF_STEPS else answer == YES

    def _last_gap(self, free: Cells) -> Cells:
        """Return where the gap may be, if there is just one.

        Wherever a piece lies, its four x add up to the same, modulo 4, and so do its four y.
        What the free cells have beyond the pieces' sums must be the sums of the gaps.
        """
        return lattice(x_sum(free) - self.stock.x_sum, y_sum(free) - self.stock.y_sum)

    def _survey(self, state: StatePointer) -> cython.bint:
        """Make gaps of the cells that no piece can cover, and say whether there is still hope."""
        self.steps += 1
        free: Cells = self.stock.coverable(state.free)
        state.gaps = either(state.gaps, without(state.free, free))
        state.free = free
        state.spare = count_cells(free) - 4 * self.stock.pieces
        state.allowance = self.allowance - count_cells(both(state.gaps, self.half))
        if state.spare < 0 or state.allowance < 0:
            return False
        if not any_cell(both(free, self.half)):  # The half is decided, and limits nothing more.
            state.allowance = state.spare
        prefetch(self.dead_ends.slot(free, self.stock.code))
        if state.spare > 1:
            return True
        # Without gaps the sums are 0, as if there were one gap on cell 0.
        return any_cell(both(self._last_gap(free), free if state.spare else only(0)))

    def _branch(self, state: StatePointer, children: StatePointer) -> cython.int:
        """List the hopeful states that deciding one cell leads to, best first, and count them."""
        stock: Stock = self.stock
        cells: Cells = state.free
        gaps: Cells = state.gaps
        if any_cell(both(cells, self.half)):
            cells = both(cells, self.half)
            gaps = both(gaps, self.half)  # A move onto other gaps could overdraw the allowance.
        may_be_gap: Cells = state.free if state.spare else NO_CELLS
        if state.spare == 1:
            may_be_gap = self._last_gap(state.free)
        if not state.allowance:
            may_be_gap = without(may_be_gap, self.half)
        cells = stock.tightest(cells, state.free, may_be_gap)
        cell: cython.int = stock.first_cell(cells, self.wall)
        moves = cython.declare(Move[MOST_MOVES])
        count: cython.int = 0
        child = cython.declare(State)
        n: cython.int
        for n in range(stock.list_moves(cell, gaps, moves)):
            child = state[0]
            child.move = moves[n]
            child.free = without(state.free, stock.cells_of(child.move))
            stock.add(child.move.kind, -1)
            is_hopeful: cython.bint = self._survey(cython.address(child))
            if is_hopeful:
                # Waste least, and then keep the stock varied: a varied stock fits more easily.
                child.score = 32 * child.spare + stock.kinds[child.move.kind].count
                _insert(children, count, cython.address(child))
                count += 1
            stock.add(child.move.kind, 1)
        if any_cell(both(may_be_gap, only(cell))):  # The gap comes last, as `list_moves` requires.
            children[count] = state[0]
            children[count].move = Move(GAP, cell)
            children[count].free = without(state.free, only(cell))
            children[count].gaps = either(state.gaps, only(cell))
            count += self._survey(children + count)  # A hopeless state is not counted.
        return count

    def _has_failed(self, state: StatePointer) -> cython.bint:
        known: EntryPointer = self.dead_ends.slot(state.free, self.stock.code)
        if known.code != self.stock.code or not same(known.free, state.free):
            return False
        # A failure that was allowed every spare cell holds for any half.
        return known.allowance >= state.spare or (
            known.half == self.half_code and known.allowance >= state.allowance
        )

    def _explore(self, state: StatePointer, children: StatePointer) -> cython.int:
        stock: Stock = self.stock
        if stock.pieces == 0:
            return YES
        if self.steps >= self.last_step:
            return OUT_OF_STEPS
        if self._has_failed(state):
            return NO
        PyErr_CheckSignals()  # This lets Ctrl-C end a search.
        began: cython.longlong = self.steps

        count: cython.int = self._branch(state, children)
        n: cython.int
        for n in range(count):
            move: Move = children[n].move
            if move.kind != GAP:
                stock.add(move.kind, -1)
            answer: cython.int = self._explore(children + n, children + count)
            if move.kind != GAP:
                stock.add(move.kind, 1)
                if answer == YES:
                    kind: cython.int = stock.scouted if move.kind == SCOUT else move.kind
                    self.packing.append((kind, move.place))
            if answer != NO:
                return answer
        if self.steps - began >= WORTH_REMEMBERING:
            self.dead_ends.add(state.free, stock.code, self.half_code, state.allowance)
        return NO


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _insert(states: StatePointer, count: cython.int, new: StatePointer) -> cython.void:
    while count and states[count - 1].score < new.score:
        states[count] = states[count - 1]
        count -= 1
    states[count] = new[0]
