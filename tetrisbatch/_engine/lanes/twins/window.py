"""The twin of `window`, which keeps only the top rows of a stack, and so can clear them.

When the stack nears the top of the window, the window *slides* up, and its lowest rows are
forgotten. The game is given up if a piece might have fallen into those.
"""

from tetrisbatch._rules.shape import Shape

TALLEST_PIECE = 3


class Window:
    def __init__(self, width: int, size: int) -> None:
        """The window has `size` rows: 16, or 32 if it is deep."""
        self.width = width
        self.most_rows = size - TALLEST_PIECE  # The rest are kept free for the next piece.
        self.rows: list[set[int]] = []  # Each has the columns of its cells. The lowest comes first.
        self.forgotten = 0
        self.cleared = 0
        self.has_given_up = False

    @property
    def height(self) -> int:
        return self.forgotten + len(self.rows)

    def drop(self, shape: Shape, column: int) -> None:
        landing = max(self._top(column + x) - y for x, y in shape.cells)
        if landing == 0 and self.forgotten > 0:
            self.has_given_up = True
        while len(self.rows) < landing + shape.height:
            self.rows.append(set())
        for x, y in shape.cells:
            self.rows[landing + y].add(column + x)

        # A step moves rows only once: it clears, or else it slides.
        remaining = [row for row in self.rows if len(row) < self.width]
        if len(remaining) < len(self.rows):
            self.cleared += len(self.rows) - len(remaining)
            self.rows = remaining
        else:
            slide = max(0, len(self.rows) - self.most_rows)
            self.forgotten += slide
            self.rows = self.rows[slide:]
        if len(self.rows) > self.most_rows:
            self.has_given_up = True

    def _top(self, column: int) -> int:
        return max((y + 1 for y, row in enumerate(self.rows) if column in row), default=0)
