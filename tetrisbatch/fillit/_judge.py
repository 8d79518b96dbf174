"""Says whether a position's remaining pieces, *the rest*, fit on its free cells.

A *glance* is a short search, and may not settle it. A *proof* always does, with the help of the
bound (see _bound.py). The glance comes first, as the bound takes time to set up.
"""

from collections.abc import Callable

from tetrisbatch.fillit._position import Position
from tetrisbatch.fillit._question import Question
from tetrisbatch.fillit._search import Search

Place = tuple[int, int]
Packing = set[tuple[int, Place]]  # A packing has each piece's kind and place.

# A search is given about as long as it would take to set up the next, stronger one.
GLANCE_STEPS = 0.03  # This is multiplied by `Question.setup_size()`.
QUICK_STEPS = 100_000
STRONG_STEPS = 1_000_000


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
        """Search to the end, with a quick bound at first and then with ever stronger ones."""
        # Most puzzles never get here, and start sooner without this import.
        from tetrisbatch.fillit._bound_setup import quick_bound, strong_bound

        self._heartbeat()
        question = Question(position)
        search = Search(question, self._heartbeat)
        answer: bool | None = search.attempt(QUICK_STEPS, quick_bound(question))
        steps = STRONG_STEPS
        while answer is None:
            answer = search.attempt(steps, strong_bound(question, steps))
            steps *= 4
        self.packing = search.packing
        return answer

    def _heartbeat(self) -> None:
        self._tell(self.subject)
