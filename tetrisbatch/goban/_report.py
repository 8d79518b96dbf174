"""What the command prints about a board, and the names by which it knows the points."""

from collections.abc import Iterable, Iterator

from tetrisbatch._errors import InputError
from tetrisbatch.goban._board import Goban
from tetrisbatch.goban._flood import mark_taken, marked_lines
from tetrisbatch.goban._grid import BLACK, EMPTY, WHITE, Grid
from tetrisbatch.goban._points import COLUMN_LETTERS, Point

MAX_DRAWN_WIDTH = 10_000
_CELLS_AT_ONCE = 1 << 14
# A key is a cell and its mark, which is the stone's colour if it is taken, and otherwise 0.
_SYMBOLS = {
    (EMPTY, 0): ".",
    (BLACK, 0): "#",
    (WHITE, 0): "o",
    (BLACK, BLACK): "(#)",
    (WHITE, WHITE): "(o)",
}


def taken_lines(goban: Goban) -> Iterator[bytes]:
    """Yield blocks of "x y" lines: `goban.taken()` as text, with no Python step for each stone."""
    grid = goban._grid
    marks = mark_taken(grid.cells, grid.stride)
    for start in range(0, len(marks), _CELLS_AT_ONCE):
        yield marked_lines(marks, grid.stride, start, start + _CELLS_AT_ONCE)


def picture_lines(goban: Goban) -> Iterator[bytes]:
    """Yield the lines that --draw prints."""
    grid = goban._grid
    for line in _draw(grid, mark_taken(grid.cells, grid.stride)):
        yield f"{line}\n".encode()


def named_point(goban: Goban, name: str) -> Point:
    """Find a point such as D4, whose row counts from 1 at the bottom."""
    if not _has_names(goban._grid):
        raise InputError(
            f"{name} counts from the bottom left, where this diagram is open: give X Y"
        )
    return COLUMN_LETTERS.index(name[0].upper()), goban.height - int(name[1:])


def _has_names(grid: Grid) -> bool:
    """Say whether the bottom left corner is drawn, from which names such as D4 count."""
    return "left" not in grid.open_sides and "bottom" not in grid.open_sides


def _draw(grid: Grid, marks: bytearray) -> Iterator[str]:
    """Yield lines with Go coordinates above and left, and with x and y below and right."""
    if grid.width > MAX_DRAWN_WIDTH:
        raise InputError(f"a board of more than {MAX_DRAWN_WIDTH:,} columns is too wide to draw")
    margin = len(str(grid.height))
    pitch = max(3, len(str(grid.width - 1)) + 1)  # Each point takes so many characters.
    padded = {key: f"{symbol:^{pitch}}" for key, symbol in _SYMBOLS.items()}

    def ruler(labels: Iterable[object]) -> str:
        return (" " * (margin + 1) + "".join(f"{label:^{pitch}}" for label in labels)).rstrip()

    lettered = grid.width <= len(COLUMN_LETTERS) and _has_names(grid)
    yield ruler(COLUMN_LETTERS[: grid.width] if lettered else range(grid.width))
    for y in range(grid.height):
        row = grid.row(y)
        points = "".join(map(padded.__getitem__, zip(grid.cells[row], marks[row], strict=True)))
        yield f"{grid.height - y if lettered else y:>{margin}} {points} {y}"
    yield ruler(range(grid.width))
