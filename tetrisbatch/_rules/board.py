"""The rules of the game as plain Python: the definition that the engine is tested against."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self

from tetrisbatch._errors import InputError, Mistake, describe
from tetrisbatch._rules.moves import Word, check_inside, one_line, parse_word, words
from tetrisbatch._rules.rules import Rules, movement_of, rules_or_standard, shape_of

EMPTY = "."


class Placement(NamedTuple):
    """Where a piece is. The fields are the arguments of `Board.fits` and `Board.place`."""

    piece: str
    column: int
    row: int
    turns: int = 0


class Board:
    """A well with no ceiling. Columns count from the left and rows from the floor, from 0.

    A piece's position is the column of its left-most cell and the row of its lowest. `turns`
    counts quarter turns clockwise. A move that the rules forbid raises InputError.
    """

    def __init__(self, rules: Rules | None = None) -> None:
        self._rules = rules_or_standard(rules)
        self._rows: list[str] = []
        # The same cells by column, as 1 or 0, each column ending at its top cell.
        self._columns = [bytearray() for _ in range(self._rules.width)]
        self._cell_count = 0
        self._full_rows: tuple[int, ...] = ()  # those that wait for `clear`
        self._cleared = 0
        self._lent = False  # to a movement, which may only look

    @property
    def height(self) -> int:
        """The number of rows that hold a cell."""
        return len(self._rows)

    @property
    def rows(self) -> list[str]:
        """The rows from the floor up, each cell as its piece's letter or a dot."""
        return self._rows.copy()

    @property
    def column_heights(self) -> list[int]:
        """For each column, the number of rows up to and including its top cell."""
        return list(map(len, self._columns))

    @property
    def holes(self) -> int:
        """The number of empty cells below their column's top."""
        return sum(map(len, self._columns)) - self._cell_count

    @property
    def cleared(self) -> int:
        """The number of rows cleared so far."""
        return self._cleared

    def play(self, moves: str) -> int:
        """Play a line, such as "I0,I4,Q8", and return how many rows it cleared."""
        before = self._cleared
        for _ in steps_of(self, one_line(moves)):
            self.clear()
        return self._cleared - before

    def drop(self, piece: str, column: int, turns: int = 0) -> int:
        """Play one move, and return how many rows it cleared."""
        self.place(piece, column, self.landing(piece, column, turns), turns)
        return self.clear()

    def landing(self, piece: str, column: int, turns: int = 0, *, start: int | None = None) -> int:
        """The row at which a piece comes to rest, if it falls from row `start` or from the sky."""
        shape = check_inside((piece, column, turns), self._rules)
        if start is None:
            start = len(self._rows)
        elif not self.fits(piece, column, start, turns):
            raise InputError(f"{piece} cannot lie at column {column}, row {start}")
        row = 0
        for x, y, _ in shape.uprights:
            ground = self._columns[column + x].rfind(1, 0, start + y) + 1
            if row < ground - y:
                row = ground - y
        return row

    def fits(self, piece: str, column: int, row: int, turns: int = 0) -> bool:
        """Would every cell of the piece be inside the well, and on an empty place?"""
        shape = shape_of(self._rules, piece, turns)
        if row < 0 or not 0 <= column <= len(self._columns) - shape.width:
            return False
        for x, y, end in shape.uprights:
            if self._columns[column + x].find(1, row + y, row + end) >= 0:
                return False
        return True

    def place(self, piece: str, column: int, row: int, turns: int = 0) -> None:
        """Lay a piece where it fits, no higher than on top of the stack. No row is cleared."""
        self._check_not_lent()
        rows, letter = self._rows, piece.upper()
        if row > len(rows) or not self.fits(piece, column, row, turns):
            raise InputError(f"{piece} cannot lie at column {column}, row {row}")
        shape = shape_of(self._rules, piece, turns)
        rows += [EMPTY * len(self._columns)] * (row + shape.height - len(rows))
        for y, x, end in shape.flats:
            old = rows[row + y]
            rows[row + y] = new = old[: column + x] + letter * (end - x) + old[column + end :]
            if EMPTY not in new:
                self._full_rows += (row + y,)
        for x, y, end in shape.uprights:
            cells = self._columns[column + x]
            cells += b"\0" * (row + y - len(cells))
            cells[row + y : row + end] = b"\1" * (end - y)
        self._cell_count += len(shape.cells)

    def clear(self) -> int:
        """Remove the full rows, and return how many. The rows above move down as they are."""
        self._check_not_lent()
        full_rows, self._full_rows = self._full_rows, ()
        for y in sorted(full_rows, reverse=True):
            del self._rows[y]
            for cells in self._columns:
                del cells[y]
                del cells[cells.rfind(1) + 1 :]
            self._cell_count -= len(self._columns)
            self._cleared += 1
        return len(full_rows)

    def copy(self) -> Self:
        """An independent board, on which to try a move."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin._rows = self._rows.copy()
        twin._columns = list(map(bytearray.copy, self._columns))
        twin._lent = False
        return twin

    __copy__ = copy

    def __str__(self) -> str:
        return "\n".join(reversed(self._rows))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Version 1.0 pickled only the rules and the rows."""
        vars(self).update({"_cleared": 0} | state, _lent=False)
        self._rows = rows = ["".join(row) for row in self._rows]
        columns = (bytearray(row[x] != EMPTY for row in rows) for x in range(self._rules.width))
        self._columns = [cells.rstrip(b"\0") for cells in columns]
        self._cell_count = sum(map(sum, self._columns))
        self._full_rows = tuple(y for y, row in enumerate(rows) if EMPTY not in row)

    def _check_not_lent(self) -> None:
        if self._lent:
            raise InputError("a movement may not change the board, only a copy() of it")


Movement = Callable[[Board, Placement, int], Placement]


def steps_of(board: Board, line: str) -> Iterator[tuple[Word, Placement]]:
    """Lay each piece of a line, and yield before its rows clear: that is for the caller."""
    for place_in_line, text in words(line):
        try:
            word = parse_word(text, board._rules)
            piece, column, turns = word.move
            placement = Placement(piece, column, board.landing(piece, column, turns), turns)
            for letter, number in word.suffixes:
                placement = _moved(board, placement, letter, number)
            board.place(*placement)
        except InputError as error:
            raise error.at(line=1, column=place_in_line) from error.__cause__
        yield word, placement


def _moved(board: Board, placement: Placement, letter: str, number: int) -> Placement:
    """Apply one suffix. A movement is a user's code, so nothing that it does is taken on trust."""
    board._check_not_lent()
    board._lent = True
    try:
        moved = movement_of(board._rules, letter)(board, placement, number)
        if not isinstance(moved, Placement):
            raise InputError(f"it returned {type(moved).__name__}, not a Placement")
        moved = Placement(moved.piece, *map(operator.index, moved[1:]))
        if not board.fits(*moved):
            raise InputError(f"it returned {moved}, which does not fit")
        if moved.row > board.height:
            raise InputError(f"it returned {moved}, which hangs above the stack")
        return moved
    except (Exception, SystemExit) as error:
        cause = f"movement {letter}{number} failed: {describe(error)}"
        raise InputError(cause, mistake=Mistake.FAILED_MOVEMENT) from error
    finally:
        board._lent = False
