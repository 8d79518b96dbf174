# cython: binding=False, infer_types=True, cdivision=True
"""Looks for prices that make the bound tight. Nothing here can change an answer.

Each strip is tiled at random, with cheap tilings the more likely. A kind that the two strips use
more often than the stock allows becomes dearer. A placement that lies in both strips, and that one
of them uses more than the other does, becomes dearer in that one and cheaper in the other. The
amount so moved is its *toll*.
"""

import cython
from cython.cimports.libc.math import exp, fmax, fmin, log
from cython.cimports.tetrisbatch.fillit._cells import count_bits
from cython.cimports.tetrisbatch.fillit._position import GAP, KINDS
from cython.cimports.tetrisbatch.fillit._question import MOST_PLACEMENTS, Question
from cython.cimports.tetrisbatch.fillit._strip import Strip
from cython.cimports.tetrisbatch.fillit._uses import count_uses

LARGEST_CHANGE = cython.declare(cython.double, 2)


def find_prices(
    question: Question, upper: Strip, lower: Strip, rounds: int, toll_step: float
) -> tuple[list[float], list[float]]:
    """Return each kind's price, and how much of each placement's price the upper strip pays."""
    market: _Market = _Market(question, upper, lower)
    for _ in range(rounds):
        market.tile_at_random()
        market.move_tolls(toll_step)
        market.move_prices()
        market.bring_budget_to_zero()
    upper_costs = [market.upper_cost(n) for n in range(question.placement_count)]
    return list(market.prices), upper_costs


@cython.final
@cython.cclass
class _Market:
    """The prices as they settle, one *round* at a time."""

    question: Question
    upper: Strip
    lower: Strip
    prices: cython.double[KINDS]
    # The upper strip pays a share of a placement's price, by its cells there, and a toll on top.
    shares: cython.double[MOST_PLACEMENTS]
    tolls: cython.double[MOST_PLACEMENTS]
    upper_uses: cython.double[MOST_PLACEMENTS]
    lower_uses: cython.double[MOST_PLACEMENTS]

    def __init__(self, question: Question, upper: Strip, lower: Strip) -> None:
        self.question, self.upper, self.lower = question, upper, lower
        for n in range(question.placement_count):
            above: cython.double = count_bits(question.placements[n].cells & upper.rows)
            below: cython.double = count_bits(question.placements[n].cells & lower.rows)
            self.shares[n] = above / (above + below)

    @cython.cfunc
    def upper_cost(self, placement: cython.int) -> cython.double:
        price: cython.double = self.prices[self.question.placements[placement].kind]
        return self.shares[placement] * price + self.tolls[placement]

    @cython.cfunc
    def tile_at_random(self) -> cython.void:
        upper_weights = cython.declare(cython.double[MOST_PLACEMENTS])
        lower_weights = cython.declare(cython.double[MOST_PLACEMENTS])
        for n in range(self.question.placement_count):
            upper_cost: cython.double = self.upper_cost(n)
            lower_cost: cython.double = self.prices[self.question.placements[n].kind] - upper_cost
            upper_weights[n] = exp(-upper_cost)
            lower_weights[n] = exp(-lower_cost)
        count_uses(self.upper, upper_weights, self.upper_uses)
        count_uses(self.lower, lower_weights, self.lower_uses)

    @cython.cfunc
    def move_tolls(self, step: cython.double) -> cython.void:
        for n in range(self.question.placement_count):
            if 0 < self.shares[n] < 1:
                self.tolls[n] += step * _change(self.upper_uses[n], self.lower_uses[n])

    @cython.cfunc
    def move_prices(self) -> cython.void:
        demand = cython.declare(cython.double[KINDS])
        for kind in range(KINDS):
            demand[kind] = 0
        for n in range(self.question.placement_count):
            share: cython.double = self.shares[n]
            use: cython.double = share * self.upper_uses[n] + (1 - share) * self.lower_uses[n]
            demand[self.question.placements[n].kind] += use
        for kind in range(KINDS):
            if self.question.counts[kind]:
                self.prices[kind] += _change(demand[kind], self.question.counts[kind])

    @cython.cfunc
    def bring_budget_to_zero(self) -> cython.void:
        """Lower all prices by the same amount a cell, which keeps the weights from overflowing."""
        total: cython.double = 0
        for kind in range(KINDS):
            total += self.question.counts[kind] * self.prices[kind]
        for kind in range(KINDS):
            cells: cython.int = 1 if kind == GAP else 4
            self.prices[kind] -= cells * total / self.question.area


@cython.cfunc
def _change(used: cython.double, wanted: cython.double) -> cython.double:
    """Return the rise in cost that would bring a use down to the wanted one, within limits."""
    trace: cython.double = 1e-30  # With this, two uses of 0 agree.
    change: cython.double = log((used + trace) / (wanted + trace))
    return fmax(-LARGEST_CHANGE, fmin(LARGEST_CHANGE, change))  # These also turn NaN into a number.
