"""The board that users hold: questions about a position, and the rules of play."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import Self

from tetrisbatch.goban._drawing import read_rows, write_rows
from tetrisbatch.goban._flood import lay_stone, mark_taken, marked_points, walk_shape
from tetrisbatch.goban._grid import BLACK, EMPTY, OPPONENT, Grid
from tetrisbatch.goban._points import Point, Status

_STATUSES = {status.value: status for status in Status}  # Status(value) is much slower.


class IllegalMove(ValueError):
    """A move that the rules refuse. The message gives the reason."""


class Goban:
    """A rectangular Go board. x is the column and y the row; (0, 0) is the top left."""

    def __init__(self, rows: Iterable[str]) -> None:
        """Read a drawing, as rows or as one string. Raises InputError for a bad one."""
        self._start(read_rows(rows))

    @classmethod
    def _from_grid(cls, grid: Grid) -> Self:
        goban = cls.__new__(cls)
        goban._start(grid)
        return goban

    def _start(self, grid: Grid) -> None:
        self._grid = grid
        self._colour = BLACK  # This colour plays next.
        self._ko: int | None = None  # The next move may not retake on this cell.

    @property
    def width(self) -> int:
        return self._grid.width

    @property
    def height(self) -> int:
        return self._grid.height

    @property
    def turn(self) -> Status:
        """Return the colour that `play` lays next."""
        return _STATUSES[self._colour]

    def get_status(self, x: int, y: int) -> Status:
        return _STATUSES[self._grid.cells[self._grid.cell(x, y)]]

    def is_taken(self, x: int, y: int) -> bool:
        """Say whether (x, y) holds a stone whose shape has no freedom."""
        taken_stones = self._walk(self._grid.cell(x, y), only_if_taken=True)
        return bool(taken_stones)

    def shape(self, x: int, y: int) -> frozenset[Point]:
        """Return the stones joined to (x, y), itself included, or none if it holds no stone."""
        return self._points(self._walk(self._grid.cell(x, y)))

    def freedoms(self, x: int, y: int) -> frozenset[Point]:
        """Return the empty points beside the shape at (x, y), even those past an open side."""
        grid = self._grid
        beside = (near for stone in self._walk(grid.cell(x, y)) for near in grid.neighbours(stone))
        return self._points(near for near in beside if grid.cells[near] == EMPTY)

    def taken(self) -> Iterator[Point]:
        """Iterate in reading order over the stones that are taken at the time of the call."""
        return marked_points(mark_taken(self._grid.cells, self._grid.stride), self._grid.stride)

    def play(self, x: int, y: int) -> list[frozenset[Point]]:
        """Lay the next stone, then remove and return the shapes that it takes.

        Raises IllegalMove, and changes nothing, for a point that is occupied or off the board,
        for suicide, and for retaking a ko at once.
        """
        cells, cell = self._grid.cells, self._grid.cell(x, y)
        if not self._grid.holds(x, y):
            raise IllegalMove(f"({x}, {y}) is off the {self.width} x {self.height} board")
        if cells[cell] != EMPTY:
            raise IllegalMove(f"({x}, {y}) is occupied")
        if cell == self._ko:
            raise IllegalMove(f"({x}, {y}) retakes a ko at once")
        captures, is_suicide = lay_stone(cells, self._grid.stride, cell, self._colour)
        if is_suicide:
            cells[cell] = EMPTY
            point = self._grid.point(cell)
            raise IllegalMove(f"{point} is suicide: its shape would have no freedom")
        took_one_stone = len(captures) == 1 and len(captures[0]) == 1
        self._ko = self._ko_beside(cell) if took_one_stone else None
        self._colour = OPPONENT[self._colour]
        return [self._points(stones) for stones in captures]

    def pass_turn(self) -> None:
        """Let the other colour play next."""
        self._ko = None
        self._colour = OPPONENT[self._colour]

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._grid = copy(self._grid)
        twin._grid.cells = self._grid.cells.copy()
        return twin

    def __str__(self) -> str:
        return write_rows(self._grid)

    def __repr__(self) -> str:
        return f"<Goban {self.width} x {self.height}, {self.turn.name} to play>"

    def _ko_beside(self, cell: int) -> int | None:
        """Return the ko, if any, that the stone on `cell` has made by taking a single stone.

        There is one if it stands alone, and the taken stone's point is its only freedom.
        """
        cells, beside = self._grid.cells, self._grid.neighbours(cell)
        is_alone = all(cells[near] != cells[cell] for near in beside)
        freedoms = [near for near in beside if cells[near] == EMPTY]
        return freedoms[0] if is_alone and len(freedoms) == 1 else None

    def _walk(self, cell: int, only_if_taken: bool = False) -> Sequence[int]:
        """List the shape at `cell`. With `only_if_taken`, list nothing if it has a freedom."""
        return walk_shape(self._grid.cells, self._grid.stride, cell, only_if_taken)

    def _points(self, cells: Iterable[int]) -> frozenset[Point]:
        return frozenset(map(self._grid.point, cells))
