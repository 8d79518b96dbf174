"""A position as one byte a point, in the form that the readers build and the floods search."""

from collections.abc import Collection
from operator import index

from tetrisbatch.goban._points import Point, Status

WHITE, BLACK, EMPTY, OUT = (status.value for status in Status)
OPPONENT = {BLACK: WHITE, WHITE: BLACK}


class Grid:
    """Status values in reading order, framed so that no search needs a bounds check.

    One OUT cell ends each row, and a row of them lies above and below the board. The neighbours
    of a point's cell are therefore always at -1, +1, -stride and +stride.

    On an open side the frame is EMPTY. Left and right may then differ, so two cells end each row:
    the one to its right, and the one to the left of the next row.
    """

    def __init__(self, rows: bytearray, width: int, open_sides: Collection[str] = ()) -> None:
        """Take over `rows`, in which each row already ends with one OUT cell."""
        self.width = width
        self.height = len(rows) // (width + 1)
        self.open_sides = open_sides
        self.stride = width + (2 if open_sides else 1)
        self.cells = rows.replace(bytes([OUT]), bytes([OUT, OUT])) if open_sides else rows
        frame = bytes([OUT]) * self.stride
        self.cells[:0] = frame
        self.cells += frame
        self._beyond = {
            (x, y): (y + 1) * self.stride + x for side in open_sides for x, y in self._along(side)
        }
        for cell in self._beyond.values():
            self.cells[cell] = EMPTY

    @classmethod
    def empty(cls, width: int, height: int) -> "Grid":
        return cls(bytearray([EMPTY] * width + [OUT]) * height, width)

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def cell(self, x: int, y: int) -> int:
        """Return where a point is kept. All that are OUT share a corner of the frame."""
        x, y = index(x), index(y)  # This refuses floats, and widens numpy's small integers.
        if 0 <= x < self.width and 0 <= y < self.height:
            return (y + 1) * self.stride + x
        return self._beyond.get((x, y), self.width)

    def point(self, cell: int) -> Point:
        y, x = divmod(cell, self.stride)
        return (x, y - 1) if x <= self.width else (-1, y)

    def row(self, y: int) -> slice:
        start = self.cell(0, y)
        return slice(start, start + self.width)

    def neighbours(self, cell: int) -> tuple[int, int, int, int]:
        return cell - self.stride, cell - 1, cell + 1, cell + self.stride

    def _along(self, side: str) -> list[Point]:
        if side in ("left", "right"):
            return [(-1 if side == "left" else self.width, y) for y in range(self.height)]
        return [(x, -1 if side == "top" else self.height) for x in range(self.width)]
