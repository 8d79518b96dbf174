"""Says whether the rest fits. It tries cheap searches first, as the bound takes time to set up."""

from collections.abc import Callable

from tetrisbatch.fillit._bound import Bound
from tetrisbatch.fillit._position import Position
from tetrisbatch.fillit._prices import find_prices
from tetrisbatch.fillit._question import Question
from tetrisbatch.fillit._search import Search
from tetrisbatch.fillit._strip import Strip

Place = tuple[int, int]
Packing = set[tuple[int, Place]]  # A packing has each piece's kind and place.

# A search is given about as long as it would take to set up the next, stronger one.
GLANCE_STEPS = 0.03  # This is multiplied by the question's `setup_size`.
STEPS_BEFORE_OVERLAP = 100_000
TALLEST_OVERLAPPING_STRIP = 6  # Each further row makes a strip's graph five times as large.


class Judge:
    """After an answer of True, `packing` shows how the rest fits."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self.packing: Packing = set()
        self.subject = ""  # This is what the questions are meant to prove. `tell` is given it.
        self._tell = tell

    def fits(self, position: Position) -> bool:
        answer = self.glance(position)
        return self.prove(position) if answer is None else answer

    def glance(self, position: Position) -> bool | None:
        """Search briefly and with no bound, which settles most questions. None means unsettled."""
        question = Question(position)
        steps = GLANCE_STEPS * question.setup_size()
        search = Search(question, self._heartbeat)
        answer: bool | None = search.attempt(steps)
        self.packing = search.packing
        if answer is None:
            # A sweep by rows soon meets any trouble along the pieces that fill the top.
            search = Search(Question(position.transposed()), self._heartbeat)
            answer = search.attempt(steps)
            self.packing = {(kind, (x, y)) for kind, (y, x) in search.packing}
        return answer

    def prove(self, position: Position) -> bool:
        """Search to the end: first with strips that only meet, then with strips that overlap."""
        self._heartbeat()
        question = Question(position)
        search = Search(question, self._heartbeat)
        halves = _halves(question.rows())
        answer = search.attempt(STEPS_BEFORE_OVERLAP, _quick_bound(question, *halves))
        if answer is None:
            answer = search.attempt(float("inf"), _strong_bound(question, *halves))
        self.packing = search.packing
        return bool(answer)

    def _heartbeat(self) -> None:
        self._tell(self.subject)


def _halves(rows: list[int]) -> tuple[range, range]:
    """Return two bands of rows with about as many cells, given each free cell's row."""
    cut = sum(rows) // len(rows) + 1
    return range(min(rows), cut), range(cut, max(rows) + 1)


def _quick_bound(question: Question, upper: range, lower: range) -> Bound:
    strips = Strip(question, upper), Strip(question, lower)
    return Bound(question, *strips, *find_prices(question, *strips, rounds=5, toll_step=0.35))


def _strong_bound(question: Question, upper: range, lower: range) -> Bound:
    """Let each strip reach one row into the other. The tolls then need smaller steps to settle."""
    cut = upper.stop
    if len(upper) < TALLEST_OVERLAPPING_STRIP:
        upper = range(upper.start, cut + 1)
    if len(lower) < TALLEST_OVERLAPPING_STRIP:
        lower = range(cut - 1, lower.stop)
    strips = Strip(question, upper), Strip(question, lower)
    return Bound(question, *strips, *find_prices(question, *strips, rounds=12, toll_step=0.2))
