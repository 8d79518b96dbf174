"""The bound, against a plain twin on sets of cells, and against plain backtracking."""

import math
import random
from collections import Counter
from functools import cache

import pytest

from tests.fillit.puzzles import empty_square, first_packing, random_shapes, shape_counts
from tetrisbatch.fillit import _judge, _strip
from tetrisbatch.fillit._bound import Bound
from tetrisbatch.fillit._bound_setup import strong_bound
from tetrisbatch.fillit._prices import find_prices
from tetrisbatch.fillit._question import Question
from tetrisbatch.fillit._search import Search
from tetrisbatch.fillit._strip import Strip

GAP, KINDS, SCALE = 20, 21, 1024
SIZES = [(3, 4), (4, 4), (5, 5), (6, 5), (7, 6), (8, 6)]  # These are pieces and sides.


def plain_placements(shapes, side):
    """The cells that can be covered, and each placement's kind and cells, in the sweep's order."""
    square = {(x, y) for x in range(side) for y in range(side)}
    moved = [
        (kind, frozenset((left + x, top + y) for x, y in shape))
        for kind, shape in enumerate(shape_counts(shapes))
        for left, top in square
    ]
    placements = [(kind, cells) for kind, cells in moved if cells <= square]
    free = frozenset().union(*(cells for _, cells in placements))
    if len(free) > 4 * len(shapes):
        placements += [(GAP, frozenset([cell])) for cell in free]
    return free, sorted(placements, key=lambda placement: (min(placement[1]), placement[0]))


def plain_least_cost(placements, upper, lower, prices, upper_costs):
    """Return the twin of `Bound.least_cost`, which takes a set of free cells."""
    parts = {upper: [], lower: []}
    for (kind, cells), cost in zip(placements, upper_costs, strict=True):
        above, below = within(cells, upper), within(cells, lower)
        if not (above and below):
            cost = prices[kind] if above else 0
        parts[upper].append((above, cost))
        parts[lower].append((below, prices[kind] - cost))

    @cache
    def cheapest(rows, free):
        if not free:
            return 0
        first = min(free)
        fitting = [(part, cost) for part, cost in parts[rows] if first in part and part <= free]
        return min((cost + cheapest(rows, free - part) for part, cost in fitting), default=math.inf)

    return lambda free: SCALE * sum(cheapest(rows, within(free, rows)) for rows in (upper, lower))


def within(cells, rows):
    return frozenset((x, y) for x, y in cells if y in rows)


def frontier(free):
    left = min(free)[0]
    return {"x": left, "window": sum(1 << 16 * (x - left) + y for x, y in free if x < left + 4)}


def random_rows(side, chance):
    cut = chance.randrange(2, side - 1)
    return range(cut + chance.randrange(2)), range(cut - chance.randrange(2), side)


def random_numbers(count, chance):
    return [chance.randint(-9, 9) for _ in range(count)]


@pytest.mark.parametrize(("pieces", "side"), SIZES)
def test_the_bound_equals_its_plain_twin_all_along_a_sweep(pieces, side):
    compared = 0
    for seed in range(40):
        chance = random.Random(seed)
        shapes = random_shapes(pieces, seed, 1 + seed % 4)
        question = Question(empty_square(shapes, side))
        if Search(question, print).attempt(0) is False:  # Counting alone refutes it.
            continue
        free, placements = plain_placements(shapes, side)
        rows = random_rows(side, chance)
        prices = random_numbers(KINDS, chance), random_numbers(len(placements), chance)
        bound = Bound(question, *(Strip(question, band) for band in rows), *prices)
        twin = plain_least_cost(placements, *rows, *prices)
        while moves := [cells for _, cells in placements if cells <= free and min(free) in cells]:
            assert bound.least_cost(frontier(free)) == twin(free), (shapes, rows, free)
            compared += 1
            free -= chance.choice(moves)
    assert compared >= 10


def random_prices(question, upper, lower, chance):
    return random_numbers(KINDS, chance), random_numbers(256 * KINDS, chance)


def found_prices(question, upper, lower, chance):
    return find_prices(question, upper, lower, rounds=12, toll_step=0.2)


def bounded_answers(pricing):
    """Check seeded questions against backtracking. Count the answers, and whether steps were saved.

    A search that fails with no bound at all visits every state, so fewer steps mean pruning.
    """
    seen = Counter()
    for seed in range(240):
        chance = random.Random(seed)
        pieces, side = SIZES[seed % len(SIZES)]
        shapes = random_shapes(pieces, seed, 1 + seed % 5)
        question = Question(empty_square(shapes, side))
        strips = [Strip(question, band) for band in random_rows(side, chance)]
        bound = Bound(question, *strips, *pricing(question, *strips, chance))
        search = Search(question, print)
        fits = search.attempt(math.inf, bound)
        assert fits is (first_packing(shapes, side) is not None), (shapes, side)
        seen["fits" if fits else "refuted"] += 1
        seen["nodes"] = max(seen["nodes"], *(strip.node_count for strip in strips))
        if not fits:
            strips = [Strip(question, range(side)), Strip(question, range(0))]
            no_prices = Bound(question, *strips, [0] * KINDS, [0] * 256 * KINDS)
            unpriced = Search(question, print)
            unpriced.attempt(math.inf, no_prices)
            seen["pruned"] += search.steps < unpriced.steps
    return seen


@pytest.mark.parametrize("pricing", [random_prices, found_prices])
def test_no_prices_can_change_an_answer(pricing):
    seen = bounded_answers(pricing)
    assert min(seen["fits"], seen["refuted"], seen["pruned"]) >= 20


def test_a_strip_that_runs_out_of_room_changes_no_answer(monkeypatch):
    monkeypatch.setattr(_strip, "MOST_NODES", 30)
    nodes_under_way = 6 * 5
    assert 30 <= bounded_answers(found_prices)["nodes"] <= 30 + nodes_under_way


@pytest.mark.parametrize(
    ("shapes", "most"),
    [([".##/##.", "#./##/.#", "##/##"], 25), (["####"], 22), (["#/#/#/#"], 22)],
)
def test_found_prices_refute_one_piece_too_many_in_few_steps(shapes, most):
    """An S covers one cell whose x and y are both odd, and the square has 25. Bars are alike."""
    question = Question(empty_square((shapes * 26)[: most + 1], 11))
    bound = strong_bound(question, _judge.STRONG_STEPS)
    assert Search(question, print).attempt(1000, bound) is False


def test_the_example_in_the_manual():
    """Five square pieces leave five gaps. A gap costs 1, and so does the toll across the cut."""
    question = Question(empty_square(["##/##"] * 5, 5))
    strips = Strip(question, range(3)), Strip(question, range(3, 5))
    bound = Bound(question, *strips, [0] * GAP + [1], [1] * 256 * KINDS)
    square = {(x, y) for x in range(5) for y in range(5)}
    assert bound.least_cost(frontier(square)) == (5 + 2) * SCALE
