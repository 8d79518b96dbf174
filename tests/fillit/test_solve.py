import hashlib
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import LinearConstraint, milp

from tests.commands import DATA, execute
from tests.fillit.puzzles import (
    SHAPES,
    backtrack,
    cells_of,
    placements,
    puzzle,
    random_shapes,
    uneven_shapes,
)
from tetrisbatch.fillit import _first_place, _judge, solve
from tetrisbatch.fillit._position import Position
from tetrisbatch.fillit._reader import read_strict
from tetrisbatch.fillit._square import smallest_square


def answer(shapes):
    square = solve(puzzle(shapes))
    return square.side, list(square.positions.values())


def test_three_pieces():
    square = solve(puzzle(["..../##../.#../.#..", "..../####", "..../#.../###."]))
    assert str(square) == "C.AA\nCCCA\n...A\nBBBB"
    assert square.side == 4
    assert square.positions == {"A": (2, 0), "B": (0, 3), "C": (0, 0)}
    assert repr(square) == "<Square C.AA/CCCA/...A/BBBB>"


def test_squares_compare_by_their_letters():
    assert len({solve(puzzle(["##/##"])), solve(puzzle(["..../.##./.##."]))}) == 1
    assert solve(puzzle(["####"])) != solve(puzzle(["#/#/#/#"]))


@settings(max_examples=150)
@given(st.lists(st.sampled_from(SHAPES), min_size=1, max_size=8))
def test_agrees_with_plain_backtracking(shapes):
    assert answer(shapes) == backtrack(shapes)


@pytest.mark.parametrize("kinds", [1, 2, 3, 5])
def test_agrees_with_plain_backtracking_on_few_kinds(kinds):
    for seed in range(40):
        shapes = random_shapes(6 + seed % 4, seed, kinds)
        assert answer(shapes) == backtrack(shapes), shapes


def test_seeded_puzzles_keep_their_squares():
    """The digest is of release 1.1.0's squares, which came from a solver with no priced bound."""
    mixes = [uneven_shapes(seed) for seed in range(200)]
    mixes += [random_shapes(pieces, seed) for pieces in range(1, 27) for seed in range(10)]
    squares = "\n\n".join(str(solve(puzzle(shapes))) for shapes in mixes)
    assert hashlib.sha256(squares.encode()).hexdigest()[:16] == "0b7f7e6f73c5605b"


@pytest.fixture
def forced(monkeypatch):
    """Give even easy questions to every kind of search, and check that each said yes and no."""
    answers = Counter()

    def count(name, function):
        def counted(*arguments):
            answers[name] += 1
            return function(*arguments)

        return counted

    class Watched:
        def __init__(self, question, heartbeat, make=_judge.Search):
            self.search = make(question, heartbeat)
            self.packing = self.search.packing

        def attempt(self, steps, bound=None):
            fits = self.search.attempt(steps, bound)
            name = "glance" if bound is None else "quick" if steps == 8 else "strong"
            answers[name, fits] += 1
            return fits

    monkeypatch.setattr(_judge, "Search", Watched)
    monkeypatch.setattr(_judge, "GLANCE_STEPS", 0.002)
    monkeypatch.setattr(_judge, "QUICK_STEPS", 8)
    monkeypatch.setattr(_judge, "STRONG_STEPS", 9)
    monkeypatch.setattr(_first_place, "SEPARATE_PROOFS", 1)
    scouts = count("scouts", _first_place._first_by_scouts)
    monkeypatch.setattr(_first_place, "_first_by_scouts", scouts)
    yield
    searches = "glance", "quick", "strong"
    assert all(answers[name, fits] for name in searches for fits in (True, False))
    assert answers["strong", None] and answers["scouts"]


@pytest.mark.parametrize("pieces", [5, 7, 8])
def test_bounds_and_scouts_agree_with_plain_backtracking(pieces, forced):
    for seed in range(60):
        shapes = random_shapes(pieces, seed, (1, 2, 3, 5, 19)[seed % 5])
        assert answer(shapes) == backtrack(shapes), shapes


