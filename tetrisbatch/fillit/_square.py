"""The answer to a puzzle: the smallest square, and the first of its packings."""

from collections import Counter
from collections.abc import Callable

from tetrisbatch.fillit._first_place import first_place
from tetrisbatch.fillit._judge import Judge, Packing
from tetrisbatch.fillit._position import Position
from tetrisbatch.fillit._reader import Shape

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
# Every piece fits in 4 x 2 cells or in 2 x 4, and two of one sort share a 4 x 4 block. So 14 blocks
# hold any puzzle, and this square has 16.
LARGEST_SIDE = 16


class Square:
    """A solved puzzle, as `solve` returns it. Its `str()` is the square, with no final newline."""

    __slots__ = ("_places", "_shapes", "_side")

    def __init__(self, side: int, shapes: list[Shape], places: list[tuple[int, int]]) -> None:
        self._side = side
        self._shapes = shapes
        self._places = places

    @property
    def side(self) -> int:
        return self._side

    @property
    def positions(self) -> dict[str, tuple[int, int]]:
        """Map each letter to the (x, y) of its piece's left-most column and top row, from 0."""
        return dict(zip(LETTERS, self._places, strict=False))

    def __str__(self) -> str:
        rows = [["."] * self._side for _ in range(self._side)]
        for shape, (letter, (left, top)) in zip(self._shapes, self.positions.items(), strict=True):
            for x, y in shape:
                rows[top + y][left + x] = letter
        return "\n".join(map("".join, rows))

    def __repr__(self) -> str:
        return f"<Square {'/'.join(str(self).split())}>"

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, Square) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))


def smallest_square(shapes: list[Shape], tell: Callable[[str], None] = lambda _: None) -> Square:
    """Solve a puzzle. A long search keeps calling `tell` with what it is proving."""
    counts = dict(Counter(shapes))
    kinds = {shape: kind for kind, shape in enumerate(counts)}
    judge = Judge(tell)
    side, witness = _smallest_side(judge, counts)

    position = Position(counts, side)
    places = []
    for letter, shape in zip(LETTERS, shapes, strict=False):
        judge.subject = f"which place is the first for piece {letter} in the {side} x {side} square"
        place, witness = first_place(judge, position, kinds[shape], witness)
        position = position.with_piece(kinds[shape], place)
        places.append(place)
    return Square(side, shapes, places)


def _smallest_side(judge: Judge, counts: dict[Shape, int]) -> tuple[int, Packing]:
    """Return the side, and any one packing of that square."""
    pieces = sum(counts.values())
    for side in range(2, LARGEST_SIDE + 1):
        if side * side >= 4 * pieces:
            judge.subject = f"whether {pieces} pieces fit a {side} x {side} square"
            if judge.fits(Position(counts, side)):
                return side, judge.packing
    raise AssertionError("the largest square holds any puzzle")
