# cython: auto_pickle=False, binding=False, cdivision=True
"""Does the rest still fit? Pick a free cell; cover it with some piece, or leave it as a gap.

Every rule here discards only states that have no packing, so none can change an answer.
"""

import cython
from cython.cimports.libc.stdlib import free as release
from cython.cimports.libc.stdlib import malloc
from cython.cimports.tetrisbatch.fillit._capacity import NO, OUT_OF_STEPS, YES, Budget, Capacity
from cython.cimports.tetrisbatch.fillit._cells import (
    NO_CELLS,
    Cells,
    any_cell,
    both,
    count_cells,
    either,
    lowest_cell,
    only,
    without,
)
from cython.cimports.tetrisbatch.fillit._memo import Memo
from cython.cimports.tetrisbatch.fillit._search import State, StatePointer
from cython.cimports.tetrisbatch.fillit._stock import (
    GAP,
    KINDS,
    MOST_MOVES,
    Coverage,
    CoveragePointer,
    KindPointer,
    Move,
    Stock,
)

# A move is listed at most once on the way down, since the cell that it decides is then not free.
MOST_STATES = cython.declare(cython.size_t, 1 + 256 * (KINDS + 1))
SHRINKAGE = cython.declare(cython.double, 0.4)  # roughly what one more gap leaves of a search


