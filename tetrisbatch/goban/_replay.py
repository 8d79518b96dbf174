# mypy: disable-error-code="import-untyped, untyped-decorator, no-any-return"
"""What the nodes of an SGF record do to a board. _sgf.py explains nodes and their properties.

Unlike `Goban.play`, a record may retake a ko at once, or play a suicide: the standard, FF[4], says
that every move is played.
"""

import re
import string
from itertools import chain

import cython

from tetrisbatch._errors import InputError, printable
from tetrisbatch.goban._board import Goban
from tetrisbatch.goban._flood import fill_rectangle
from tetrisbatch.goban._grid import BLACK, EMPTY, OPPONENT, WHITE, Grid
from tetrisbatch.goban._sgf import Game
from tetrisbatch.goban._shapes import Shapes

Values = dict[str, list[str]]  # These are a node's values by property, as in {"AB": ["aa", "bb"]}.
# A capture is the move's number, colour, x and y, and the number of stones that it takes.
Capture = tuple[int, int, int, int, int]

_LETTERS = string.ascii_letters  # SGF names both columns and rows a to z, and then A to Z.
_POINTS = {a + b: (x, y) for x, a in enumerate(_LETTERS) for y, b in enumerate(_LETTERS)}
_COLOURS = {"B": BLACK, "W": WHITE}
_SET_UP = {"AE": EMPTY, "AB": BLACK, "AW": WHITE}
_USUAL_SIDE = 19
# A size is one side, as in "19", or the width and the height, as in "9:13".
_SIZE = re.compile(r"([0-9]{1,2})(?::([0-9]{1,2}))?")


def replay(game: Game, last_move: int | None = None) -> tuple[Goban, list[Capture]]:
    """Play the main line, stopping just before the move that follows `last_move`."""
    if isinstance(game, InputError):
        raise game
    nodes = game.nodes()
    node = root = next(nodes)
    try:
        position: _Position = _Position(_empty_grid(root.values))
        for node in chain([root], nodes):
            values: dict[str, list[str]] = node.values
            name = "B" if "B" in values else "W"
            moves = values.get(name)  # This is None if the node has neither a B nor a W.
            is_only_a_move = moves is not None and len(values) == 1  # Most nodes are.
            if not is_only_a_move:
                position.set_up(values)
            if not moves:
                continue
            if len(moves) > 1 or (name == "B" and "W" in values):
                raise InputError("this node holds several moves: a ; must come before each")
            position.give_turn_to(_COLOURS[name])
            if position.played == last_move:
                break
            try:
                position.play(moves[0])
            except InputError as error:
                move = f"move {position.played}, {_quote(name, moves[0])}"
                raise InputError(f"{move}: {error}") from None
    except InputError as error:
        raise error.at(line=node.line, column=node.column) from None
    if last_move is not None and position.played < last_move:
        cause = f"there is no move {last_move}: the record ends at move {position.played}"
        raise InputError(cause)
    return position.as_goban(), position.captures


