# cython: binding=False
"""Shows a `LetterWell` to a movement, as a `Board` that may only be looked at.

The view has the fields of a board, taken from the well, so all of `Board`'s own code works on it.
The usual calls of `fits` and `landing` are answered by the well at once. Any other call, such as a
wrong one, is left to that code.
"""

from typing import Any

import cython
from cython.cimports.tetrisbatch._engine.movements.vocabulary import Vocabulary
from cython.cimports.tetrisbatch._engine.movements.well import LetterWell, Piece

from tetrisbatch._rules.board import Board, refuse_change
from tetrisbatch._rules.index import Index
from tetrisbatch._rules.rules import Rules


@cython.cclass
class WellQueries:
    """The compiled half of `WellView`. A compiled class cannot itself derive from `Board`."""

    well: LetterWell
    vocabulary: Vocabulary

    def __init__(self, well: LetterWell, vocabulary: Vocabulary) -> None:
        self.well = well
        self.vocabulary = vocabulary

    @property
    def _rules(self) -> Rules:
        return self.vocabulary.rules

    @property
    def _rows(self) -> list[str]:
        return self.well.rows()

    @property
    def _index(self) -> LetterWell:
        return self.well

    @property
    def _cleared(self) -> int:
        return self.well.cleared

    @property
    def height(self) -> int:
        return self.well.height

    def fits(self, piece: Any, column: Any, row: Any, turns: Any = 0) -> bool:
        found: Piece = self.vocabulary.piece_at(piece, column, row, turns)
        if found is None:
            return Board.fits(self, piece, column, row, turns)  # type: ignore[arg-type]
        return self.well.fits(found, column, row)

    def landing(self, piece: Any, column: Any, turns: Any = 0, *, start: Any = None) -> int:
        row = self.well.height if start is None else start
        found: Piece = self.vocabulary.piece_at(piece, column, row, turns)
        if found is None or not self.well.fits(found, column, row):
            return Board.landing(self, piece, column, turns, start=start)  # type: ignore[arg-type]
        return self.well.landing(found, column, row)

    def copy(self) -> Board:
        board = object.__new__(Board)
        board._rules, board._cleared = self._rules, self.well.cleared
        board._rows = self.well.rows().copy()
        board._index = Index.of_columns(self.well.columns(), self.well.cell_count)
        return board


class WellView(WellQueries, Board):  # type: ignore[override]
    """The board that a movement is given."""

    __copy__ = WellQueries.copy  # type: ignore[assignment]
    from_rows = Board.from_rows  # type: ignore[assignment]
    play = drop = place = clear = refuse_change

    def __reduce__(self) -> tuple[object, ...]:
        """Make a pickle or a deep copy an ordinary board too."""
        return Board.copy, (self.copy(),)
