"""Splits the gaps: every packing has the same number, so two halves cannot both have many.

Each gap that a search may leave makes it several times longer. So each half of the square is asked
for a packing with no gap in that half, then with one, and so on. Any packing answers the question.
There is none once two opposite halves need more gaps than the square has to spare.
"""

from tetrisbatch.fillit._colouring import colour_runs_out
from tetrisbatch.fillit._search import Search

# The walls are numbered as in _stock.pxd, so that `wall ^ 1` is the opposite one.
TOP, BOTTOM, LEFT, RIGHT = WALLS = range(4)
GLANCE_STEPS = 500  # These are enough for most questions.
FIRST_STEPS = 100
GROWTH = 1e5  # A search grows roughly so many times, from the first gap to the last.


def glance(search: Search) -> bool | None:
    """Try briefly, by columns: that is the short way across once pieces fill the top."""
    return search.attempt(LEFT, GLANCE_STEPS)


def rest_fits(search: Search) -> bool:
    """Say whether the remaining pieces fit. If so, `search.packing` shows how."""
    answer = glance(search)
    if answer is not None:
        return answer
    free, counts = search.free_cells(), search.remaining()
    if colour_runs_out(free, counts):
        return False
    spare = len(free) - 4 * sum(counts.values())
    column, row = map(_middle, zip(*free, strict=True))
    cuts = (row, row, column, column)
    least = [0] * len(WALLS)  # Each half is known to need so many gaps.
    spent = [0] * len(WALLS)

    def price(wall: int) -> float:
        """Favour a cheap half, as they differ a hundredfold, and a pair that is near its proof."""
        return float(spent[wall] / GROWTH ** ((least[wall] + least[wall ^ 1]) / (spare + 1)))

    while True:
        wall = min(WALLS, key=price)
        before = search.steps
        # If the steps run out, the memo keeps what was proved for this half's next, longer turn.
        answer = search.attempt(wall, FIRST_STEPS + spent[wall], cuts[wall], least[wall])
        spent[wall] += search.steps - before
        if answer:
            return True
        if answer is False:
            least[wall] += 1
            if least[wall] + least[wall ^ 1] > spare:
                return False


def _middle(lines: tuple[int, ...]) -> int:
    """Return the row or column that most nearly halves the cells, given each cell's."""
    return round(sum(lines) / len(lines) + 0.5)
