"""Race several orders of search against one another.

The same question can take a hundred times longer from one side of the square than from another,
and which side is quick is hard to foresee. So each gets a few steps, the one that got furthest gets
many more, and the allowance doubles. The memo keeps what an unfinished attempt has proved.
"""

from tetrisbatch.fillit._search import Search

SCANS = range(8)  # from each corner, by rows or by columns
FIRST_SCAN = 4  # by columns, the short way across once pieces fill the top
FIRST_STEPS = 2000  # enough for nearly every question
HEAT_STEPS = 100
LEADER_FACTOR = 32
FAVOURITE_FACTOR = 4


def rest_fits(search: Search) -> bool:
    answer = search.attempt(FIRST_SCAN, False, FIRST_STEPS)
    steps = HEAT_STEPS
    while answer is None:
        # Sweeps meet the same states again and again when there are few kinds and room to spare.
        # Otherwise it is quicker to go for the tightest cell.
        sweep = search.is_roomy()
        answer = _heat(search, sweep, steps)
        if answer is None:
            answer = _heat(search, not sweep, steps // FAVOURITE_FACTOR)
        steps *= 2
    return answer


def _heat(search: Search, sweep: bool, steps: int) -> bool | None:
    progress = []
    for scan in SCANS:
        if (answer := search.attempt(scan, sweep, steps)) is not None:
            return answer
        progress.append(search.progress)
    return search.attempt(progress.index(max(progress)), sweep, steps * LEADER_FACTOR)
