"""What the nodes of an SGF record do to a board.

Points are read here because sgfmill's own stop at square boards of 26, and SGF's at 52 x 52.
"""

import re
import string
from collections.abc import Iterable

from tetrisbatch._errors import InputError, printable
from tetrisbatch.goban._board import Goban, IllegalMove
from tetrisbatch.goban._grid import Grid
from tetrisbatch.goban._points import Point, Status
from tetrisbatch.goban._record import Node, Record

_LETTERS = string.ascii_letters  # a to z, then A to Z: SGF's names for both columns and rows
_COLOURS = {"B": Status.BLACK, "W": Status.WHITE}
_SET_UP = {"AE": Status.EMPTY, "AB": Status.BLACK, "AW": Status.WHITE}
_SIZE = re.compile(r"([0-9]{1,2})(?::([0-9]{1,2}))?")


def replay(blocks: Iterable[str], last_move: int | None) -> Goban:
    """Play the main line, stopping just before the move that follows `last_move`."""
    record = Record(blocks)
    index = played = 0
    try:
        goban = Goban._from_grid(_empty_grid(record.main_line[0]))
        for index, node in enumerate(record.main_line):  # noqa: B007 (the handler needs `index`)
            _set_up(goban, node)
            if move := _move(node):
                colour, value = move
                if goban.turn is not _COLOURS[colour]:
                    goban.pass_turn()
                if played == last_move:
                    break
                played += 1
                _play(goban, value, f"move {played}, {_quote(colour, value)}")
    except InputError as error:
        raise record.error_in_node(error.cause, index) from None
    if last_move is not None and played < last_move:
        raise InputError(f"there is no move {last_move}: the record ends at move {played}")
    return goban


def _empty_grid(root: Node) -> Grid:
    game = next(iter(_values(root, "GM")), "1")
    size = next(iter(_values(root, "SZ")), "19")
    if game != "1":
        raise InputError(f"{_quote('GM', game)} is a game other than Go, which is GM[1]")
    match = _SIZE.fullmatch(size)
    width, height = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not (1 <= width <= len(_LETTERS) and 1 <= height <= len(_LETTERS)):
        raise InputError(f"{_quote('SZ', size)} is not a board size from 1 to {len(_LETTERS)}")
    return Grid.empty(width, height)


def _set_up(goban: Goban, node: Node) -> None:
    """Add and remove stones with no capture, so that a problem's taken stones stay."""
    grid = goban._grid
    for name, status in _SET_UP.items():
        for value in filter(None, _values(node, name)):
            first, _, last = value.partition(":")  # aa:cc is a rectangle
            corners = [_point(goban, text, _quote(name, value)) for text in (first, last or first)]
            (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
            run = bytes([status.value]) * (right - left + 1)
            for start in range(grid.cell(left, top), grid.cell(left, bottom) + 1, grid.stride):
                grid.cells[start : start + len(run)] = run
            goban._start(grid, goban.turn)  # a ko does not outlive its position
    if "AB" in node and _values(node, "HA") not in ([], ["0"], ["1"]):
        goban._start(grid, Status.WHITE)  # the handicap stones were Black's turn
    for player in _values(node, "PL"):
        if _COLOURS.get(player.upper(), goban.turn) is not goban.turn:
            goban.pass_turn()


def _move(node: Node) -> tuple[str, str] | None:
    if "" in node:  # sgfmill drops the small letters of a name, so b[aa] would be lost silently
        raise InputError("a property's name needs capital letters, as in B[dd]")
    moves = [(colour, value) for colour in _COLOURS for value in _values(node, colour)]
    if len(moves) > 1:
        raise InputError("this node holds several moves: a ; must come before each")
    return moves[0] if moves else None


def _play(goban: Goban, value: str, place: str) -> None:
    if not value or (value == "tt" and max(goban.width, goban.height) <= 19):
        goban.pass_turn()
        return
    try:
        goban.play(*_point(goban, value, place))
    except IllegalMove as error:
        raise InputError(f"{place}: {error}") from None


def _point(goban: Goban, text: str, place: str) -> Point:
    if len(text) != 2 or not text.isalpha():
        raise InputError(f"{place}: a point is two letters, such as dd")
    x, y = map(_LETTERS.index, text)
    if goban.get_status(x, y) is Status.OUT:
        raise InputError(f"{place}: ({x}, {y}) is off the {goban.width} x {goban.height} board")
    return x, y


def _values(node: Node, name: str) -> list[str]:
    """A property's values, less the blanks that wrapped lines leave in them."""
    return ["".join(value.decode().split()) for value in node.get(name, ())]


def _quote(name: str, value: str) -> str:
    return f"{name}[{printable(value, 20)}]"
