"""The answer to a puzzle: the smallest square, and the first of its packings."""

from tetrisbatch.fillit._halves import glance, rest_fits
from tetrisbatch.fillit._reader import Shape
from tetrisbatch.fillit._search import Search

Packing = list[tuple[int, int]]  # A packing lists each piece's kind and place.

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
# Any two pieces that are both wide or both tall share a 4 x 4 tile, so 14 tiles hold any puzzle.
LARGEST_SIDE = 16
# Until one piece's places have taken so many steps, a question for each is the quicker way.
MERGE_AFTER = 20_000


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


def smallest_square(shapes: list[Shape]) -> Square:
    counts = {shape: shapes.count(shape) for shape in shapes}
    kinds = [list(counts).index(shape) for shape in shapes]
    for side in range(2, LARGEST_SIDE + 1):
        if side * side < 4 * len(shapes):
            continue
        search = Search(counts, side)
        if rest_fits(search):
            return Square(side, shapes, _first_packing(search, kinds))
    raise AssertionError("the largest square holds any puzzle")


def _first_packing(search: Search, kinds: list[int]) -> list[tuple[int, int]]:
    """Put each piece in turn on the first place from which the rest still fits."""
    witness = search.packing
    places = []
    for kind in kinds:
        place, witness = _first_place(search, kind, witness)
        search.put(kind, place)
        places.append((place % 16, place // 16))
    return places


def _first_place(search: Search, kind: int, witness: Packing) -> tuple[int, Packing]:
    """Return the next piece's first place, and a packing that uses it.

    `witness` is the last packing found, so a place that it uses needs no search.
    """
    merge_from = search.steps + MERGE_AFTER
    doubtful = []
    place = search.first_place(kind, 0)
    while (kind, place) not in witness:
        search.put(kind, place)
        fits = rest_fits(search) if search.steps < merge_from else glance(search)
        search.take_back(kind, place)
        if fits:
            witness = search.packing
            break
        if fits is None:
            doubtful.append(place)
        else:
            search.refute(kind, place)
        place = search.first_place(kind, place + 1)
    # One question covers all the doubtful places: yes is an earlier place, and no refutes them all.
    while doubtful:
        fits = _fits_on_any(search, kind, doubtful)
        if not fits:
            break
        witness = search.packing
        place = next(at for at in doubtful if (kind, at) in witness)
        doubtful = doubtful[: doubtful.index(place)]
    for at in doubtful:
        search.refute(kind, at)
    return place, witness


def _fits_on_any(search: Search, kind: int, places: list[int]) -> bool:
    search.send_scout(kind, places)
    fits = rest_fits(search)
    search.recall_scout()
    return fits