@pytest.mark.parametrize("kinds", [2, 3, 5, 19])
def test_bounds_and_scouts_change_no_larger_square(kinds, request):
    puzzles = [random_shapes(10 + seed % 9, seed, kinds) for seed in range(27)]
    expected = list(map(answer, puzzles))
    request.getfixturevalue("forced")
    assert list(map(answer, puzzles)) == expected


@pytest.mark.parametrize("kinds", [1, 2, 3, 5, 8, 19])
@pytest.mark.parametrize("pieces", [16, 20, 24, 25, 26])
def test_large_squares_are_true_packings(pieces, kinds):
    for seed in range(4):
        shapes = random_shapes(pieces, seed, kinds)
        square = solve(puzzle(shapes))
        rows = str(square).split("\n")
        assert [len(row) for row in rows] == [square.side] * square.side
        assert str(square).count(".") == square.side**2 - 4 * pieces
        for shape, (letter, (left, top)) in zip(shapes, square.positions.items(), strict=True):
            expected = [(left + x, top + y) for x, y in cells_of(shape.split("/"))]
            assert cells_of(rows, letter) == expected


def integer_program_fits(shapes, side):
    kinds = sorted(set(shapes))
    columns = [
        [bits >> cell & 1 for cell in range(side * side)] + [kind == shape for kind in kinds]
        for shape in kinds
        for _, bits in placements(shape, side)
    ]
    counts = [shapes.count(kind) for kind in kinds]
    rules = LinearConstraint(np.array(columns).T, [0] * side**2 + counts, [1] * side**2 + counts)
    return milp(np.zeros(len(columns)), constraints=rules, integrality=1).success


@pytest.mark.parametrize("kinds", [1, 2, 3])
def test_an_integer_program_finds_no_smaller_square(kinds):
    for seed in range(10):
        shapes = random_shapes(11 + seed % 4, seed, kinds)
        assert not integer_program_fits(shapes, answer(shapes)[0] - 1), shapes


@pytest.mark.parametrize(
    ("shape", "count", "side"),
    [("##/##", 25, 10), ("##/##", 26, 12), ("#/#/#/#", 22, 11), ("#/#/#/#", 24, 12)],
)
def test_sides_that_counting_gives(shape, count, side):
    assert answer([shape] * count)[0] == side


@pytest.mark.parametrize("side", [13, 16])
@pytest.mark.parametrize("way", ["glance", "prove"])
def test_the_search_reaches_the_far_corner_of_the_largest_squares(side, way):
    judge = _judge.Judge(lambda subject: None)
    position = Position({((0, 0), (1, 0), (0, 1), (1, 1)): (side // 2) ** 2}, side)
    assert getattr(judge, way)(position)
    assert max(min(place) for _, place in judge.packing) >= side - 3


def test_a_long_search_keeps_telling_what_it_is_proving():
    told = []
    square = smallest_square(read_strict((DATA / "fillit/slowest.txt").read_text()), told.append)
    assert square.side == 11
    assert told.count("whether 24 pieces fit a 10 x 10 square") > 5


@pytest.mark.parametrize("sample", sorted((DATA / "fillit").glob("*.out")), ids=lambda p: p.stem)
def test_samples(sample):
    assert f"{solve(sample.with_suffix('.txt').read_text())}\n" == sample.read_text()


def test_a_signal_interrupts_one_long_compiled_search():
    """60 pieces in the largest square: this question would outlast the test."""
    program = """if True:
        import signal, traceback
        from tetrisbatch.fillit._position import Position
        from tetrisbatch.fillit._question import Question
        from tetrisbatch.fillit._search import Search
        stock = {((0, 0), (0, 1), (0, 2), (1, 2)): 31, ((0, 0), (1, 0), (2, 0), (1, 1)): 29}
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        search = Search(Question(Position(stock, 16)), heartbeat=int)
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        try:
            search.attempt(10**15)
        except KeyboardInterrupt:
            print("_search.py" in traceback.format_exc())
    """
    assert execute(sys.executable, "-c", program).stdout == "True\n"
