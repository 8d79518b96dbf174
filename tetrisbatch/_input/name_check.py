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

# Its groups are the name, the delimiter and the rest: `g1`, `,` and `Q0,I4` in `g1,Q0,I4`.
_NAMED_LINE = r'("(?:[^"]|"")*"|[^",;\t][^,;\t]*|)([,;\t ]|$)(.*)'
_WORD = r"""[^,;\s"']+"""
_LAST_OF_SEVERAL_WORDS = r"[ |:]([^ |:]+) *$"  # It finds `Q0` in `g1 Q0`, `g1|Q0` and `g1:Q0`.

# The *verdict* on a line is that it is sound, or else one of three reasons to suspect it.
_SOUND = "sound"
_NO_NAMES = (  # The lines are like `Q0,I4`.
    "the lines start with moves, and not with names: leave out --id, "
    "or if they are names, put them in quotes"
)
_SWALLOWED_MOVE = (  # They are like `g1 Q0,I4`.
    "each name ends in a move: put a tab, comma or semicolon before the moves, "
    "or if the names do end so, put them in quotes"
)
# They are like `g1,s1,Q0 I4`.
_EXTRA_CELL = "each line has another cell beside its list of moves, which would be played too"


def until_names_are_checked(
    games: Iterator[Block], source: Source, first_line: int, is_move: Callable[[str], bool]
) -> Iterator[bytes]:
    """Pass blocks on until the names are known to be sound, or else raise InputError.

    While the lines are suspect, their blocks are held back, so that no wrong height is printed.
    """
    top = held = b""
    error = None
    for block in games:
        top = (top + block)[:TOP_BYTES]
        held += block
        has_whole_top = len(top) == TOP_BYTES or top.count(b"\n") >= TOP_LINES
        verdicts = _first_row_by_verdict(top, is_move)
        # Lines that are suspect for different reasons show no pattern, so they clear each other.
        is_cleared = _SOUND in verdicts or len(verdicts) > 1
        if is_cleared or not verdicts:
            yield held
            held, error = b"", None
            if is_cleared or has_whole_top:
                return
        else:
            [(cause, row)] = verdicts.items()
            mistake = Mistake.TABLE_ROW if cause == _EXTRA_CELL else Mistake.BAD_NAME
            error = InputError(cause, source.name, first_line + row, 1, mistake=mistake)
            yield b""  # As in `decoding.py`, the caller gets a turn before the next read waits.
            if has_whole_top or not _has_more_soon(source):
                break
    if error:
        raise error


def _first_row_by_verdict(top: bytes, is_move: Callable[[str], bool]) -> dict[str, int]:
    """Judge the lines until the names are cleared, and return where each verdict first fell."""
    *lines, unfinished = top.split(b"\n", TOP_LINES)
    if not lines and len(top) == TOP_BYTES:  # One long line fills the top, so judge its start.
        lines = [unfinished]
    first_rows: dict[str, int] = {}
    for row, line in enumerate(lines):
        verdict = _verdict_on_line(line.decode("utf-8-sig", "replace"), is_move)
        if verdict:
            first_rows.setdefault(verdict, row)
        if verdict == _SOUND or len(first_rows) > 1:
            break
    return first_rows


def _verdict_on_line(line: str, is_move: Callable[[str], bool]) -> str | None:
    """Return one of the verdicts above, or None for a line that holds no game, such as a title."""
    found = re.match(_NAMED_LINE, line)
    if not found:
        return None
    name, delimiter, rest = found.groups()
    name_words = re.findall(_WORD, name)
    name_is_all_moves = bool(name_words) and all(map(is_move, name_words))
    first_word = re.search(_WORD, rest)
    if not first_word:  # `Q0 I4` has no delimiter, so all of it was taken for the name.
        return _NO_NAMES if name_is_all_moves and len(name_words) > 1 else None
    if not is_move(first_word[0]):
        return None

    # A name is beyond doubt if it is quoted, or if the moves are a list in a cell of their own.
    if '"' not in rest:  # Cells with quotes are checked on every line, by `quotes.py`.
        cells = [re.findall(_WORD, cell) for cell in rest.split(delimiter)]
        has_list = any(len(words) > 1 for words in cells)
        if has_list and sum(1 for words in cells if words) > 1:
            return _EXTRA_CELL
        is_set_apart = has_list or name.startswith('"')
    else:
        first_quoted_cell = rest.split('"')[1]
        is_set_apart = len(re.findall(_WORD, first_quoted_cell)) > 1
    if is_set_apart:
        return _SOUND
    if name_is_all_moves:
        return _NO_NAMES
    last_word = re.search(_LAST_OF_SEVERAL_WORDS, name)
    return _SWALLOWED_MOVE if last_word and is_move(last_word[1]) else _SOUND


def _has_more_soon(source: Source) -> bool:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not source.has_data_waiting():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True