class Search:
    """One square, on which pieces are put down one by one. Kinds are numbered as in `counts`."""

    def __init__(self, counts: dict[tuple[tuple[int, int], ...], int], side: int) -> None:
        self.shapes = list(counts)
        self.stock = Stock(counts, side)
        self.free = self.stock.square
        self.dead_ends = Memo()
        self.budget = Budget()
        self.capacity = Capacity(self.stock, self.budget)
        cell: cython.int
        for cell in range(256):
            lattice = cython.address(self.lattices[cell & 3][cell >> 4 & 3])
            lattice[0] = either(lattice[0], only(cell))
        self.states = cython.cast(StatePointer, malloc(MOST_STATES * cython.sizeof(State)))
        if not self.states:
            raise MemoryError

    def __dealloc__(self) -> None:
        release(self.states)

    def put_first(self, kind: cython.int) -> int:
        """Put a piece on the first place that it fits and that is not refuted; return the place."""
        move: Move = Move(kind, lowest_cell(self.stock.places(kind, self.free)))
        self.free = without(self.free, self.stock.cells_of(move))
        self.stock.add(kind, -1)
        return move.place

    def refute(self, kind: cython.int, place: cython.int) -> None:
        """Take back a piece that left no room for the rest.

        No later piece of its kind can lie there either, or the two could have changed places.
        """
        self.free = either(self.free, self.stock.cells_of(Move(kind, place)))
        self.stock.add(kind, 1)
        self.stock.kinds[kind].allowed = without(self.stock.kinds[kind].allowed, only(place))

    def free_cells(self) -> list[tuple[int, int]]:
        return [(n & 15, n >> 4) for n in range(256) if any_cell(both(self.free, only(n)))]

    def remaining(self) -> dict[tuple[tuple[int, int], ...], int]:
        counts = [self.stock.kinds[n].count for n in range(KINDS)]
        return {shape: count for shape, count in zip(self.shapes, counts, strict=False) if count}

    def attempt(self, scan: cython.int, sweep: cython.bint, steps: int) -> bool | None:
        """Tell whether the rest fits, or None if the steps run out first.

        A sweep takes the cells in the order of the scan. Otherwise the tightest cell is taken, and
        the scan only breaks ties. After True, `packing` holds each piece's (kind, place). After
        None, `progress` estimates the part of the search that is done, from 0 to 1.
        """
        self.scan = scan
        self.capacity.prepare(scan)
        self.sweep = sweep
        self.budget.steps = steps
        self.progress = 0
        self.packing = []
        start: StatePointer = self.states
        self._describe(start)
        if not self._survey(start):
            return False
        answer = self._explore(start, start.free, start + 1, 1)
        return None if answer == OUT_OF_STEPS else answer == YES

    def _describe(self, state: StatePointer) -> cython.void:
        # Wherever a piece lies, its four x add up to the same, modulo 4, and so do its four y.
        # What the free cells have beyond the pieces' sums must be the sums of the gaps.
        state.free = self.free
        state.spare = count_cells(self.free) - 4 * self.stock.pieces
        state.gap_x = state.gap_y = 0
        x: cython.int
        y: cython.int
        for x in range(4):
            for y in range(4):
                cells: cython.int = count_cells(both(self.free, self.lattices[x][y]))
                state.gap_x += x * cells
                state.gap_y += y * cells
        index: cython.int
        n: cython.int
        for index in range(KINDS):
            kind: KindPointer = self.stock.kinds + index
            for n in range(4):
                state.gap_x -= kind.count * kind.x[n]
                state.gap_y -= kind.count * kind.y[n]

    def _survey(self, state: StatePointer) -> cython.bint:
        """Draw the quick conclusions about a new state. False if it is hopeless."""
        coverage = cython.declare(Coverage)
        if self.sweep:
            coverage.over[0] = self.stock.coverable(state.free)
        else:
            self.stock.count_coverage(state.free, cython.address(coverage))
        if not self.stock.all_fit:  # free cells only get fewer, so that piece never will
            return False
        # A cell that no remaining piece can cover is a gap, and only `spare` cells can be.
        lost: Cells = without(state.free, coverage.over[0])
        while any_cell(lost) and state.spare >= 0:
            cell: cython.int = lowest_cell(lost)
            lost = without(lost, only(cell))
            _leave_gap(state, cell)
        if state.spare < 0:
            return False

        if state.spare == 0:  # no gaps, so their sums are 0
            state.may_be_gap = NO_CELLS
            if (state.gap_x | state.gap_y) & 3:
                return False
        elif state.spare == 1:  # the sums are the coordinates of the last gap
            state.may_be_gap = both(state.free, self.lattices[state.gap_x & 3][state.gap_y & 3])
            if not any_cell(state.may_be_gap):
                return False
        else:
            state.may_be_gap = state.free

        state.choices = state.free if self.sweep else _tightest(state, cython.address(coverage))
        self.dead_ends.expect(state.free, self.stock.code)
        return True

    def _branch(self, state: StatePointer, uncovered: Cells, children: StatePointer) -> cython.int:
        """List the hopeful states that deciding one cell leads to, best first; count them."""
        stock: Stock = self.stock
        cell: cython.int = stock.first_cell(state.choices, self.scan)
        moves = cython.declare(Move[MOST_MOVES])
        gaps: Cells = without(uncovered, state.free)
        count: cython.int = 0
        child = cython.declare(State)
        n: cython.int
        for n in range(stock.list_moves(cell, state.free, gaps, moves)):
            self.budget.spend()
            child = state[0]
            child.move = moves[n]
            child.free = without(state.free, stock.cells_of(child.move))
            stock.add(child.move.kind, -1)
            if self._survey(cython.address(child)):
                # Waste least, and then keep the stock varied: a varied stock fits more easily.
                child.promise = 32 * child.spare + stock.kinds[child.move.kind].count
                _insert(children, count, cython.address(child))
                count += 1
            stock.add(child.move.kind, 1)
        if any_cell(both(state.may_be_gap, only(cell))):  # last, as `list_moves` requires
            self.budget.spend()
            children[count] = state[0]
            children[count].move = Move(GAP, cell)
            _leave_gap(children + count, cell)
            count += self._survey(children + count)
        return count

    def _explore(
        self, state: StatePointer, uncovered: Cells, children: StatePointer, share: cython.double
    ) -> cython.int:
        """`uncovered` is the free cells and the gaps; `share` is the state's part of `progress`."""
        stock: Stock = self.stock
        if stock.pieces == 0:
            return YES
        if self.budget.steps <= 0:
            return OUT_OF_STEPS
        answer: cython.int = YES
        if stock.pieces >= self.dead_ends.find(state.free, stock.code).too_many:
            answer = NO
        elif self.sweep:
            answer = self.capacity.ask(state.free)
        if answer != YES:
            self.progress += share if answer == NO else 0
            return answer

        count: cython.int = self._branch(state, uncovered, children)
        total: cython.double = 0
        n: cython.int
        for n in range(count):
            total += _size(children + n, state)
        for n in range(count):
            child: StatePointer = children + n
            part: cython.double = share * _size(child, state) / total
            if child.move.kind == GAP:
                answer = self._explore(child, uncovered, children + count, part)
            else:
                stock.add(child.move.kind, -1)
                rest: Cells = without(uncovered, stock.cells_of(child.move))
                answer = self._explore(child, rest, children + count, part)
                stock.add(child.move.kind, 1)
                if answer == YES:
                    self.packing.append((child.move.kind, child.move.place))
            if answer != NO:
                return answer
        self.progress += 0 if count else share
        self.dead_ends.record(state.free, stock.code, stock.pieces, False)
        return NO


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _leave_gap(state: StatePointer, cell: cython.int) -> cython.void:
    state.free = without(state.free, only(cell))
    state.spare -= 1
    state.gap_x -= cell & 15
    state.gap_y -= cell >> 4


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _tightest(state: StatePointer, coverage: CoveragePointer) -> Cells:
    """The cells with the fewest ways to be decided, counting a gap as one; all, if none has few."""
    ways: cython.int
    for ways in range(1, 4):
        looser: Cells = either(coverage.over[ways], both(coverage.over[ways - 1], state.may_be_gap))
        if any_cell(without(state.free, looser)):
            return without(state.free, looser)
    return state.free


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _insert(states: StatePointer, count: cython.int, new: StatePointer) -> cython.void:
    while count and states[count - 1].promise < new.promise:
        states[count] = states[count - 1]
        count -= 1
    states[count] = new[0]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _size(child: StatePointer, parent: StatePointer) -> cython.double:
    """A guess at the size of the search below a state, next to its siblings'."""
    size: cython.double = 1
    _: cython.int
    for _ in range(parent.spare - child.spare):
        size *= SHRINKAGE
    return size
