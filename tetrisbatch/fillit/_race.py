"""Race several orders of search against one another.

The same question can take a hundred times longer from one side of the square than from another,
and which side is quick is hard to foresee. So each scan gets a few steps, those that got furthest
get many more, and the allowance grows. The memo keeps what an unfinished attempt has proved.
"""

from tetrisbatch.fillit._colouring import colour_runs_out
from tetrisbatch.fillit._search import Search

SCANS = range(8)  # from each corner, by rows or by columns
FIRST_SCAN = 4  # by columns, the short way across once pieces fill the top
FIRST_STEPS = 2000  # enough for nearly every question
HEAT_STEPS = 100
GROWTH = 3
PRIZES = (32, 16)  # for the leaders of a heat, as multiples of its steps
ROOMY = 2  # spare cells for each kind
HANDICAP = 8  # the way that is less likely to win gets so many times fewer steps


def rest_fits(search: Search) -> bool:
    if (answer := search.attempt(FIRST_SCAN, False, FIRST_STEPS)) is not None:
        return answer
    free, counts = search.free_cells(), search.remaining()
    if colour_runs_out(free, counts):
        return False
    # With few kinds and room to spare, a sweep meets the same states again and again, and the memo
    # pays. Otherwise it is usually quicker to go for the tightest cell.
    sweep = len(free) - 4 * sum(counts.values()) >= ROOMY * len(counts)
    steps = HEAT_STEPS
    while answer is None:
        answer = _heat(search, sweep, steps)
        if answer is None:
            answer = _heat(search, not sweep, steps // HANDICAP)
        steps *= GROWTH
    return answer


def _heat(search: Search, sweep: bool, steps: int) -> bool | None:
    progress = {}
    for scan in SCANS:
        if (answer := search.attempt(scan, sweep, steps)) is not None:
            return answer
        progress[scan] = search.progress
    leaders = sorted(SCANS, key=lambda scan: -progress[scan])
    for scan, prize in zip(leaders, PRIZES, strict=False):
        if (answer := search.attempt(scan, sweep, steps * prize)) is not None:
            return answer
    return None
