"""A position as one byte a point, in the form that the readers build and _flood.py searches."""

from collections.abc import Collection
from operator import index

from tetrisbatch.goban._points import Point, Status

WHITE = Status.WHITE.value
BLACK = Status.BLACK.value
EMPTY = Status.EMPTY.value
OUT = Status.OUT.value
OPPONENT = {BLACK: WHITE, WHITE: BLACK}


class Grid:
    """Status values in reading order, inside a border, so that no search needs a bounds check.

    One OUT cell ends each row, and a row of them lies above and below the board. `stride` is the
    number of cells in a row, border included, so the neighbours of a point's cell are always at
    -1, +1, -stride and +stride. With - for OUT, a board of 3 x 2 points has these cells:

        - - - -      0  1  2  3
        # o . -      4  5  6  7
        . # . -      8  9 10 11
        - - - -     12 13 14 15

    On an open side the border is EMPTY. Left and right may then differ, so two cells end each row:
    the one to its right, and the one to the left of the next row.
    """

    def __init__(self, rows: bytearray, width: int, open_sides: Collection[str] = ()) -> None:
        """Take over `rows`, in which each row already ends with one OUT cell."""
        self.width = width
        self.height = len(rows) // (width + 1)
        self.open_sides = open_sides
        self.stride = width + (2 if open_sides else 1)
        self.cells = rows.replace(bytes([OUT]), bytes([OUT, OUT])) if open_sides else rows
        border_row = bytes([OUT]) * self.stride
        self.cells[:0] = border_row
        self.cells += border_row
        # This gives the cell of each point that lies just past an open side.
        self._beyond = {
            (x, y): (y + 1) * self.stride + x for side in open_sides for x, y in self._past(side)
        }
        for cell in self._beyond.values():
            self.cells[cell] = EMPTY

    @classmethod
    def empty(cls, width: int, height: int) -> "Grid":
        return cls(bytearray([EMPTY] * width + [OUT]) * height, width)

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def cell(self, x: int, y: int) -> int:
        """Return where a point is kept. All that are OUT share one cell of the border."""
        x, y = index(x), index(y)  # This refuses floats, and widens numpy's small integers.
        if 0 <= x < self.width and 0 <= y < self.height:
            return (y + 1) * self.stride + x
        top_right_corner = self.width  # It is OUT whichever sides are open.
        return self._beyond.get((x, y), top_right_corner)

    def point(self, cell: int) -> Point:
        row, x = divmod(cell, self.stride)
        y = row - 1  # Row 0 is the border.
        if x > self.width:  # A second cell at the end of a row lies to the left of the next row.
            return -1, y + 1
        return x, y

    def row(self, y: int) -> slice:
        start = self.cell(0, y)
        return slice(start, start + self.width)

    def neighbours(self, cell: int) -> tuple[int, int, int, int]:
        return cell - self.stride, cell - 1, cell + 1, cell + self.stride

    def _past(self, side: str) -> list[Point]:
        """Return the line of points that lie just past a side of the board."""
        if side in ("left", "right"):
            return [(-1 if side == "left" else self.width, y) for y in range(self.height)]
        return [(x, -1 if side == "top" else self.height) for x in range(self.width)]
