"""Makes a question's bound: chooses its two strips, and how long to look for prices.

_bound.py says what strips and prices are for, and _prices.py explains rounds and tolls.
"""

from tetrisbatch.fillit._bound import Bound
from tetrisbatch.fillit._prices import find_prices
from tetrisbatch.fillit._question import Question
from tetrisbatch.fillit._strip import Strip

TALLEST_STRIP = 6  # Each further row makes a strip's graph five times as large.
FEWEST_ROUNDS, MOST_ROUNDS = 10, 300
ROUND_OVERHEAD = 5_000  # A round of pricing takes as long as if there were so many more nodes.


def quick_bound(question: Question) -> Bound:
    """Return a bound whose strips only meet, with rough prices."""
    upper, lower = (Strip(question, rows) for rows in _halves(question))
    prices, upper_costs = find_prices(question, upper, lower, rounds=5, toll_step=0.35)
    return Bound(question, upper, lower, prices, upper_costs)


def strong_bound(question: Question, steps: int) -> Bound:
    """Return a bound whose strips overlap, with prices that are worth a search of so many steps."""
    upper, lower = (Strip(question, rows) for rows in _overlapping(*_halves(question)))
    # Small graphs can afford many rounds, and need them: they come from shapes that tile in few
    # ways, such as S and Z, for which the tolls settle slowly.
    round_cost = ROUND_OVERHEAD + upper.node_count + lower.node_count
    rounds = min(FEWEST_ROUNDS + steps // round_cost, MOST_ROUNDS)
    # With a larger step, the tolls would swing to and fro.
    prices, upper_costs = find_prices(question, upper, lower, rounds, toll_step=0.2)
    return Bound(question, upper, lower, prices, upper_costs)


def _halves(question: Question) -> tuple[range, range]:
    """Return two bands of rows that have about as many free cells."""
    rows = question.row_of_each_cell()
    mean_row = sum(rows) // len(rows)
    cut = mean_row + 1
    return range(min(rows), cut), range(cut, max(rows) + 1)


def _overlapping(upper: range, lower: range) -> tuple[range, range]:
    """Let each band reach one row into the other, unless that makes it too tall."""
    if len(upper) < TALLEST_STRIP:
        upper = range(upper.start, upper.stop + 1)
    if len(lower) < TALLEST_STRIP:
        lower = range(lower.start - 1, lower.stop)
    return upper, lower
