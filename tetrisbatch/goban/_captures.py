"""The captures of every game in an SGF file, as rows of CSV."""

from tetrisbatch._errors import InputError
from tetrisbatch._output.cells import text_cell
from tetrisbatch.goban._grid import BLACK, WHITE
from tetrisbatch.goban._replay import Capture, replay
from tetrisbatch.goban._sgf import read_games

HEADER = b"file,game,move,colour,x,y,stones\n"
_COLOURS = {BLACK: b"black", WHITE: b"white"}


def capture_rows(text: str, name: str) -> list[bytes | InputError]:
    """Return each game's rows, or its error. The rows still lack the file's name."""
    outcomes: list[bytes | InputError] = []
    try:
        for number, game in enumerate(read_games(text), 1):
            try:
                _, captures = replay(game)
            except InputError as error:
                cause = f"game {number}: {error.cause}"
                outcomes.append(InputError(cause, name, error.line, error.column))
            else:
                outcomes.append(_rows(number, captures))
    except InputError as error:
        outcomes.append(error.at(name))
    return outcomes


def with_file_name(rows: bytes, name: str) -> bytes:
    """Start each row with the file's name.

    This is done only as rows are written, so that those that wait their turn take less memory.
    """
    prefix = text_cell(name) + b","
    return b"".join([prefix + row for row in rows.splitlines(keepends=True)])


def _rows(game: int, captures: list[Capture]) -> bytes:
    return b"".join(
        b"%d,%d,%b,%d,%d,%d\n" % (game, move, _COLOURS[colour], x, y, stones)
        for move, colour, x, y, stones in captures
    )
