"""Checks, at the top of an input, that `--id` reads its names right.

One line such as `s1,Q0` or `g1 Q0,Q1` may well start with a name. But if every line at the top is
like that, the first move of each game would be lost in its name, so the input is refused.
"""

import re
import time
from collections.abc import Callable, Iterator

from tetrisbatch._errors import InputError, Mistake
from tetrisbatch._input.sources import Block, Source

TOP_LINES = 100
TOP_BYTES = 1 << 16
PATIENCE_SECONDS = 1.0  # A pipe's writer has so long to send a line that clears the suspicion.

# Its groups are a line's name, the delimiter, and the rest.
_NAMED_LINE = r'("(?:[^"]|"")*"|[^",;\t][^,;\t]*|)([,;\t ]|$)(.*)'
_WORD = r"""[^,;\s"']+"""

_NO_NAMES = (
    "the lines start with moves, and not with names: leave out --id, "
    "or if they are names, put them in quotes"
)
_SWALLOWED_MOVE = (
    "each name ends in a move: put a tab, comma or semicolon before the moves, "
    "or if the names do end so, put them in quotes"
)
_EXTRA_CELL = "each line has another cell beside its list of moves, which would be played too"
_SOUND = "sound"


def until_names_are_checked(
    games: Iterator[Block], source: Source, first_line: int, is_move: Callable[[str], bool]
) -> Iterator[bytes]:
    """Pass blocks on until the names are known to be sound, or else raise InputError."""
    top = held = b""
    error = None
    for block in games:
        top = (top + block)[:TOP_BYTES]
        held += block
        is_whole = len(top) == TOP_BYTES or top.count(b"\n") >= TOP_LINES
        verdict, row = _verdict_on_top(top, is_move)
        if verdict in (_SOUND, None):
            yield held
            held, error = b"", None
            if verdict or is_whole:
                return
            continue
        mistake = Mistake.TABLE_ROW if verdict == _EXTRA_CELL else Mistake.BAD_NAME
        error = InputError(verdict, source.name, first_line + row, 1, mistake=mistake)
        yield b""
        if is_whole or not _has_more_soon(source):
            break
    if error:
        raise error


def _verdict_on_top(top: bytes, is_move: Callable[[str], bool]) -> tuple[str | None, int]:
    """Return the verdict that all the lines share, and the row of the first that has it."""
    *lines, unfinished = top.split(b"\n", TOP_LINES)
    if not lines and len(top) == TOP_BYTES:
        lines = [unfinished]
    shared, first_row = None, 0
    for row, line in enumerate(lines):
        verdict = _verdict_on_line(line.decode("utf-8-sig", "replace"), is_move)
        if verdict and not shared:
            shared, first_row = verdict, row
        if verdict == _SOUND or verdict not in (None, shared):
            return _SOUND, row
    return shared, first_row


def _verdict_on_line(line: str, is_move: Callable[[str], bool]) -> str | None:
    """Say how the line may be misread. A line that holds no game, such as a title, says nothing."""
    found = re.match(_NAMED_LINE, line)
    if not found:
        return None
    name, delimiter, rest = found.groups()
    name_words = re.findall(_WORD, name)
    is_all_moves = bool(name_words) and all(map(is_move, name_words))
    first_word = re.search(_WORD, rest)
    if not first_word:
        return _NO_NAMES if is_all_moves and len(name_words) > 1 else None
    if not is_move(first_word[0]):
        return None

    if '"' not in rest:  # Cells with quotes are checked on every line, by `quotes.py`.
        cells = [re.findall(_WORD, cell) for cell in rest.split(delimiter)]
        has_list = any(len(words) > 1 for words in cells)
        if has_list and sum(map(bool, cells)) > 1:
            return _EXTRA_CELL
        is_set_apart = has_list or name.startswith('"')
    else:
        is_set_apart = len(re.findall(_WORD, rest.split('"')[1])) > 1
    if is_set_apart:
        return _SOUND
    if is_all_moves:
        return _NO_NAMES
    last_word = re.search(r"[ |:]([^ |:]+) *$", name)
    return _SWALLOWED_MOVE if last_word and is_move(last_word[1]) else _SOUND


def _has_more_soon(source: Source) -> bool:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not source.has_data_waiting():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True
