"""`Board` plays the game of `reference.py` under any rules, one move at a time."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn, Self

from tetrisbatch._errors import InputError
from tetrisbatch._rules.index import Index
from tetrisbatch._rules.movement import Placement, apply
from tetrisbatch._rules.moves import Word, check_inside, one_line, parse_word, words
from tetrisbatch._rules.rows import EMPTY as EMPTY  # `show` takes it from here.
from tetrisbatch._rules.rows import checked_rows
from tetrisbatch._rules.rules import STANDARD_RULES, Rules, movement_of, rules_or_standard, shape_of


class Board:
    """A well with no ceiling. Columns count from the left and rows from the floor, from 0.

    A piece's position is the column of its left-most cell and the row of its lowest. `turns`
    counts quarter turns clockwise. A move that the rules forbid raises InputError.
    """

    def __init__(self, rules: Rules | None = None) -> None:
        self._rules = rules_or_standard(rules)
        self._rows: list[str] = []
        self._cleared = 0
        self._index = Index(self._rows, self._rules.width)  # It holds nothing that the rows do not.

    @classmethod
    def from_rows(cls, rows: Iterable[str], rules: Rules | None = None) -> Self:
        """Return a board with these rows, which go from the floor up as in `.rows`."""
        board = cls(rules)
        board._rows = checked_rows(rows, board._rules)
        board._index = Index(board._rows, board._rules.width)
        return board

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
        return self._index.column_heights()

    @property
    def holes(self) -> int:
        """The number of empty cells below their column's top."""
        return sum(self._index.column_heights()) - self._index.cell_count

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
        """Return the row where a piece comes to rest, if it falls from row `start` or the sky."""
        shape = check_inside((piece, column, turns), self._rules)
        if start is None:
            start = len(self._rows)
        elif not self.fits(piece, column, start, turns):
            raise InputError(f"{piece} cannot lie at column {column}, row {start}")
        # The piece stops as soon as one of its cells meets the ground below that cell.
        row = 0
        for x, y in shape.underside:
            stop = self._index.ground(column + x, start + y) - y
            if stop > row:
                row = stop
        return row

    def fits(self, piece: str, column: int, row: int, turns: int = 0) -> bool:
        """Say whether every cell of a piece would be inside the well, and on an empty place."""
        shape = shape_of(self._rules, piece, turns)
        column, row = operator.index(column), operator.index(row)  # A float is a TypeError.
        if row < 0 or not 0 <= column <= self._rules.width - shape.width:
            return False
        rows = self._rows
        for x, y in shape.cells:
            if row + y < len(rows) and rows[row + y][column + x] != EMPTY:
                return False
        return True

    def place(self, piece: str, column: int, row: int, turns: int = 0) -> None:
        """Lay a piece where it fits, no higher than on top of the stack. No row is cleared."""
        rows, letter = self._rows, piece.upper()
        if row > len(rows) or not self.fits(piece, column, row, turns):
            raise InputError(f"{piece} cannot lie at column {column}, row {row}")
        shape = shape_of(self._rules, piece, turns)
        while len(rows) < row + shape.height:
            rows.append(EMPTY * self._rules.width)
        for across, up in shape.cells:
            x, y = column + across, row + up
            rows[y] = f"{rows[y][:x]}{letter}{rows[y][x + 1 :]}"
            self._index.fill(x, y, rows[y])

    def clear(self) -> int:
        """Remove the full rows, and return how many. The rows above move down as they are."""
        if not self._index.full_rows:
            return 0
        full_rows = sorted(self._index.full_rows, reverse=True)
        for y in full_rows:
            del self._rows[y]
            self._index.remove_full_row(y)
        self._cleared += len(full_rows)
        return len(full_rows)

    def copy(self) -> Self:
        """Return an independent board, on which to try a move."""
        twin = object.__new__(self.__class__)
        twin.__dict__ = self.__dict__.copy()
        twin._rows = self._rows.copy()
        twin._index = self._index.copy()
        return twin

    __copy__ = copy

    def __eq__(self, other: object) -> bool:
        """Compare the rules and the rows. `cleared` tells of the past, and is left out."""
        if not isinstance(other, Board):
            return NotImplemented
        return self._rules == other._rules and self._rows == other._rows

    def __repr__(self) -> str:
        if self._rules == STANDARD_RULES:
            return f"Board.from_rows({self._rows!r})"
        return f"Board.from_rows({self._rows!r}, {self._rules!r})"

    def __str__(self) -> str:
        return "\n".join(reversed(self._rows))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_index"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Load a pickle of any version: 1.0 had lists for rows, and 1.1 had an index of its own."""
        unused = ("_columns", "_cell_count", "_full_rows", "_lent")
        vars(self).update({name: value for name, value in state.items() if name not in unused})
        self._rows = ["".join(row) for row in state["_rows"]]
        self._cleared = state.get("_cleared", 0)
        self._index = Index(self._rows, self._rules.width)


Movement = Callable[[Board, Placement, int], Placement]


def refuse_change(*arguments: object, **keywords: object) -> NoReturn:
    """Stand in for each method that would change the board that a movement is given."""
    raise InputError("a movement may not change the board, only a copy() of it")


class ReadOnlyBoard(Board):
    """The view of a board that its `play` gives a movement.

    It shares the board's attributes, so it is always up to date. It also poses as the board's
    class, so that the inherited `copy` returns a board that may be changed.
    """

    __slots__ = ("_board",)  # A slot keeps it out of the `__dict__` that is shared.

    def __init__(self, board: Board) -> None:
        self.__dict__ = board.__dict__
        self._board = board

    # This is bound to `Board`, so it makes an ordinary board, and not a view.
    from_rows = Board.from_rows  # type: ignore[assignment]
    play = drop = place = clear = refuse_change

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """The class of the board itself, so that `copy` makes one that may be changed."""
        return type(self._board)

    def __reduce__(self) -> tuple[object, ...]:
        """Make a pickle or a deep copy an ordinary board too."""
        return Board.copy, (self._board,)


def steps_of(board: Board, line: str) -> Iterator[tuple[Word, Placement]]:
    """Lay each piece of a line, and yield its word and where it lies.

    The caller must call `board.clear()` after each, so it can first draw the rows that are full.
    """
    for place_in_line, text in words(line):
        try:
            word = parse_word(text, board._rules)
            piece, column, turns = word.move
            placement = Placement(piece, column, board.landing(piece, column, turns), turns)
            for suffix in word.suffixes:
                movement = movement_of(board._rules, suffix.letter)
                placement = apply(movement, suffix, ReadOnlyBoard(board), placement)
            board.place(*placement)
        except InputError as error:
            raise error.at(line=1, column=place_in_line) from error.__cause__
        yield word, placement
