"""Turns the values of a table's cells into the lines that the engine plays."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from tetrisbatch._errors import InputError, Mistake, printable
from tetrisbatch._input.lines import Lines

# pandas writes a list as ['Q0', 'Q1']. The engine takes quotes for separators, so only the brackets
# are in its way. The groups are the spaces before the brackets, and the text between them.
_WRITTEN_LIST = re.compile(rb"^( *)\[(.*)\] *$", re.MULTILINE)

# It turns a cell's value into a line without its LF, or raises InputError if that is no game.
AsLine = Callable[[Any], bytes]


def game_in_cell(value: Any) -> bytes:
    """Return a string or a list of moves as one line. A line break in it separates moves."""
    if isinstance(value, list):
        try:
            value = ",".join(value)
        except TypeError:
            wrong = next(move for move in value if not isinstance(move, str))
            raise wrong_move(wrong) from None
    if isinstance(value, str):
        value = value.encode()
    if not isinstance(value, bytes):
        raise wrong_game(value)
    return value.replace(b"\n", b" ").replace(b"\r", b" ")


def lines_of_cells(values: Iterable[Any], as_line: AsLine = game_in_cell) -> Lines:
    """Return a line for each value. An InputError stands for a row that could not be read."""
    games, errors = [], {}
    for row, value in enumerate(values):
        game = b""
        if isinstance(value, InputError):
            errors[row] = value
        else:
            try:
                game = as_line(value)
            except InputError as error:
                errors[row] = error.at()  # The copy has no traceback, which would hold the values.
        games.append(game)
    return Lines(without_brackets(b"\n".join([*games, b""])), errors=errors)


def without_brackets(games: bytes) -> bytes:
    """Blank out the brackets of each line that is a written list."""
    return _WRITTEN_LIST.sub(rb"\1 \2", games) if b"[" in games else games


def bad_row(cause: str) -> InputError:
    """Return an error with no place. Its input and line are added when the row is played."""
    return InputError(cause, mistake=Mistake.NOT_A_LINE)


def wrong_game(value: Any) -> InputError:
    return bad_row(f"a game is a string or a list of moves, not {_shown(value)}")


def wrong_move(value: Any) -> InputError:
    return bad_row(f"a move is a string, not {_shown(value)}")


def decoded(text: bytes) -> str:
    """Return text that is saved as UTF-8, or else as Windows-1252."""
    try:
        return text.decode()
    except UnicodeDecodeError:
        return text.decode("cp1252", "replace")


def _shown(value: Any) -> str:
    return "null" if value is None else printable(repr(value), 24)
