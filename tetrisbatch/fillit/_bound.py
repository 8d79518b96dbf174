# cython: binding=False, infer_types=True
"""The bound: a packing costs exactly what its pieces cost, and no less than two strips must.

A *strip* is a band of the square's rows, and to *tile* it is to cover its free cells.

Every kind has a price, and every placement's price is split between an upper and a lower strip.
Any way to finish tiles both strips, and what it pays in the two adds up to the price of the stock,
the *budget*. So there is no way to finish if the strips' cheapest tilings exceed the budget.

That holds for any prices, so long as each placement's two costs add up to its price, which
`Bound.__init__` sees to. Well-chosen prices only cut off more.
"""

import cython
from cython.cimports.libc.math import rint
from cython.cimports.tetrisbatch.fillit._cells import Frontier
from cython.cimports.tetrisbatch.fillit._position import KINDS
from cython.cimports.tetrisbatch.fillit._question import MOST_PLACEMENTS, Placement, Question
from cython.cimports.tetrisbatch.fillit._strip import Strip

# Prices are scaled by this and rounded. Sums of such small whole numbers have no rounding error.
SCALE = cython.declare(cython.double, 1024)


class Bound:
    def __init__(
        self,
        question: Question,
        upper: Strip,
        lower: Strip,
        prices: list[float],
        upper_costs: list[float],
    ) -> None:
        """Take each kind's price, and how much of each placement's price the upper strip pays.

        Every row that has a free cell must be in at least one of the strips.
        """
        self.upper, self.lower = upper, lower
        for kind in range(KINDS):
            self.prices[kind] = rint(SCALE * prices[kind])

        above = cython.declare(cython.double[MOST_PLACEMENTS])
        below = cython.declare(cython.double[MOST_PLACEMENTS])
        for n in range(question.placement_count):
            placement: Placement = question.placements[n]
            price: cython.double = self.prices[placement.kind]
            # A strip can pay only for a placement that it sees.
            if not placement.cells & upper.rows:
                above[n] = 0
            elif not placement.cells & lower.rows:
                above[n] = price
            else:
                above[n] = rint(SCALE * upper_costs[n])
            below[n] = price - above[n]
        upper.set_costs(above)
        lower.set_costs(below)

    def budget(self, counts: cython.p_int) -> cython.double:
        total: cython.double = 0
        for kind in range(KINDS):
            total += counts[kind] * self.prices[kind]
        return total

    def least_cost(self, frontier: Frontier) -> cython.double:
        """Return an amount that no way to finish from this frontier can cost less than."""
        return self.upper.least_cost(frontier) + self.lower.least_cost(frontier)
