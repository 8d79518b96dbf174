"""The twin of `skyline` and `broad`, which know a game only by the tops of its columns.

The tops are enough to tell where each piece lands, for as long as no row is cleared. So the game
must be given up as soon as a row may be full, and a *watch* tells when that is.

A *hole* is an empty cell below its column's top. Pieces fall from above, so none can reach a hole,
and a row that has one cannot fill. A row is full if it lies below every top and has no hole. The
watch therefore lists the rows in which it knows of no hole. It may list too many, which costs only
time. It never drops a row in which it has not seen a hole, so it cannot miss a full one.
"""

from tetrisbatch._rules.shape import Shape


class Watch:
    """Lists the rows in range(low, high), and all those from `fresh` up. `low` is the lowest.

    move       it leaves holes in    low  high  fresh    so the watch lists
    I0,I0,Q0   no row                  0     2      2    every row
    I0         rows 2 and 3            0     2      4    rows 0 and 1, and all from 4 up
    I2         rows 0 to 4             5     0      5    all from 5 up
    """

    def __init__(self) -> None:
        self.low = self.high = self.fresh = 0

    def note_holes(self, start: int, stop: int) -> None:
        """Drop the rows in range(start, stop), as far as three numbers can say so."""
        if start > self.fresh:  # The fresh rows below the holes must join the range.
            self.high = start
        elif stop >= self.high:  # The holes reach the top of the range.
            self.high = min(self.high, start)
        self.fresh = max(self.fresh, stop)
        if start <= self.low:  # The holes reach the bottom of the range.
            self.low = max(self.low, stop)
        if self.high <= self.low:  # The range is empty.
            self.low = max(self.low, self.fresh)


class Skyline:
    def __init__(self, width: int) -> None:
        self.tops = [0] * width  # Each is the row above a column's highest cell.
        self.watch = Watch()

    @property
    def height(self) -> int:
        return max(self.tops)

    @property
    def has_given_up(self) -> bool:
        """Say whether a listed row lies below every top. No piece can ever change that again."""
        return self.watch.low < min(self.tops)

    def drop(self, shape: Shape, column: int) -> None:
        # In each of its columns, the piece has a lowest cell, and under that the ground.
        bottoms = [min(y for x, y in shape.cells if x == n) for n in range(shape.width)]
        grounds = self.tops[column : column + shape.width]
        columns = list(zip(grounds, bottoms, strict=True))
        landing = max(ground - bottom for ground, bottom in columns)

        # Each column now has holes from its ground up to the piece. Those that start no higher
        # than the landing all meet there, so their rows form one range.
        holes_stop = max(landing + bottom for ground, bottom in columns if ground <= landing)
        self.watch.note_holes(min(grounds), holes_stop)

        for x, y in shape.cells:
            self.tops[column + x] = max(self.tops[column + x], landing + y + 1)
