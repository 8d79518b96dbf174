"""Seeded puzzles, and plain backtracking to check the solver against."""

import itertools
import random
from collections import Counter

from tetrisbatch.fillit import _puzzles
from tetrisbatch.fillit._position import Position
from tetrisbatch.fillit._reader import read_strict

SHAPES = [
    "####",
    "#/#/#/#",
    "##/##",
    "###/.#.",
    ".#./###",
    "#./##/#.",
    ".#/##/.#",
    ".##/##.",
    "#./##/.#",
    "##./.##",
    ".#/##/#.",
    "#./#./##",
    "###/#..",
    "##/.#/.#",
    "..#/###",
    ".#/.#/##",
    "#../###",
    "##/#./#.",
    "###/..#",
]


def random_shapes(pieces, seed, kinds=19):
    """Each piece is drawn uniformly from `kinds` of the shapes."""
    rng = random.Random(f"{pieces} {seed} {kinds}")
    return rng.choices(rng.sample(SHAPES, kinds), k=pieces)


def uneven_shapes(seed):
    """22 to 26 pieces of 2 to 7 shapes, some common and some rare: the slow puzzles are such."""
    rng = random.Random(seed)
    shapes = rng.sample(SHAPES, rng.randint(2, 7))
    return rng.choices(shapes, [rng.expovariate(1) for _ in shapes], k=rng.randint(22, 26))


def puzzle(shapes):
    """The strict text of a puzzle, from shapes such as "###/.#."."""
    return _puzzles.puzzle(_puzzles.framed(cells_of(shape.split("/"))) for shape in shapes)


def shape_counts(shapes):
    return dict(Counter(read_strict(puzzle(shapes))))


def empty_square(shapes, side):
    return Position(shape_counts(shapes), side)


def cells_of(rows, mark="#"):
    return [(x, y) for y, row in enumerate(rows) for x, c in enumerate(row) if c == mark]


def placements(shape, side):
    """Every (x, y) of a shape in the square, in reading order, with its cells as bits."""
    rows = shape.split("/")
    bits = sum(1 << (y * side + x) for x, y in cells_of(rows))
    return [
        ((x, y), bits << (y * side + x))
        for y in range(side - len(rows) + 1)
        for x in range(side - len(rows[0]) + 1)
    ]


def first_packing(shapes, side):
    """Each piece's (x, y) by plain backtracking, or None."""
    choices = [placements(shape, side) for shape in shapes]
    dead_ends = set()

    def place(index, taken):
        if index == len(shapes):
            return []
        if taken not in dead_ends:
            for position, bits in choices[index]:
                if not bits & taken and (rest := place(index + 1, taken | bits)) is not None:
                    return [position, *rest]
            dead_ends.add(taken)
        return None

    return place(0, 0) if side * side >= 4 * len(shapes) else None


def backtrack(shapes):
    """The smallest side, and the positions."""
    for side in itertools.count(2):
        if positions := first_packing(shapes, side):
            return side, positions
