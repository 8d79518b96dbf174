"""What the command prints about a whole board."""

from collections.abc import Iterator

from tetrisbatch.goban._board import Goban
from tetrisbatch.goban._flood import mark_taken, marked_lines
from tetrisbatch.goban._labels import draw

_CELLS_AT_ONCE = 1 << 14


def taken_lines(goban: Goban) -> Iterator[bytes]:
    """Yield blocks of "x y" lines: `goban.taken()` as text, with no Python step for each stone."""
    grid = goban._grid
    marks = mark_taken(grid.cells, grid.stride)
    for start in range(0, len(marks), _CELLS_AT_ONCE):
        yield marked_lines(marks, grid.stride, start, start + _CELLS_AT_ONCE)


def picture_lines(goban: Goban) -> Iterator[bytes]:
    grid = goban._grid
    for line in draw(grid, mark_taken(grid.cells, grid.stride)):
        yield f"{line}\n".encode()