@cython.final
@cython.cclass
class _Position:
    """A board part of the way through a record."""

    grid: Grid
    cells: bytearray
    width: cython.int
    height: cython.int
    stride: cython.int
    shapes: Shapes
    turn: cython.int
    played: cython.int
    captures: list[Capture]
    may_be_ko: cython.bint  # The last thing to happen was the capture of a single stone.

    def __init__(self, grid: Grid) -> None:
        self.grid, self.cells = grid, grid.cells
        self.width, self.height, self.stride = grid.width, grid.height, grid.stride
        self.shapes = Shapes(grid.cells, grid.stride)
        self.turn = BLACK
        self.played = 0
        self.captures = []
        self.may_be_ko = False

    @cython.cfunc
    def give_turn_to(self, colour: cython.int) -> cython.void:
        if colour != self.turn:
            self.turn = colour
            self.may_be_ko = False

    @cython.cfunc
    def play(self, value: str) -> cython.void:
        """Play the value of a B or W property, for the colour whose turn it is."""
        self.played += 1
        stones = 0
        if not self._is_pass(value):
            cell: cython.int = self._cell(value)
            x, y = _POINTS[value]
            if self.cells[cell] != EMPTY:
                raise InputError(f"{x, y} is occupied")
            stones = self.shapes.play(cell, self.turn)
            if stones:
                self.captures.append((self.played, self.turn, x, y, stones))
        self.turn = OPPONENT[self.turn]
        self.may_be_ko = stones == 1

    def set_up(self, values: Values) -> None:
        """Apply all of a node but its move. Set-up stones take nothing, and may stand taken."""
        if "" in values:  # A move spelt b[aa] would otherwise be lost in silence.
            raise InputError("a property's name needs capital letters, as in B[dd]")
        for value in _given(values, "SZ"):
            if _size(value) != (self.width, self.height):
                size = f"{self.width} x {self.height}"
                raise InputError(f"the board is already {size}: SZ goes once, in the first node")
        for name, status in _SET_UP.items():
            for value in _given(values, name):
                try:
                    self._fill(value, status)
                except InputError as error:
                    raise InputError(f"{_quote(name, value)}: {error}") from None
        if "AB" in values and _has_handicap(values):
            self.turn = WHITE  # The handicap stones were Black's turn.
        for player in values.get("PL", ()):
            self.give_turn_to(_COLOURS.get(player.upper(), self.turn))

    def as_goban(self) -> Goban:
        goban = Goban._from_grid(self.grid)
        goban._colour = self.turn
        if self.may_be_ko:
            _, _, x, y, _ = self.captures[-1]
            goban._ko = goban._ko_beside(self.grid.cell(x, y))
        return goban

    def _fill(self, value: str, status: int) -> None:
        """Give a status to a point such as aa, or to a rectangle such as aa:cc."""
        first, _, last = value.partition(":")
        corners = self._cell(first), self._cell(last or first)
        fill_rectangle(self.cells, self.stride, *corners, status)
        self.shapes.forget()
        self.may_be_ko = False

    @cython.cfunc
    def _is_pass(self, value: str) -> cython.bint:
        """Say whether a move is a pass, which old programs write as a point off the board.

        That point lies just past the last corner, or past any usual board as well, as tt does.
        Any other is more likely a stone on a board whose size is wrong.
        """
        if value not in _POINTS:
            return value.lower() in ("", "pass")
        x: cython.int
        y: cython.int
        x, y = _POINTS[value]
        if x < self.width or y < self.height:
            return False
        return (x == self.width and y == self.height) or min(x, y) >= _USUAL_SIDE

    @cython.cfunc
    def _cell(self, value: str) -> cython.int:
        if value not in _POINTS:
            raise InputError("a point is two letters, such as dd")
        x: cython.int
        y: cython.int
        x, y = _POINTS[value]
        if x >= self.width or y >= self.height:
            raise InputError(f"{x, y} is off the {self.width} x {self.height} board")
        return (y + 1) * self.stride + x  # This is `Grid.cell`, without the cost of a Python call.


def _empty_grid(root: Values) -> Grid:
    kinds, sizes = _given(root, "GM"), _given(root, "SZ")
    if kinds and kinds[0] != "1":
        raise InputError(f"{_quote('GM', kinds[0])} is a game other than Go, which is GM[1]")
    width, height = _size(sizes[0]) if sizes else (_USUAL_SIDE, _USUAL_SIDE)
    return Grid.empty(width, height)


def _has_handicap(values: Values) -> bool:
    """Say whether HA gives Black two stones or more. With fewer, Black still moves first."""
    return any(stones not in ("0", "1") for stones in _given(values, "HA"))


def _given(values: Values, name: str) -> list[str]:
    """Return a property's values. An empty one, as in SZ[], says nothing."""
    return [value for value in values.get(name, ()) if value]


def _size(value: str) -> tuple[int, int]:
    match = _SIZE.fullmatch(value)
    if match:
        width, height = int(match[1]), int(match[2] or match[1])
        if 1 <= width <= len(_LETTERS) and 1 <= height <= len(_LETTERS):
            return width, height
    raise InputError(f"{_quote('SZ', value)} is not a board size from 1 to {len(_LETTERS)}")


def _quote(name: str, value: str) -> str:
    return f"{name}[{printable(value, 20)}]"
