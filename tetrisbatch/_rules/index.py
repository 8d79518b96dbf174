"""What a board would otherwise search its rows for, which would make a long game quadratic."""

from tetrisbatch._rules.rows import EMPTY

FILLED = 1  # An empty place is 0.
_LETTERS_AS_FILLED = bytes([0] + [FILLED] * 255)  # `translate` keeps 0, and fills all else.


class Index:
    """A board's cells by column, and its full rows. It always equals `Index(rows, width)`."""

    def __init__(self, rows: list[str], width: int) -> None:
        # A column has a byte for each place up to its top cell, so that `rfind` can search it.
        self._columns = [bytearray() for _ in range(width)]
        self.cell_count = 0
        self.full_rows: set[int] = set()
        for y, row in enumerate(rows):
            for x, cell in enumerate(row):
                if cell != EMPTY:
                    self.fill(x, y, row)

    @staticmethod
    def of_columns(columns: list[bytes], cell_count: int) -> "Index":
        """Index the engine's well, when a movement copies it. That is quicker than by its rows.

        Each column has letters and zeros, up to its top cell. No row may be full.
        """
        index = object.__new__(Index)
        index._columns = [bytearray(column.translate(_LETTERS_AS_FILLED)) for column in columns]
        index.cell_count = cell_count
        index.full_rows = set()
        return index

    def column_heights(self) -> list[int]:
        return list(map(len, self._columns))

    def ground(self, x: int, y: int) -> int:
        """Return the row in which a single cell would come to rest, if it fell from (x, y)."""
        return self._columns[x].rfind(FILLED, 0, y) + 1

    def fill(self, x: int, y: int, row: str) -> None:
        """Note a new cell at (x, y), which has left its row as `row`."""
        column = self._columns[x]
        if y >= len(column):
            column += b"\0" * (y + 1 - len(column))
        column[y] = FILLED
        self.cell_count += 1
        if EMPTY not in row:
            self.full_rows.add(y)

    def remove_full_row(self, y: int) -> None:
        """Note that a row has gone. Remove the highest first, as the others keep their numbers."""
        for column in self._columns:
            del column[y]
            del column[column.rfind(FILLED) + 1 :]  # A column ends at its top cell.
        self.cell_count -= len(self._columns)
        self.full_rows.remove(y)

    def copy(self) -> "Index":
        twin = object.__new__(Index)
        twin._columns = list(map(bytearray.copy, self._columns))
        twin.cell_count = self.cell_count
        twin.full_rows = self.full_rows.copy()
        return twin
