"""A position as one byte a point, in the form that the readers build and the floods search."""

from operator import index

from tetrisbatch.goban._points import Point, Status

WHITE, BLACK, EMPTY, OUT = (status.value for status in Status)


class Grid:
    """Status values in reading order, framed so that no search needs a bounds check.

    One OUT cell ends each row, and a row of them lies above and below the board. The neighbours
    of a point's cell are therefore always at -1, +1, -stride and +stride.
    """

    def __init__(self, rows: bytearray, width: int) -> None:
        """Take over `rows`, in which each row already ends with its OUT cell."""
        self.width = width
        self.stride = width + 1
        self.height = len(rows) // self.stride
        frame = bytes([OUT]) * self.stride
        rows[:0] = frame
        rows += frame
        self.cells = rows

    @classmethod
    def empty(cls, width: int, height: int) -> "Grid":
        return cls(bytearray([EMPTY] * width + [OUT]) * height, width)

    def cell(self, x: int, y: int) -> int:
        """Where a point is kept. All points off the board share cell 0, which is OUT."""
        x, y = index(x), index(y)  # refuses floats; widens numpy's integers, which would wrap
        return (y + 1) * self.stride + x if 0 <= x < self.width and 0 <= y < self.height else 0

    def point(self, cell: int) -> Point:
        return cell % self.stride, cell // self.stride - 1

    def row(self, y: int) -> slice:
        start = self.cell(0, y)
        return slice(start, start + self.width)

    def neighbours(self, cell: int) -> tuple[int, int, int, int]:
        return cell - self.stride, cell - 1, cell + 1, cell + self.stride
